#include "app/filter/window/filter_files.h"

#include <QFileInfo>

#include "app/io/file.h"
#include "app/filter/formats/levels_file.h"
#include "app/filter/window/export_dialog.h"
#include "app/shell/file_dialogs.h"

namespace ks::app {

QString FilterFiles::stem(const QString& ending) const {
  return (inputPath_.isEmpty() ? "sample" : QFileInfo(inputPath_).completeBaseName()) + ending;
}

void FilterFiles::exportAudio() {
  if (dialog_ == nullptr) dialog_ = new ExportDialog(window_, ledger_);
  ExportRequest mix = filters_.mix();
  mix.inputPaths = FilesInUse::of(window_).paths();
  dialog_->offer(mix, filters_.page()->timeline().describeSelection(), stem(""));
}

void FilterFiles::exportLevels() {
  const auto levels = filters_.exactLevels();
  if (!levels) return;
  LevelsTable table(filters_.page()->calibration());
  table.add(
      inputPath_.isEmpty() ? filters_.mix().signal->name : QFileInfo(inputPath_).fileName().toStdString(),
      *levels, filters_.page()->channel());
  askForOutput(window_, "Export Levels", Output::Levels, {{"Levels", ".csv"}}, stem("-levels"),
               [this, csv = table.text()](const QString& path) { attempt_([&] { saveFile(path, csv); }); });
}

}  // namespace ks::app
