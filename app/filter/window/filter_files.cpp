#include "app/filter/window/filter_files.h"

#include <QFileInfo>

#include "app/filter/formats/levels_file.h"
#include "app/filter/window/export_dialog.h"
#include "app/filter/window/filter_controller.h"
#include "app/filter/workbench.h"
#include "app/io/file.h"
#include "app/io/wording.h"
#include "app/shell/file_dialogs.h"
#include "app/shell/opener.h"

namespace ks::app {

FilterFiles::FilterFiles(const ControllerContext& context, FilterController& filters)
    : context_(context), filters_(filters) {
  connect(filters.page()->controls().exportAudio, &QAction::triggered, this, &FilterFiles::exportAudio);
  connect(filters.page()->controls().exportLevels, &QAction::triggered, this, &FilterFiles::exportLevels);
}

bool FilterFiles::attach(const Opening& opening) {
  const auto bank = opening.loaded.attachments.get<filter::BankSpec>();
  if (!bank) return false;
  FilesInUse::of(context_.window).hold(kBankUse, {opening.source.path});
  QStringList notes;
  for (const Message& warning : opening.loaded.warnings) notes << inWindowWords(warning);
  filters_.note = notes.join('\n');
  filters_.designer().chooseBank(*bank);
  if (!filters_.hasInput()) context_.opener.open({.workbench = filterWorkbench()});
  return true;
}

Shared FilterFiles::unsavedEdits(bool inLesson) {
  const filter::BankSpec& bank = filters_.designer().bank();
  const bool edited = bank.kind == filter::BankSpec::Kind::Custom && bank.title.empty();
  if (!edited || bank == savedBank_ || inLesson) return {};
  if (!editedBank_ || *editedBank_ != bank) editedBank_ = share(bank);
  return editedBank_;
}

void FilterFiles::saved(const BenchState& state) {
  savedBank_.reset();
  if (const auto bank = state.attachments.get<filter::BankSpec>()) savedBank_ = *bank;
  if (const auto* run = state.request.as<FilterRequest>()) savedBank_ = run->bank;
}

void FilterFiles::restored(bool recovered, const Origins& /*origins*/) {
  savedBank_ = recovered ? std::nullopt : std::optional(filters_.designer().bank());
}

QString FilterFiles::stem(const QString& ending) const {
  return (inputPath_.isEmpty() ? "sample" : QFileInfo(inputPath_).completeBaseName()) + ending;
}

void FilterFiles::exportAudio() {
  if (dialog_ == nullptr) dialog_ = new ExportDialog(context_.window, context_.session.ledger);
  dialog_->offer(filters_.mix(), filters_.page()->timeline().describeSelection(), stem(""));
}

void FilterFiles::exportLevels() {
  const auto levels = filters_.exactLevels();
  if (!levels) return;
  LevelsTable table(filters_.page()->calibration());
  table.add(
      inputPath_.isEmpty() ? filters_.mix().signal->name : QFileInfo(inputPath_).fileName().toStdString(),
      *levels, filters_.page()->channel());
  askForOutput(
      context_.window, "Export Levels", Output::Levels, {{"Levels", ".csv"}}, stem("-levels"),
      [this, csv = table.text()](const QString& path) { filters_.attempt([&] { saveFile(path, csv); }); });
}

}  // namespace ks::app
