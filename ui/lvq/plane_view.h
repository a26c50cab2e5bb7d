#pragma once

#include "ui/common/painted_view.h"
#include "ui/lvq/plane_painter.h"

namespace ks::ui {

/// Samples and prototypes in two dimensions, with the decision regions if the data has no more.
class PlaneView : public PaintedView {
  Q_OBJECT

 public:
  PlaneView();

  void setSnapshot(std::shared_ptr<const lvq::Snapshot> snapshot);  ///< null clears it

  const PlaneScene& scene();
  QPointF toScreen(const QPointF& point) const { return content_.toScreen(point); }
  QString readout() const;  ///< about what is under the pointer

 protected:
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  struct Target {
    bool isPrototype = false;
    int index = 0;
  };

  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& /*point*/) const override { return {}; }  // `drawReadout` does better

  void arrangeLegend();
  void drawLegend(QPainter& painter);
  void drawAxes(QPainter& painter) const;
  void drawReadout(QPainter& painter) const;
  std::optional<Target> target() const;

  std::shared_ptr<const lvq::Snapshot> snapshot_;
  PlaneScene scene_;
  std::optional<PlaneScene> onScreen_;  ///< set aside while `scene_` is a figure's
  PlanePainter content_{scene_};
  std::optional<QPointF> pointer_;

  QRectF plot_;
  std::vector<QRectF> legend_;  ///< the mistakes' entry, and those of the classes that fit
  QRectF legendRest_;           ///< counts the others
};

}  // namespace ks::ui
