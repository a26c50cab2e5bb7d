#pragma once

#include <QFrame>

class QComboBox;
class QLabel;
class QToolButton;

namespace ks::ui {

class ElidedLabel;
class Track;

/// The row that marks what is shown as a recording, and plays it. Its signals report only what the user does.
class ReplayBar : public QFrame {
  Q_OBJECT

 public:
  ReplayBar();

  void setRecording(const QString& name, const QString& device, const QString& date);
  void setTakes(const QStringList& titles, int chosen);
  void setPosition(double seconds, double length, bool playing);
  void setSpeed(double speed);

 Q_SIGNALS:
  void playToggled();
  void sought(double seconds);
  void speedChosen(double speed);
  void takeChosen(int index);
  void closed();

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void showPlayButton();

  ElidedLabel* source_;
  QComboBox* takes_;
  QToolButton* play_;
  Track* track_;
  QLabel* clock_;
  QComboBox* speeds_;
  double length_ = 0;
  bool playing_ = false;
};

}  // namespace ks::ui
