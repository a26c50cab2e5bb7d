#include "ui/filter/calibration_dialog.h"

#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QPushButton>
#include <QRadioButton>

#include "ui/common/format.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

constexpr double kUsualFullScaleDb = 120;
constexpr double kCalibratorDb = 94;

}  // namespace

CalibrationDialog::CalibrationDialog(QWidget* parent, const filter::Calibration& present,
                                     const QString& scope)
    : QDialog(parent),
      grid_(new QGridLayout(this)),
      none_(addChoice("uncalibrated", "No calibration: levels in dBFS",
                      "Levels count from the loudest that the file can hold.")),
      byScale_(addChoice("byFullScale", "An RMS of 0 dBFS is",
                         "If you know your recorder's sensitivity. This is added to every level.")),
      fullScale_(addField("fullScale", byScale_, present.fullScaleDb.value_or(kUsualFullScaleDb))),
      byTone_(
          addChoice("byKnownLevel", "The calibrator's tone in " + scope + " is",
                    "If you recorded a calibrator. Every level moves so that its steady tone reads this.")),
      known_(addField("knownLevel", byTone_, kCalibratorDb)),
      remark_(makeLabel("", "muted")),
      present_(present) {
  setWindowTitle("Calibrate");
  setAttribute(Qt::WA_DeleteOnClose);
  grid_->setContentsMargins(16, 14, 16, 14);
  grid_->setSpacing(kGap);
  (present.fullScaleDb ? byScale_ : none_)->setChecked(true);

  remark_->setObjectName("toneRemark");
  remark_->setWordWrap(true);
  remark_->setAlignment(Qt::AlignTop);
  remark_->setMinimumHeight(4 * remark_->fontMetrics().lineSpacing());
  grid_->addWidget(remark_, grid_->rowCount(), 0, 1, 2);
  setTones({}, "Looking for a steady tone…");

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setObjectName("acceptCalibration");
  grid_->addWidget(buttons, grid_->rowCount(), 0, 1, 2);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

QRadioButton* CalibrationDialog::addChoice(const char* id, const QString& title, const QString& help) {
  auto* choice = new QRadioButton(title);
  choice->setObjectName(id);
  choice->setToolTip(tooltip(help));
  grid_->addWidget(choice, grid_->rowCount(), 0);
  return choice;
}

QDoubleSpinBox* CalibrationDialog::addField(const char* id, QRadioButton* choice, double value) {
  auto* field = new QDoubleSpinBox;
  field->setObjectName(id);
  field->setAccessibleName(choice->text());
  field->setToolTip(choice->toolTip());
  styleDecibelField(*field, -100, 400, " dB SPL");
  field->setDecimals(2);
  field->setKeyboardTracking(true);
  field->setValue(value);
  connect(field, &QDoubleSpinBox::textChanged, choice, [choice] { choice->setChecked(true); });
  grid_->addWidget(field, grid_->rowCount() - 1, 1);
  return field;
}

void CalibrationDialog::setTones(filter::Calibration byTones, const QString& remark) {
  byTones_ = std::move(byTones);
  byTone_->setEnabled(byTones_.fullScaleDb.has_value());
  known_->setEnabled(byTones_.fullScaleDb.has_value());
  remark_->setText(remark + "\nThe calibration stays when you open another recording.");
}

filter::Calibration CalibrationDialog::calibration() const {
  if (none_->isChecked()) return {};
  if (byTone_->isChecked()) return byTones_.raisedBy(known_->value());
  const bool untouched = std::abs(fullScale_->value() - present_.fullScaleDb.value_or(NAN)) <= 0.005;
  return untouched ? present_ : filter::Calibration{fullScale_->value()};
}

}  // namespace ks::ui
