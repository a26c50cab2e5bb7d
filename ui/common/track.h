#pragma once

#include <QAbstractSlider>
#include <vector>

#include "ui/common/theme.h"

namespace ks::ui {

/// A slim horizontal slider that jumps to a click, and whose groove can be coloured in stretches.
class Track : public QAbstractSlider {
 public:
  static constexpr int kSteps = 1000;

  struct Stretch {
    double end = 0;  ///< from 0 to 1; it begins where the one before it ends
    QColor Theme::*colour = nullptr;
  };

  /// Without stretches, the groove has `fill` up to the handle.
  Track(const QString& name, QColor Theme::*fill);

  void setStretches(std::vector<Stretch> stretches);
  double share() const { return 1.0 * sliderPosition() / kSteps; }

  /// Moves the handle without a signal, unless the user is holding it.
  void showShare(double share);

  QPoint pointOf(double share) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  double shareAt(const QMouseEvent& event) const;

  QColor Theme::*fill_;
  std::vector<Stretch> stretches_;
};

}  // namespace ks::ui
