#pragma once

#include "ui/common/painted_view.h"
#include "ui/warps/warp_scene.h"

namespace ks::ui {

/// Which lanes are active, instruction by instruction, with marks for accesses, branches and barriers.
class MaskRibbon : public PaintedView {
  Q_OBJECT

 public:
  MaskRibbon();

  void setScene(const WarpScene& scene);

  QPointF pointOf(int step);  ///< in the trace

 Q_SIGNALS:
  void momentChosen(const ks::warps::Moment& moment);

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  /// A step, or as many as share a pixel.
  struct Column {
    int middle = 0;  ///< whose mask is shown
    int event = -1;  ///< the step among them that matters most
  };

  double xOf(double step) const;
  int stepAt(const QPointF& point) const;
  double weightOf(int step) const;
  void drawMask(QPainter& painter) const;
  void drawMarks(QPainter& painter) const;
  void drawLines(QPainter& painter) const;

  WarpScene scene_;
  QRectF band_;
  double markHeight_ = 0;
  std::vector<Column> columns_;
};

}  // namespace ks::ui
