#include "app/filter/window/filter_files.h"

#include <QAbstractSpinBox>
#include <QFileInfo>
#include <QInputDialog>
#include <QProgressBar>
#include <QProgressDialog>

#include "app/filter/formats/history_file.h"
#include "app/filter/formats/levels_file.h"
#include "app/filter/limits.h"
#include "app/filter/window/export_dialog.h"
#include "app/filter/window/filter_controller.h"
#include "app/filter/workbench.h"
#include "app/io/file.h"
#include "app/io/rows.h"
#include "app/io/wording.h"
#include "app/session/run_log.h"
#include "app/shell/file_dialogs.h"
#include "app/shell/opener.h"

namespace ks::app {

FilterFiles::FilterFiles(const ControllerContext& context, FilterController& filters)
    : context_(context), filters_(filters) {
  connect(&filters.designer(), &BankDesigner::fileChosen, this, [this](const QString& path) {
    context_.opener.open(
        {.path = path, .workbench = filterWorkbench(), .readFor = share(filter::BankSpec())});
  });
  connect(filters.page()->controls().exportAudio, &QAction::triggered, this, &FilterFiles::exportAudio);
  connect(filters.page()->controls().exportLevels, &QAction::triggered, this, &FilterFiles::exportLevels);
  connect(filters.page()->controls().exportHistory, &QAction::triggered, this, &FilterFiles::askForInterval);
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

std::string FilterFiles::inputName() const {
  return inputPath_.isEmpty() ? filters_.mix().signal->name : QFileInfo(inputPath_).fileName().toStdString();
}

void FilterFiles::exportAudio() {
  if (dialog_ == nullptr) dialog_ = new ExportDialog(context_.window, context_.session.engines);
  dialog_->offer(filters_.mix(), filters_.page()->timeline().describeSelection(), stem(""));
}

void FilterFiles::exportLevels() {
  const auto levels = filters_.exactLevels();
  if (!levels) return;
  LevelsTable table(filters_.page()->calibration());
  table.add(inputName(), *levels, filters_.page()->channel());
  askForOutput(
      context_.window, "Export Levels", Output::Levels, {{"Levels", ".csv"}}, stem("-levels"),
      [this, csv = table.text()](const QString& path) { filters_.attempt([&] { saveFile(path, csv); }); });
}

void FilterFiles::askForInterval() {
  auto* dialog = new QInputDialog(context_.window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Export Time History");
  dialog->setLocale(QLocale::c());
  dialog->setLabelText("Length of each interval, in seconds");
  dialog->setDoubleRange(kIntervalSeconds.min, kIntervalSeconds.max);
  dialog->setDoubleDecimals(3);
  dialog->setDoubleValue(intervalSeconds_);
  dialog->setOkButtonText("Export…");
  dialog->findChild<QAbstractSpinBox*>()->setButtonSymbols(QAbstractSpinBox::NoButtons);
  connect(dialog, &QInputDialog::doubleValueSelected, this, [this](double seconds) {
    intervalSeconds_ = seconds;
    exportHistory();
  });
  dialog->open();
}

// The name is asked for once the table is made, so that no file is still to come when the window is closed.
void FilterFiles::exportHistory() {
  if (!filters_.hasResult()) return;
  const ExportRequest shown = filters_.mix();
  historyRunner_.emplace(context_.session.engines);
  constexpr int kSteps = 1000;
  auto* progress = new QProgressDialog("Measuring the intervals…", "Cancel", 0, kSteps, context_.window);
  auto* bar = new QProgressBar;  // set directly, since a modal dialog would run the event loop in setValue
  bar->setRange(0, kSteps);
  progress->setBar(bar);
  progress->setWindowTitle("Export Time History");
  progress->open();
  const auto log = std::make_shared<RunLog>();
  connect(progress, &QProgressDialog::canceled, &*historyRunner_, &Runner::stop);
  connect(&*historyRunner_, &Runner::updated, progress, [log, bar](const Update& update) {
    log->add(update);
    bar->setValue(qRound(kSteps * log->progress.share));
  });
  connect(&*historyRunner_, &Runner::finished, progress,
          [this, log, progress, name = inputName()](const Outcome& outcome) {
            progress->hide();
            progress->deleteLater();
            if (outcome.kind == Outcome::Kind::Failed) filters_.fail(outcome.failure());
            if (outcome.kind != Outcome::Kind::Done) return;
            filters_.attempt([&] {
              const ui::FilterPage& page = *filters_.page();
              const std::string csv = markedForSpreadsheets(
                  historyHeading(page.calibration()) +
                  historyRows(name, *log->snapshot<filter::Snapshot>(), page.calibration(), page.channel()));
              askForOutput(context_.window, "Export Time History", Output::History,
                           {{"Time history", ".csv"}}, stem("-history"), [this, csv](const QString& path) {
                             filters_.attempt([&] { saveFile(path, csv); });
                           });
            });
          });
  // The history does not depend on the bank, so one band that passes everything will do.
  historyRunner_->start(FilterRequest{
      .signal = shown.signal,
      .settings = {{DeviceChoice::Kind::Cpu}, "auto", shown.settings.values},
      .bank = {.kind = filter::BankSpec::Kind::Custom, .bands = {{.lowHz = 0, .highHz = INFINITY}}},
      .scope = {shown.range, 1},
      .history = true,
      .intervalMs = std::llround(1000 * intervalSeconds_)});
}

}  // namespace ks::app
