#include "app/filter/window/bank_files.h"

#include <QFileInfo>

#include "app/filter/formats/bank_file.h"
#include "app/shell/notices.h"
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
  connect(&background_, &Background::failed, this, &BankFiles::failed);
  static const QString kTaps = "*.csv *.tsv *.txt *.xlsx *.ods *.fcf *.wav *.flac *.h *.hpp *.c";
  add("openBank", "Open &Bank…", {"Ctrl+B"},
      [this] { askToRead("Open Bank", "Banks and taps (*.json " + kTaps + ")"); });
  add("saveBank", "Save Ban&k…", {"Ctrl+Shift+B"}, [this] { askToSave(); });
  add("importTaps", "&Import Taps…", {},
      [this] { askToRead("Import Taps", "Tables, impulse responses and C headers (" + kTaps + ")"); });
  add("exportTaps", "Export &Taps of All Bands…", {}, [this] { askToExport(Part::Bank); });
  add("exportBandTaps", "Export Taps of the Chosen Ban&d…", {}, [this] { askToExport(Part::Band); });
  add("exportMixTaps", "Export Taps of the Mi&x…", {}, [this] { askToExport(Part::Mix); });
  add("exportAnalyserTaps", "Export Taps of the Anal&yser…", {}, [this] { askToExport(Part::Analyser); });
}

void BankFiles::add(const char* id, const QString& title, const QKeySequence& keys,
                    const std::function<void()>& command) {
  auto* action = new QAction(title, this);
  action->setObjectName(id);
  action->setShortcut(keys);
  connect(action, &QAction::triggered, this, command);
  actions_ << action;
}

void BankFiles::askToRead(const QString& title, const QString& filter) {
  askForInput(view_->window(), title, filter, [this](const QString& path) { Q_EMIT chosen(path); });
}

void BankFiles::askToSave() {
  const filter::BankSpec spec = shown_().spec;
  const auto save = [this, spec](const QString& path) {
    background_.run([this, spec, path](const std::stop_token&) -> Background::Sequel {
      writeBank(path, spec);
      return
          [this, path] { announce(view_, QString("Saved the bank as %1.").arg(QFileInfo(path).fileName())); };
    });
  };
  askForOutput(view_->window(), "Save Bank", Output::Bank, {{"Kernelscope bank", ".json"}}, stemOf(spec),
               save, kBankUse);
}

void BankFiles::askToExport(Part part) {
  const filter::BankPlotter::Request shown = shown_();
  const auto write = [this, shown, part](const QString& path) -> Background::Sequel {
    const bool analyser =
        part == Part::Analyser || (part != Part::Mix && shown.form == filter::Form::Analyser &&
                                   usualTapsForm(shown.spec) == TapsForm::Analyser);
    filter::Equaliser design = analyser
                                   ? filter::Equaliser{filter::designAnalyser(shown.spec, shown.sampleRate)}
                                   : filter::designEqualiser(shown.spec, shown.sampleRate);
    if (part == Part::Band && shown.chosen >= design.bandCount())
      throw Error("The chosen band is above the Nyquist frequency, and has no taps.");
    if (part == Part::Band || part == Part::Mix) {
      const filter::Band one = part == Part::Mix ? filter::mixFilter(design, shown.gains)
                                                 : design.bank.bands[design.firstBand() + shown.chosen];
      design.bank.bands = {one};
    }
    writeTaps(path, design.bank,
              part == Part::Mix ? TapsForm::Mix : (analyser ? TapsForm::Analyser : TapsForm::Equaliser));
    const bool twoForms = shown.spec.kind == filter::BankSpec::Kind::Fractional ||
                          shown.spec.kind == filter::BankSpec::Kind::Custom;
    const QString what = part == Part::Mix ? "the mix, with its gains,"
                                           : (analyser ? "the analyser form" : "the equaliser form");
    const QString done = QString("Wrote the taps of %1 at %2 Hz to %3.")
                             .arg(twoForms || part == Part::Mix ? what : "the bank",
                                  ui::formatCount(shown.sampleRate), QFileInfo(path).fileName());
    return [this, done] { announce(view_, done); };
  };
  const QString ending = QStringList{"taps", QString("band-%1").arg(shown.chosen + 1), "mix",
                                     "analyser"}[static_cast<int>(part)];
  askForOutput(view_->window(), "Export Taps", Output::Taps,
               {{"Table", ".csv"}, {"Impulse response", ".wav"}, {"C header", ".h"}},
               stemOf(shown.spec) + "-" + ending, [this, write](const QString& path) {
                 background_.run([write, path](const std::stop_token&) { return write(path); });
               });
}

}  // namespace ks::app
