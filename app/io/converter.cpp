#include "app/io/converter.h"

#include <fmt/format.h>

#include <QProcess>
#include <QScopeGuard>
#include <QStandardPaths>

#include "app/io/paths.h"
#include "gpu/platform/platform.h"

namespace ks::app {

Converter::Converter(const Reading& reading, std::string need, std::string package)
    : reading_(reading), need_(std::move(need)), package_(std::move(package)) {
  // Both link a BLAS that they do not use here, and OpenBLAS would reserve memory for each core.
  environment.insert("OPENBLAS_NUM_THREADS", "1");
  if (folder_.path().isEmpty())
    reading.fail("there is no temporary folder to convert it in: " + folder_.whyMissing().toStdString());
}

void Converter::link(const QString& path, const QString& name) {
  const std::filesystem::path target = nativePath(resolvedPath(path));
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(target, error);
  if (!error) error = platform::linkFile(target, nativePath(folder_.path() + '/' + name));
  if (error) reading_.fail("it cannot be handed to a converter: " + error.message());
  linkedBytes_ += static_cast<qint64>(size);
}

void Converter::put(std::string_view bytes, const QString& name) {
  QFile file(folder_.path() + '/' + name);
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), std::ssize(bytes)) < 0 || !file.flush())
    reading_.fail("it cannot be handed to a converter: " + file.errorString().toStdString());
  linkedBytes_ += std::ssize(bytes);
}

Converter::Outcome Converter::run(const QString& program, const QStringList& arguments, const Sink& sink,
                                  const QByteArray& input) const {
  constexpr int kPollMs = 20;
  constexpr qsizetype kMostComplaints = 1 << 16;
  constexpr qint64 kLeastSeconds = 30;
  constexpr qint64 kBytesPerSecond = 20'000;
  const QString found = QStandardPaths::findExecutable(program);
  if (found.isEmpty()) {
    reading_.fail(fmt::format("{}, which is not installed; {}", need_,
                              platform::howToInstall(program.toStdString(), package_)));
  }
  const qint64 seconds = kLeastSeconds + (linkedBytes_ + input.size()) / kBytesPerSecond;
  QProcess process;
  process.setWorkingDirectory(folder_.path());
  process.setProcessEnvironment(environment);
  // Ctrl+C is for us, or it would look like a fault in the file.
  const platform::Confinement confinement(mostMemory, std::chrono::seconds(seconds));
  confinement.beforeStart(process);
  process.start(found, arguments);
  if (!process.waitForStarted(-1))
    reading_.fail(QString("%1 cannot be started: %2").arg(program, process.errorString()).toStdString());
  const auto limits = confinement.afterStart(process.processId());
  const auto end = qScopeGuard([&process] {
    process.kill();
    process.waitForFinished(-1);
  });
  process.write(input);
  process.closeWriteChannel();

  QByteArray complaints;
  for (bool running = true; running;) {
    running = process.state() != QProcess::NotRunning;
    process.waitForReadyRead(kPollMs);
    throwIfStopped(reading_.stop);
    complaints += process.readAllStandardError().left(kMostComplaints - complaints.size());
    sink(process.readAllStandardOutput());
  }
  if (process.exitStatus() == QProcess::CrashExit) {
    reading_.fail(
        fmt::format("{} crashed on it, or passed its limit of {} GB of memory or {} s of processor time",
                    program.toStdString(), mostMemory >> 30, seconds));
  }
  return {process.exitCode() == 0,
          QString::fromUtf8(complaints).remove('\r').split('\n', Qt::SkipEmptyParts)};
}

}  // namespace ks::app
