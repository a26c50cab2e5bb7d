#pragma once

#include <QWidget>

#include "gpu/filter/bank_spec.h"
#include "ui/filter/band_columns.h"

namespace ks::ui {

/// A fader, a mute and a solo switch for each band and remainder. Slots count as in BandColumns.
class GainFaders : public QWidget {
  Q_OBJECT

 public:
  static constexpr double kReachDb = 24;  ///< of a fader, either way; typed gains may go further

  GainFaders();

  /// Sends no signal.
  void setGains(const BandNames& names, filter::Gains gains);
  const filter::Gains& gains() const { return gains_; }
  const BandNames& names() const { return names_; }

  filter::Gain gain(int slot) const;
  bool silenced(int slot) const;  ///< by its own mute or another's solo
  void setGain(int slot, const filter::Gain& gain);
  void reset();

  int chosen() const { return chosen_; }
  void choose(int slot);

  BandColumns columns() const { return {names_, width()}; }
  double yOf(double decibels) const;
  QRectF muteBox(int slot) const { return switchBox(slot, 2); }
  QRectF soloBox(int slot) const { return switchBox(slot, 1); }

 Q_SIGNALS:
  void gainsChanged();
  void chosenChanged();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QRectF switchBox(int slot, int rowFromBottom) const;
  double decibelsAt(double y) const;
  void setDecibels(int slot, double decibels);
  void nudge(int slot, double decibels);
  void paintScale(QPainter& painter) const;
  void paintFader(QPainter& painter, int slot) const;
  void paintSwitch(QPainter& painter, const QRectF& box, const char* letter, bool on,
                   const QColor& colour) const;

  BandNames names_;
  filter::Gains gains_;
  int chosen_ = 0;
  std::optional<double> grip_;  ///< while dragging: how far the pointer is below the handle
  int wheelRest_ = 0;           ///< what a touchpad has turned, short of a notch
};

}  // namespace ks::ui
