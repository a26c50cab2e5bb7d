#pragma once

#include <QDialog>

#include "ui/filter/levels.h"

class QDoubleSpinBox;
class QGridLayout;
class QLabel;
class QRadioButton;

namespace ks::ui {

/// Asks how levels are to be calibrated.
class CalibrationDialog : public QDialog {
 public:
  /// `scope` names the audio in which a calibrator's tone is being looked for.
  CalibrationDialog(QWidget* parent, const Calibration& present, const QString& scope);

  /// The tone's level in dBFS if there is one, and a sentence on it or on why there is none.
  void setTone(std::optional<double> levelDb, const QString& remark);

  Calibration calibration() const;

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
  double toneDb_ = 0;
};

}  // namespace ks::ui
