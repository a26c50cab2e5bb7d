#pragma once

#include <QPixmap>
#include <QWidget>

#include "ui/filter/timeline.h"
#include "ui/filter/traces.h"

namespace ks::ui {

/// A picture of the recording over a time ruler, with the selection and the playhead on top. All such views
/// have the same margins, so that they line up, and answer to the same gestures.
class TimeView : public QWidget {
  Q_OBJECT

 public:
  /// `timeline` must outlive the view.
  explicit TimeView(Timeline& timeline);

  void setTraces(Traces traces);
  const Traces& traces() const { return traces_; }

  QRect plot() const;
  double xOf(double frame) const;
  double frameAt(double x) const;

 Q_SIGNALS:
  void pointed(const QString& readout);  ///< empty when the pointer leaves

 protected:
  /// All but the ruler, the selection and the playhead. It is kept until `redraw`.
  virtual void paintContent(QPainter& painter) = 0;
  virtual QString readout(QPoint point) const = 0;

  /// The room above the plot.
  virtual int topMargin() const { return 0; }

  void redraw();
  const Timeline& timeline() const { return timeline_; }
  double framesPerPixel() const { return timeline_.span() / std::max(1, plot().width()); }

  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Drag { None, Click, Select, Pan };

  QPixmap picture();
  void paintBehindMarks(QPainter& painter);
  void paintRuler(QPainter& painter) const;
  void paintMarks(QPainter& painter) const;

  /// If `x` is on an edge of the selection, the other edge.
  std::optional<std::int64_t> farEdge(double x) const;
  void selectUpTo(double x, bool settled);
  void point(std::optional<QPoint> at);

  Timeline& timeline_;
  Traces traces_;
  QPixmap content_;
  Drag drag_ = Drag::None;
  double pressX_ = 0;
  double anchor_ = 0;  ///< the frame at which the selection began, or that the hand holds
  std::optional<QPoint> pointer_;
};

}  // namespace ks::ui
