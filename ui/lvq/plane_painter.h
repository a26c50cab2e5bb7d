#pragma once

#include <QHash>

#include "ui/lvq/plane_scene.h"

namespace ks::ui {

/// Draws a scene's regions, samples, trails and prototypes.
class PlanePainter {
 public:
  explicit PlanePainter(const PlaneScene& scene) : scene_(scene) {}  ///< which must outlive it

  void fit(const QRectF& plot);  ///< after any change of the scene or the room
  void restyle() { sprites_.clear(); }
  void draw(QPainter& painter);

  QPointF toScreen(const QPointF& point) const;  ///< what lies outside the bounds is held at their edge
  double prototypeRadius() const { return prototypeRadius_; }

 private:
  enum class Mark { Sample, Mistake, Prototype };

  void drawRegions(QPainter& painter) const;
  void drawTrails(QPainter& painter) const;
  void drawPrototypes(QPainter& painter);
  void traceMark(QPainter& painter, const QPointF& centre, Mark mark, int label) const;
  void drawMark(QPainter& painter, const QPointF& centre, Mark mark, int label);

  const PlaneScene& scene_;
  QRectF plot_;
  double radius_ = 0;  ///< of a sample
  double prototypeRadius_ = 0;
  QHash<int, QImage> sprites_;
};

}  // namespace ks::ui
