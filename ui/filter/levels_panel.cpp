#include "ui/filter/levels_panel.h"

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/filter/spectrum_plot.h"

namespace ks::ui {

LevelsPanel::LevelsPanel(const FilterActions& actions)
    : actions_(actions), spectra_(new SpectrumPlot([this](const QString& readout) {
        spectraCard_->setCaption(readout.isEmpty() ? spectraScope_ : readout);
      })) {
  auto* row = new QHBoxLayout(mixer_);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(faders_, 1);
  row->addWidget(makeEditor());
  markChrome({mixer_});
  auto* body = new QWidget;
  auto* column = new QVBoxLayout(body);
  column->setContentsMargins(0, 0, 0, 2);
  column->setSpacing(0);
  column->addWidget(bars_, 8);
  column->addWidget(mixer_, 5);
  levelsCard_ = new Card("Band levels and gains", body);
  spectraCard_ = new Card("Spectrum", spectra_);
  const QString use =
      "Each band's gain in the mix. Drag a fader, or choose one with Left and Right and move it with Up and "
      "Down. 0 sets it back.";
  describeView(faders_, use);
  faders_->setToolTip(tooltip(use));
  bars_->setAccessibleName("Band levels");
  levelsCard_->nameCaption("levelsCaption");
  spectraCard_->nameCaption("spectrumCaption");

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(makeSplitter(Qt::Horizontal, {{levelsCard_, 16}, {spectraCard_, 9}}));

  connect(bars_, &LevelBars::chosen, faders_, &GainFaders::choose);
  connect(bars_, &LevelBars::pointed, this, [this](const QString& readout) {
    readout.isEmpty() ? showCaptions() : levelsCard_->setCaption(readout);
  });
  connect(faders_, &GainFaders::gainsChanged, this, &LevelsPanel::showGains);
  connect(faders_, &GainFaders::chosenChanged, this, &LevelsPanel::showGains);
  const auto edit = [this](auto filter::Gain::*member) {
    return [this, member](std::remove_cvref_t<decltype(filter::Gain().*member)> value) {
      filter::Gain gain = faders_->gain(faders_->chosen());
      gain.*member = value;
      faders_->setGain(faders_->chosen(), gain);
    };
  };
  connect(decibels_, &QDoubleSpinBox::valueChanged, this, edit(&filter::Gain::decibels));
  connect(decibels_, &QDoubleSpinBox::editingFinished, this, [this] {
    if (decibels_->hasFocus()) faders_->setFocus();  // or the field would go on taking the transport's keys
  });
  connect(actions.mute, &QAction::triggered, this, edit(&filter::Gain::mute));
  connect(actions.solo, &QAction::triggered, this, edit(&filter::Gain::solo));
  connect(actions.resetGains, &QAction::triggered, faders_, &GainFaders::reset);
  showGains();
}

QWidget* LevelsPanel::makeEditor() {
  slotName_->setObjectName("chosenBand");
  decibels_->setObjectName("gain");
  decibels_->setAccessibleName("Gain of the chosen band");
  decibels_->setToolTip(
      tooltip("The gain of the chosen band.\nDrag a fader, or hold Shift and draw across several. A double "
              "click sets it "
              "back to 0 dB."));
  styleDecibelField(*decibels_, -120, 60, " dB");

  auto* editor = new QWidget;
  editor->setFixedWidth(BandColumns::kTotalsWidth);
  auto* grid = new QGridLayout(editor);
  grid->setContentsMargins(kGap + 2, 0, 0, 2);
  grid->setSpacing(4);
  grid->setRowStretch(0, 1);
  grid->addWidget(slotName_, 1, 0, 1, 2);
  grid->addWidget(decibels_, 2, 0, 1, 2);
  grid->addWidget(makeSmallButton(actions_.mute), 3, 0);
  grid->addWidget(makeSmallButton(actions_.solo), 3, 1);
  grid->addWidget(makeSmallButton(actions_.resetGains), 4, 0, 1, 2);
  for (QToolButton* button : editor->findChildren<QToolButton*>())
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  return editor;
}

void LevelsPanel::setLevels(const BandNames& names, const Levels& levels, const QString& scope) {
  bars_->setLevels(names, levels);
  levelsScope_ = scope;
  showCaptions();
}

void LevelsPanel::setSpectra(filter::Curve before, filter::Curve after, const QString& scope) {
  spectra_->setSpectra(std::move(before), std::move(after));
  spectraScope_ = scope;
  spectraCard_->setCaption(scope);
}

void LevelsPanel::setCalibration(const Calibration& calibration) {
  calibration_ = calibration;
  bars_->setCalibration(calibration);
  spectra_->setCalibration(calibration);
  showCaptions();
}

void LevelsPanel::setGains(const BandNames& names, const filter::Gains& gains) {
  faders_->setGains(names, gains);
  showGains();
}

void LevelsPanel::showGains() {
  const BandNames& names = faders_->names();
  const int slot = faders_->chosen();
  const filter::Gain gain = faders_->gain(slot);
  std::vector<bool> silenced(names.size());
  for (int band = 0; band < names.size(); ++band) silenced[band] = faders_->silenced(band);
  bars_->setSilenced(std::move(silenced));
  bars_->setChosen(slot);

  const QString remainder = names.size() == 0 ? "No band" : (slot < 0 ? "Below bands" : "Above bands");
  slotName_->setContent(faders_->columns().isBand(slot) ? "Band " + names.labels[slot] : remainder);
  const QSignalBlocker quiet(decibels_);
  decibels_->setValue(gain.decibels);
  decibels_->setEnabled(names.size() > 0);
  for (QAction* action : {actions_.mute, actions_.solo, actions_.resetGains})
    action->setEnabled(names.size() > 0);
  actions_.mute->setChecked(gain.mute);
  actions_.solo->setChecked(gain.solo);
}

void LevelsPanel::showCaptions() {
  const Levels& levels = bars_->levels();
  if (levels.bands.empty()) return levelsCard_->setCaption(levelsScope_);
  levelsCard_->setCaption(
      QString("Leq %1, peak %2 %3 · %4%5")
          .arg(calibration_.format(levels.total.leqDb), calibration_.format(levels.total.peakDb),
               calibration_.unit(levels.weighting),
               levels.channel ? QString("channel %1, ").arg(*levels.channel + 1) : "", levelsScope_));
}

void LevelsPanel::setCompact(bool compact) {
  mixer_->setHidden(compact);
}

}  // namespace ks::ui
