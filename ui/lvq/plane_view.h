#pragma once

#include <QHash>

#include "ui/lvq/painted_view.h"
#include "ui/lvq/plane_scene.h"

namespace ks::ui {

/// Samples and prototypes in two dimensions, with the decision regions if the data has no more.
class PlaneView : public PaintedView {
  Q_OBJECT

 public:
  PlaneView();

  void setSnapshot(std::shared_ptr<const lvq::Snapshot> snapshot);  ///< null clears it

  const PlaneScene& scene();
  QPointF toScreen(const QPointF& point) const;  ///< what lies outside the bounds is held at their edge
  QString readout() const;                       ///< about what is under the pointer

 protected:
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  enum class Mark { Sample, Mistake, Prototype };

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
  void drawRegions(QPainter& painter) const;
  void drawTrails(QPainter& painter) const;
  void drawPrototypes(QPainter& painter);
  void drawMark(QPainter& painter, const QPointF& centre, Mark mark, int label);
  void drawReadout(QPainter& painter) const;
  std::optional<Target> target() const;

  std::shared_ptr<const lvq::Snapshot> snapshot_;
  PlaneScene scene_;
  std::optional<QPointF> pointer_;

  QRectF plot_;
  std::vector<QRectF> legend_;  ///< the mistakes' entry, and those of the classes that fit
  QRectF legendRest_;           ///< counts the others
  double radius_ = 0;           ///< of a sample
  double prototypeRadius_ = 0;
  QHash<int, QImage> sprites_;
};

}  // namespace ks::ui
