#include "app/warps/formats/source_files.h"

#include <fmt/format.h>

#include <QDir>

#include "app/io/file.h"
#include "app/io/text.h"
#include "app/warps/formats/compiler.h"
#include "gpu/warps/directives.h"
#include "gpu/warps/marking.h"

namespace ks::app {
namespace {

/// `kind` is what the file should be.
std::string sourceTextOf(Reading& reading, const std::string& kind) {
  constexpr qint64 kMostFileBytes = 4 * qint64{warps::kMaxSourceBytes};  // in any encoding
  const QByteArray bytes = openForReading(reading)->read(kMostFileBytes + 1);
  if (const auto advice = foreignFormat(bytes)) reading.fail(*advice);
  std::string encoding;
  std::string source = decodeText(bytes.toStdString(), &encoding);
  if (source.find('\0') != std::string::npos)
    reading.fail(fmt::format("this is not text, so it cannot be {}", kind));
  if (bytes.size() > kMostFileBytes || std::ssize(source) > warps::kMaxSourceBytes)
    reading.fail(fmt::format("a kernel's source is limited to {} KiB", warps::kMaxSourceBytes >> 10));
  reading.understood.push_back(kind);
  if (encoding != "UTF-8") reading.understood.push_back(encoding);
  return source;
}

/// Throws Refusal.
std::string ptxOfReference(const std::string& source, const Reading& reading) {
  if (source.empty()) return {};
  const warps::Kernel kernel = compileKernel(reading.fileName(), source, reading.stop);
  const auto error = std::ranges::find_if(kernel.diagnostics, &warps::Diagnostic::error);
  if (error != kernel.diagnostics.end())
    throw warps::Refusal(error->line, fmt::format("the reference does not compile: {}", error->message));
  return kernel.ptx;
}

}  // namespace

warps::Kernel readKernelSource(Reading& reading) {
  return {.name = oneLine(reading.fileName()), .source = sourceTextOf(reading, "CUDA C")};
}

std::shared_ptr<const warps::ExerciseFile> readExercise(const QString& path, const std::stop_token& stop,
                                                        std::uint64_t seed) {
  Reading reading{path, stop};
  warps::ExerciseFile file{.text = sourceTextOf(reading, "an exercise")};
  for (const warps::BuiltInExercise& builtIn : warps::builtInExercises())
    if (builtIn.file->text == file.text) return builtIn.file;
  try {
    warps::Exercise exercise = warps::parseExercise(file);
    exercise.ptx = file.ptx = ptxOfReference(exercise.reference, reading);
    warps::checkExercise(exercise, seed, stop);
  } catch (const warps::Refusal& refusal) {
    if (refusal.diagnostic().line == 0) reading.fail(refusal.what());
    reading.fail(refusal.diagnostic().line, refusal.what());
  }
  return std::make_shared<const warps::ExerciseFile>(std::move(file));
}

QString exerciseBeside(const QString& path, std::string_view source) {
  const warps::Directives directives(source);
  const warps::Directive* named = directives.find("exercise");
  const std::string name(named != nullptr ? warps::textOf(named->value) : "");
  if (!warps::isExerciseName(name) || warps::builtInExercise(name) != nullptr) return {};
  const QString beside = QFileInfo(path).dir().filePath(QString::fromStdString(name) + kExerciseSuffix);
  return isFile(beside) ? beside : QString();
}

}  // namespace ks::app
