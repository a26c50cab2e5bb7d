#pragma once

#include <QDoubleSpinBox>

#include "ui/common/widgets.h"
#include "ui/filter/filter_actions.h"
#include "ui/filter/gain_faders.h"
#include "ui/filter/level_bars.h"

namespace ks::ui {

class SpectrumPlot;

/// The band levels with the faders under them, and beside them the spectra.
class LevelsPanel : public QWidget {
 public:
  /// `actions` must outlive the panel.
  explicit LevelsPanel(const FilterActions& actions);

  /// Shows only the main pictures, so as to need little height.
  void setCompact(bool compact);

  /// `scope` says what they are the levels of.
  void setLevels(const BandNames& names, const Levels& levels, const QString& scope);
  void setSpectra(filter::Curve before, filter::Curve after, const QString& scope);
  void setCalibration(const Calibration& calibration);
  void setGains(const BandNames& names, const filter::Gains& gains);  ///< sends no signal

  const Levels& levels() const { return bars_->levels(); }
  GainFaders& faders() const { return *faders_; }

 private:
  QWidget* makeEditor();
  void showGains();
  void showCaptions();

  const FilterActions& actions_;
  LevelBars* bars_ = new LevelBars;
  GainFaders* faders_ = new GainFaders;
  SpectrumPlot* spectra_;
  ElidedLabel* slotName_ = new ElidedLabel("heading");
  QDoubleSpinBox* decibels_ = new QDoubleSpinBox;
  Card* levelsCard_ = nullptr;
  Card* spectraCard_ = nullptr;

  Calibration calibration_;
  QString levelsScope_;
  QString spectraScope_;
  QWidget* mixer_ = new QWidget;
};

}  // namespace ks::ui
