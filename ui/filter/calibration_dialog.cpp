#include "ui/filter/calibration_dialog.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QPushButton>
#include <QRadioButton>

#include "ui/common/format.h"
#include "ui/common/widgets.h"

namespace ks::ui {

void askForCalibration(QWidget* parent, const Calibration& present, const QString& scope,
                       const std::function<double()>& measuredDb,
                       const std::function<void(const Calibration&)>& chosen) {
  constexpr double kUsualFullScaleDb = 120;
  constexpr double kCalibratorDb = 94;
  auto* dialog = new QDialog(parent);
  dialog->setWindowTitle("Calibrate");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  auto* grid = new QGridLayout(dialog);
  grid->setContentsMargins(16, 14, 16, 14);
  grid->setSpacing(kGap);

  const auto addChoice = [grid](const char* id, const QString& title, const QString& help) {
    auto* choice = new QRadioButton(title);
    choice->setObjectName(id);
    choice->setToolTip(tooltip(help));
    grid->addWidget(choice, grid->rowCount(), 0);
    return choice;
  };
  const auto addField = [grid](const char* id, QRadioButton* choice, double value) {
    auto* field = new QDoubleSpinBox;
    field->setObjectName(id);
    field->setAccessibleName(choice->text());
    field->setToolTip(choice->toolTip());
    styleDecibelField(*field, -100, 400, " dB SPL");
    field->setDecimals(2);
    field->setKeyboardTracking(true);
    field->setValue(value);
    QObject::connect(field, &QDoubleSpinBox::textChanged, choice, [choice] { choice->setChecked(true); });
    grid->addWidget(field, grid->rowCount() - 1, 1);
    return field;
  };
  QRadioButton* none = addChoice("uncalibrated", "No calibration: levels in dBFS",
                                 "Levels count from the loudest that the file can hold.");
  QRadioButton* byScale = addChoice("byFullScale", "An RMS of 0 dBFS is",
                                    "If you know your recorder's sensitivity. This is added to every level.");
  QDoubleSpinBox* fullScale = addField("fullScale", byScale, present.fullScaleDb.value_or(kUsualFullScaleDb));
  QRadioButton* byLevel = addChoice("byKnownLevel", "The level of " + scope + " is",
                                    "If you recorded a calibrator. Every level moves so that it reads this.");
  QDoubleSpinBox* known = addField("knownLevel", byLevel, kCalibratorDb);
  (present.fullScaleDb ? byScale : none)->setChecked(true);

  const bool audible = measuredDb() > -200;
  byLevel->setEnabled(audible);
  known->setEnabled(audible);
  const QString measured = audible ? "It measures " + formatDecibels(measuredDb()) + " dBFS, unweighted."
                                   : QString("It is silent, or has not been measured yet.");
  grid->addWidget(makeLabel(measured + "\nThe calibration stays when you open another recording.", "muted"),
                  grid->rowCount(), 0, 1, 2);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setObjectName("acceptCalibration");
  grid->addWidget(buttons, grid->rowCount(), 0, 1, 2);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(dialog, &QDialog::accepted, parent, [=] {
    if (none->isChecked()) return chosen({});
    chosen({byScale->isChecked() ? fullScale->value() : known->value() - measuredDb()});
  });
  dialog->open();
}

}  // namespace ks::ui
