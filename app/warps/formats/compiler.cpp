#include "app/warps/formats/compiler.h"

#include <fmt/format.h>

#include <QDeadlineTimer>
#include <QDir>
#include <QHash>
#include <QRegularExpression>

#include "app/io/converter.h"
#include "app/io/text.h"

namespace ks::app {
namespace {

/// Without the variables by which clang would take further flags, folders or configuration files.
QProcessEnvironment clangEnvironment() {
  QProcessEnvironment environment;
  for (const char* name : {"PATH", "LD_LIBRARY_PATH"})
    if (qEnvironmentVariableIsSet(name)) environment.insert(name, qEnvironmentVariable(name));
  environment.insert("CLANG_NO_DEFAULT_CONFIG", "1");
  environment.insert("LLVM_DISABLE_SYMBOLIZATION", "1");
  for (const char* name : {"TMPDIR", "TMP"}) environment.insert(name, ".");
  return environment;
}

/// One of clang's messages, in short and in our terms.
std::string reworded(QString message) {
  constexpr int kMostCharacters = 400;
  static const QRegularExpression kMissingFile("^('.*') file not found");
  if (const auto missing = kMissingFile.match(message); missing.hasMatch()) {
    message =
        missing.captured(1) +
        " cannot be included: there are only the basic headers of CUDA and C. Host code is never run, so "
        "it can be left out";
  }
  if (message.size() > kMostCharacters) message = message.left(kMostCharacters) + "…";
  return oneLine(message.toStdString());
}

std::vector<warps::Diagnostic> diagnosticsIn(const QStringList& complaints, std::string_view source) {
  static const QRegularExpression kMessage(
      R"(^(?:(\S+):(\d+):(\d+): |[\w+.-]+: )??(?:fatal )?(error|warning|note): (.*))");
  static const QRegularExpression kSummary("^(too many errors|clang frontend command failed)");
  const auto lines = std::ranges::count(source, '\n') + 1;
  std::vector<warps::Diagnostic> found;
  for (const QString& complaint : complaints) {
    const auto match = kMessage.match(complaint);
    if (!match.hasMatch() || match.captured(5).contains(kSummary)) continue;
    if (match.captured(4) != "note")
      found.push_back({.error = match.captured(4) == "error", .message = reworded(match.captured(5))});
    if (!found.empty() && match.captured(5).contains("call to __host__ function") &&
        !found.back().message.ends_with('?'))
      found.back().message += ": it is a host function. Is __device__ missing from it?";
    // What goes wrong inside the prelude is placed by its first note in the source.
    const int line = match.captured(2).toInt();
    if (!found.empty() && found.back().line == 0 && match.captured(1) == warps::kSourceName &&
        line <= lines) {
      found.back().line = line;
      found.back().column = match.captured(3).toInt();
    }
  }
  if (std::ssize(found) > kMaxDiagnostics) {
    std::ranges::stable_partition(found, &warps::Diagnostic::error);
    found.resize(kMaxDiagnostics);
  }
  return found;
}

/// The prelude has little of the host's libraries, so a `main` may well fail. One message then says so.
void explainHostErrors(warps::Kernel& kernel) {
  static const QRegularExpression kLastMain(R"((?s)\bint\s+main\s*\((?!.*__(global|device)__))");
  const QString source = QString::fromStdString(kernel.source);
  const auto main = kLastMain.match(source);
  const auto first = std::ranges::find_if(kernel.diagnostics, &warps::Diagnostic::error);
  if (!main.hasMatch() || first == kernel.diagnostics.end()) return;
  if (first->line <= source.left(main.capturedStart()).count('\n')) return;
  first->message += ". Host code is never run, so main can be left out";
  kernel.diagnostics.erase(first + 1, kernel.diagnostics.end());
}

/// clang 14 makes +1 of `float(a && b ? -1 : 0)`: it converts a flag of 1 as signed, which it does for
/// nothing else. So such a result is negated.
std::string withSignsRestored(const std::string& ptx) {
  static const QRegularExpression kWrite(R"(\n\t(\S+)\s+(%r\d+), (1, 0, )?)");
  static const QRegularExpression kConversion(R"(\n\tcvt\.rn\.(f32|f64)\.s32\s+(%\w+), (%r\d+);)");
  if (ptx.find("selp.u32") == std::string::npos) return ptx;
  QStringList functions = QString::fromStdString(ptx).split("\n}\n");
  for (QString& function : functions) {
    QHash<QString, bool> flags;
    for (const auto& write : kWrite.globalMatch(function)) {
      const QString name = write.captured(2);
      flags.insert(name, !flags.contains(name) && write.captured(1) == "selp.u32" && write.hasCaptured(3));
    }
    QString mended;
    qsizetype copied = 0;
    for (const auto& conversion : kConversion.globalMatch(function)) {
      if (!flags.value(conversion.captured(3))) continue;
      const QString type = conversion.captured(1);
      mended += function.sliced(copied, conversion.capturedEnd() - copied);
      mended += QString("\n\tsub.rn.%1 \t%2, %3, %2;")
                    .arg(type, conversion.captured(2), type == "f32" ? "0f00000000" : "0d0000000000000000");
      copied = conversion.capturedEnd();
    }
    function = mended + function.sliced(copied);
  }
  return functions.join("\n}\n").toStdString();
}

/// Throws Refusal for what is the source's fault but has no message of clang's.
void runClang(warps::Kernel& kernel, const std::stop_token& stop, const CompileLimits& limits) {
  if (std::ssize(kernel.source) > warps::kMaxSourceBytes)
    throw warps::Refusal(0, fmt::format("the source is longer than {} KB", warps::kMaxSourceBytes >> 10));
  const Reading reading{.path = QString::fromStdString(kernel.name), .stop = stop};
  Converter clang(reading, "compiling it needs clang", "clang");
  clang.mostMemory = qint64{limits.megabytes} << 20;
  clang.environment = clangEnvironment();
  for (const QFileInfo& entry : QDir(":/cuda").entryInfoList()) {
    QFile file(entry.filePath());
    if (file.open(QIODevice::ReadOnly)) clang.put(file.readAll().toStdString(), entry.fileName());
  }
  clang.put(kernel.source, warps::kSourceName);

  const QDeadlineTimer deadline(limits.time);
  std::string ptx;
  bool started = false;
  Converter::Outcome outcome;
  try {
    outcome = clang.run("clang++", {"@arguments.txt", "-v"}, [&](const QByteArray& piece) {
      started = true;
      ptx.append(piece.data(), piece.size());
      if (std::ssize(ptx) > warps::kMaxPtxBytes)
        throw warps::Refusal(0, fmt::format("it makes more than {} MB of PTX", warps::kMaxPtxBytes >> 20));
      if (deadline.hasExpired())
        throw warps::Refusal(0, fmt::format("compiling it takes longer than {} s", limits.time.count()));
    });
  } catch (const warps::Refusal&) {
    throw;
  } catch (const Error&) {
    if (!started) throw;  // else it has crashed
  }

  static const QRegularExpression kVersion(R"(clang version (\d[\d.]*))");
  kernel.compiler =
      ("clang " + kVersion.match(outcome.complaints.join('\n')).captured(1)).trimmed().toStdString();
  kernel.diagnostics = diagnosticsIn(outcome.complaints, kernel.source);
  explainHostErrors(kernel);
  if (outcome.succeeded) {
    std::erase(ptx, '\r');
    kernel.ptx = withSignsRestored(ptx);
  } else if (!warps::hasError(kernel.diagnostics)) {
    throw warps::Refusal(
        0, fmt::format("clang failed on it, or passed its limit of {} MB of memory", limits.megabytes));
  }
}

}  // namespace

warps::Kernel compileKernel(std::string name, std::string source, const std::stop_token& stop,
                            const CompileLimits& limits) {
  warps::Kernel kernel{.name = std::move(name), .source = std::move(source)};
  try {
    runClang(kernel, stop, limits);
  } catch (const warps::Refusal& refusal) {
    kernel.diagnostics.push_back(refusal.diagnostic());
  }
  return kernel;
}

}  // namespace ks::app
