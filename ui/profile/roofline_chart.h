#pragma once

#include "ui/common/painted_view.h"
#include "ui/profile/roofline_axes.h"

namespace ks::ui {

class LabelPlacer;

/// The kernels of one device as points under its ceilings.
class RooflineChart : public PaintedView {
 public:
  struct Point {
    int entry = 0;
    QPointF centre;
    double radius = 0;
    QString text;
    std::optional<QRectF> label;  ///< none if the chart is too crowded
  };

  RooflineChart();

  void setScene(RooflineScene scene);

  /// The entry whose point or label is there, or −1.
  int entryAt(const QPointF& place);

  const std::vector<Point>& points();  ///< the largest first
  const RooflineAxes& axes();

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& place) const override;

 private:
  struct Line {
    Roof roof;
    QLineF line;
    QPointF label;     ///< the middle of its left edge
    double angle = 0;  ///< of the label
  };

  int hit(const QPointF& place) const;
  QFont lettering(bool strong = false) const;
  void placeRoofs(std::span<const Roof> roofs);
  void placePoints();
  void placeLabels();
  void labelSlope(Line& slope, LabelPlacer& placer) const;

  void shadeRoof(QPainter& painter) const;
  void drawRoofs(QPainter& painter) const;
  void drawPoints(QPainter& painter) const;
  void drawLabels(QPainter& painter) const;

  RooflineScene scene_;
  double scale_ = 1;
  double nameWidth_ = 0;  ///< of the flat roofs' names
  RooflineAxes axes_;
  std::vector<Line> lines_;
  std::vector<Point> points_;
};

}  // namespace ks::ui
