#pragma once

#include <QWidget>

#include "ui/common/throttle.h"

class QScrollBar;

namespace ks::ui {

/// A hand-painted view of a run. It does no work while it is hidden, and one part of it may scroll.
class PaintedView : public QWidget {
 public:
  /// What the tooltip at `point` says, as plain text; empty for none.
  QString tipAt(const QPointF& point);

 protected:
  static constexpr int kScrollWidth = 10;

  explicit PaintedView(const char* id);

  /// Works out what `draw` and `describe` need, after any change of content or size.
  virtual void arrange() = 0;
  virtual void draw(QPainter& painter) = 0;
  virtual QString describe(const QPointF& point) const = 0;

  void refresh();  ///< the content has changed
  void settle();   ///< arranges now, if that is due

  /// Puts a bar inside the right edge of `area` if the content is taller.
  void scrollOver(const QRectF& area, double contentHeight);
  void scrollToTop();
  int scrolled() const;

  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  QScrollBar* bar_;
  Throttle repaint_;
  bool stale_ = true;
  bool forFigure_ = false;  ///< as it was last arranged
};

}  // namespace ks::ui
