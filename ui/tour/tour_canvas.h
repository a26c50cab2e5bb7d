#pragma once

#include <QWidget>
#include <memory>

#include "gpu/tour/problem.h"
#include "gpu/tour/snapshot.h"

namespace ks::ui {

/// The cities and a tour. Drag or the arrow keys pan; the wheel, + and - zoom; a double click or 0 fits.
class TourCanvas : public QWidget {
  Q_OBJECT

 public:
  TourCanvas();

  void setProblem(const tour::Problem& problem);
  void setTour(std::shared_ptr<const tour::Snapshot> tour);  ///< of that problem, or null
  const tour::Snapshot* tour() const { return tour_.get(); }

  /// Keeps what is under `anchor` in place.
  void zoomBy(double factor, QPointF anchor);
  void zoomIn();
  void zoomOut();
  void fit();

  QPointF positionOf(int city) const { return transform().map(points_[city]); }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QTransform transform() const;
  void panBy(QPointF pixels);
  void paintEdges(QPainter& painter) const;
  void drawCityLayer();

  /// The cities change only with the view, and the tour on every frame.
  struct CityLayer {
    QImage image;
    QTransform view;
    QColor ink;
    bool crowded = false;  ///< there are so many that they would hide the tour
    double pitch = 0;      ///< their typical distance on screen, which sets the weight of lines and dots
  };

  CityLayer cities_;
  std::vector<QPointF> points_;  ///< centred on 0, with the longer side 1 and y downwards
  QSizeF extent_{1, 1};
  std::shared_ptr<const tour::Snapshot> tour_;
  double zoom_ = 1;
  QPointF centre_;
  QPointF dragFrom_;
};

}  // namespace ks::ui
