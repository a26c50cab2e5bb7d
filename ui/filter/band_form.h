#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>

#include "gpu/filter/bank_picture.h"
#include "ui/common/widgets.h"

namespace ks::ui {

/// The chosen band as fields to type in, and the verdict on it.
class BandForm : public QWidget {
  Q_OBJECT

 public:
  /// `tools` go beside the choice of band.
  explicit BandForm(const QList<QAction*>& tools);

  /// None for a bank that cannot be edited.
  void setBands(const std::vector<filter::BandSpec>& bands, int chosen);
  void setPicture(std::shared_ptr<const filter::BankPicture> picture);  ///< may be null

 Q_SIGNALS:
  void bandChosen(int band);
  void bandEdited(const ks::filter::BandSpec& band);
  void spreadWanted();
  void refused(const QString& why);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  QLineEdit* makeField(const char* id, const QString& name, const QString& help);
  QLayout* makeFields();
  void submit(QLineEdit& field);
  void changeShape(int shape);
  void showChoices();
  void showFields();
  void showVerdict();
  const filter::BandPicture* pictured() const;

  std::vector<filter::BandSpec> bands_;
  int chosen_ = 0;
  std::shared_ptr<const filter::BankPicture> picture_;

  QComboBox* band_;
  QComboBox* shape_;
  QComboBox* window_;
  QLineEdit* low_;
  QLineEdit* high_;
  QLineEdit* attenuation_;
  QLineEdit* length_;
  QToolButton* spread_ = new QToolButton;
  QLabel* verdict_ = makeLabel("", "heading");
  QLabel* margin_ = makeLabel("", "muted");
  QString verdictSheet_;
};

/// A compact list of choices, in the window's style.
QComboBox* makePicker(const char* id, const QString& name, const QStringList& items);

}  // namespace ks::ui
