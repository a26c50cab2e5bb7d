#pragma once

#include <QPixmap>

#include "gpu/lab/race.h"
#include "ui/common/painted_view.h"

namespace ks::ui {

/// What every rung had done at one moment: its best tour, or how far it had come through the audio or the
/// samples.
class RaceLanes : public PaintedView {
 public:
  RaceLanes();

  void setRace(std::shared_ptr<const lab::Race> race);
  void setMoment(double ms);

  /// What is written beside that rung.
  QString standing(int index) const;

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

 private:
  struct Map {
    QRectF box;
    const std::vector<int>* order = nullptr;  ///< that `picture` shows
    QPixmap picture;
  };

  void drawLane(QPainter& painter, const QRectF& row, int index) const;
  void drawMap(QPainter& painter, int index);
  QPolygonF pathOf(const std::vector<int>& order, const QRectF& box, double margin) const;
  QPixmap pictureOf(const std::vector<int>& order, const QSizeF& size, const QColor& colour) const;

  std::shared_ptr<const lab::Race> race_;
  double ms_ = 0;
  QPolygonF cities_;  ///< with y downwards
  std::vector<Map> maps_;
};

}  // namespace ks::ui
