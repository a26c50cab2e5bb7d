#include "app/shell/handout_export.h"

#include <QFileInfo>

#include "app/lessons/handout.h"

namespace ks::app {

HandoutExport::HandoutExport(const QString& program, LessonController& lessons, QString name,
                             const QString& path)
    : name_(std::move(name)), file_(path) {
  if (scratch_.path().isEmpty()) file_.fail("there is no temporary folder: " + scratch_.whyMissing());
  const QString script =
      scratch_.path() + '/' + QFileInfo(lessons.files().front()).completeBaseName() + ".lesson";
  lessons.saveForRunning(script);
  connect(&process_, &QProcess::finished, this, [this](int status, QProcess::ExitStatus exit) {
    finish(status == 0 && exit == QProcess::NormalExit);
  });
  connect(
      &process_, &QProcess::errorOccurred, this,
      [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) finish(false);
      },
      Qt::QueuedConnection);
  const bool onCpu = lessons.device().kind == DeviceChoice::Kind::Cpu;
  process_.setStandardOutputFile(QProcess::nullDevice());
  process_.start(program, {"lesson", script, "--out", scratch_.path() + "/out", "--theme", "light",
                           "--device", onCpu ? "cpu" : "auto"});
}

HandoutExport::~HandoutExport() {
  process_.disconnect(this);
  process_.kill();
  process_.waitForFinished();
}

void HandoutExport::finish(bool succeeded) {
  const QString said = QString::fromUtf8(process_.readAllStandardError())
                           .remove(scratch_.path() + '/')
                           .remove("kernelscope: ")
                           .trimmed();
  if (!succeeded) {
    Q_EMIT failed("No handout was made: " + (said.isEmpty() ? process_.errorString() : said));
    return;
  }
  try {
    const QString folder = scratch_.path() + "/out/";
    // A lesson without answers has only the one PDF.
    file_.write(openForReading({folder + (QFile::exists(folder + name_) ? name_ : kHandoutPdf)})->readAll());
    file_.commit();
    Q_EMIT saved(said.split('\n').filter(": line ").join('\n'));
  } catch (const Error& error) {
    Q_EMIT failed(error.what());
  }
}

}  // namespace ks::app
