#include "app/shell/bank_files.h"

#include <QFileDialog>
#include <QFileInfo>

#include "app/formats/bank_file.h"
#include "app/shell/file_dialogs.h"
#include "gpu/filter/design.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

QString stemOf(const filter::BankSpec& spec) {
  const QString name = ui::text(spec.name()).replace('/', '-');
  return name.contains('.') ? QFileInfo(name).completeBaseName() : name;
}

}  // namespace

BankFiles::BankFiles(QWidget* view, std::function<filter::BankPlotter::Request()> shown)
    : view_(view), shown_(std::move(shown)) {
  thread_.setMaxThreadCount(1);
  const QString taps = "*.csv *.tsv *.txt *.fcf *.wav *.flac *.h *.hpp *.c";
  add("openBank", "Open &Bank…", {"Ctrl+B"}, [this, taps] {
    askToRead("Open Bank", QString("Banks and taps (*.json %1);;All files (*)").arg(taps));
  });
  add("saveBank", "Save Ban&k…", {"Ctrl+Shift+B"}, [this] { askToSave(); });
  add("importTaps", "&Import Taps…", {}, [this, taps] {
    askToRead("Import Taps",
              QString("Tables, impulse responses and C headers (%1);;All files (*)").arg(taps));
  });
  add("exportTaps", "Export &Taps of All Bands…", {}, [this] { askToExport(Part::Bank); });
  add("exportBandTaps", "Export Taps of the Chosen Ban&d…", {}, [this] { askToExport(Part::Band); });
  add("exportMixTaps", "Export Taps of the Mi&x…", {}, [this] { askToExport(Part::Mix); });
}

BankFiles::~BankFiles() {
  stop_.request_stop();
  thread_.waitForDone();
}

void BankFiles::add(const char* id, const QString& title, const QKeySequence& keys,
                    const std::function<void()>& command) {
  auto* action = new QAction(title, this);
  action->setObjectName(id);
  action->setShortcut(keys);
  connect(action, &QAction::triggered, this, command);
  actions_ << action;
}

void BankFiles::inBackground(std::function<std::function<void()>()> work) {
  thread_.start([this, work = std::move(work)] {
    std::function<void()> then;
    try {
      then = work();
    } catch (const std::bad_alloc&) {
      then = [this] { Q_EMIT failed("There is not enough memory for these taps."); };
    } catch (const std::exception& error) {
      then = [this, why = ui::text(error.what())] { Q_EMIT failed(why); };
    }
    QMetaObject::invokeMethod(this, then, Qt::QueuedConnection);
  });
}

void BankFiles::askToRead(const QString& title, const QString& kinds) {
  auto* dialog = new QFileDialog(view_->window(), title, {}, kinds);
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
    inBackground([this, path]() -> std::function<void()> {
      Reading reading{path, stop_.get_token()};
      const filter::BankSpec spec = readBank(reading);
      QStringList warnings;
      for (const std::string& warning : reading.warnings) warnings << ui::text(warning);
      return [this, spec, warnings] {
        Q_EMIT opened(spec);
        if (!warnings.isEmpty()) Q_EMIT noted(warnings.join('\n'));
      };
    });
  });
  dialog->open();
}

void BankFiles::askToSave() {
  const filter::BankSpec spec = shown_().spec;
  askForOutput(view_->window(), "Save Bank", {{"Kernelscope bank", ".json"}}, stemOf(spec),
               [this, spec](const QString& path) {
                 inBackground([this, spec, path]() -> std::function<void()> {
                   writeBank(path, spec);
                   return [this, path] {
                     Q_EMIT noted(QString("Saved the bank as %1.").arg(QFileInfo(path).fileName()));
                   };
                 });
               });
}

void BankFiles::askToExport(Part part) {
  const filter::BankPlotter::Request shown = shown_();
  const auto write = [this, shown, part](const QString& path) -> std::function<void()> {
    const bool analyser = part != Part::Mix && shown.form == filter::Form::Analyser;
    filter::Equaliser design = analyser
                                   ? filter::Equaliser{filter::designAnalyser(shown.spec, shown.sampleRate)}
                                   : filter::designEqualiser(shown.spec, shown.sampleRate);
    if (part == Part::Band && shown.chosen >= design.bandCount())
      throw Error("The chosen band is above the Nyquist frequency, and has no taps.");
    if (part != Part::Bank) {
      const filter::Band one = part == Part::Mix ? filter::mixFilter(design, shown.gains)
                                                 : design.bank.bands[design.firstBand() + shown.chosen];
      design.bank.bands = {one};
    }
    writeTaps(path, design.bank);
    const bool twoForms = shown.spec.kind == filter::BankSpec::Kind::Fractional ||
                          shown.spec.kind == filter::BankSpec::Kind::Custom;
    const QString what = part == Part::Mix ? "the mix, with its gains,"
                                           : (analyser ? "the analyser form" : "the equaliser form");
    const QString done = QString("Wrote the taps of %1 at %2 Hz to %3.")
                             .arg(twoForms || part == Part::Mix ? what : "the bank",
                                  ui::formatCount(shown.sampleRate), QFileInfo(path).fileName());
    return [this, done] { Q_EMIT noted(done); };
  };
  const QString ending =
      part == Part::Bank ? "taps" : (part == Part::Mix ? "mix" : QString("band-%1").arg(shown.chosen + 1));
  askForOutput(view_->window(), "Export Taps",
               {{"Table", ".csv"}, {"Impulse response", ".wav"}, {"C header", ".h"}},
               stemOf(shown.spec) + "-" + ending,
               [this, write](const QString& path) { inBackground([write, path] { return write(path); }); });
}

}  // namespace ks::app
