#pragma once

#include <QDialog>

#include "gpu/filter/calibration.h"

class QDoubleSpinBox;
class QGridLayout;
class QLabel;
class QRadioButton;

namespace ks::ui {

/// Asks how levels are to be calibrated.
class CalibrationDialog : public QDialog {
 public:
  /// `scope` names the audio in which a calibrator's tone is being looked for.
  CalibrationDialog(QWidget* parent, const filter::Calibration& present, const QString& scope);

  /// What would make the tones read 0 dB SPL, if there are any, and a sentence on them or on why there are
  /// none.
  void setTones(filter::Calibration byTones, const QString& remark);

  filter::Calibration calibration() const;

 private:
  QRadioButton* addChoice(const char* id, const QString& title, const QString& help);
  QDoubleSpinBox* addField(const char* id, QRadioButton* choice, double value);

  QGridLayout* grid_;
  QRadioButton* none_;
  QRadioButton* byScale_;
  QDoubleSpinBox* fullScale_;
  QRadioButton* byTone_;
  QDoubleSpinBox* known_;
  QLabel* remark_;
  filter::Calibration present_;
  filter::Calibration byTones_;
};

}  // namespace ks::ui
