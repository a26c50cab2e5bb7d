#pragma once

#include <QComboBox>

#include "ui/common/widgets.h"
#include "ui/filter/filter_actions.h"
#include "ui/filter/level_curve.h"

namespace ks::ui {

/// What a sound level meter shows: Leq, Lmax and the percentile levels, over the curve that they are of.
class MeterPanel : public QWidget {
 public:
  struct Content {
    Traces traces;  ///< `detail` is the selection, if it is measured; a snapshot here has a history
    std::optional<filter::MeterReading> reading;
    Calibration calibration;
    QString scope;   ///< what the reading is of
    QString whyNot;  ///< stands in place of the curve, if there is none
  };

  /// `actions` and `timeline` must outlive the panel.
  MeterPanel(const FilterActions& actions, Timeline& timeline);

  void setContent(Content content);
  LevelCurve& curve() const { return *curve_; }

 private:
  void showContent();

  Content content_;
  LevelCurve* curve_;
  QComboBox* speed_;
  QWidget* readings_ = new QWidget;
  std::vector<QLabel*> names_;
  std::vector<QLabel*> figures_;
  QLabel* whyNot_ = makeLabel("", "muted");
  Card* card_ = nullptr;
};

}  // namespace ks::ui
