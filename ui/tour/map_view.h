#pragma once

#include <QWidget>

#include "ui/common/throttle.h"
#include "ui/tour/map_painter.h"
#include "ui/tour/scene.h"

namespace ks::ui {

/// A scene on a map that can be panned and zoomed. Several chains get a tile each, and all move together.
class MapView : public QWidget {
  Q_OBJECT

 public:
  MapView();

  /// For an `edited` form of the problem shown, the view stays where it is. The scene is cleared.
  void setProblem(std::shared_ptr<const tour::Problem> problem, bool edited);
  void setScene(Scene scene);
  void setOutline(std::shared_ptr<const Outline> outline);
  void setReference(std::vector<int> order);  ///< under the scene; may be empty

  /// The user's own tour, as far as it goes, over the scene. `alone` fades the scene.
  void setSketch(std::vector<int> order, bool alone);

  const Scene& scene() const { return scene_; }
  const tour::Snapshot* tour() const { return scene_.snapshot.get(); }
  const CityMap* map() const { return map_.get(); }  ///< null until there is a problem
  const std::vector<QRectF>& labelBoxes() const { return painter_.labelBoxes(); }
  int tiles() const;

  /// How many pictures have been drawn, not counting repaints of the same one.
  std::int64_t framesDrawn() const { return framesDrawn_; }

  /// Keeps what is under `anchor` in place.
  void zoomBy(double factor, QPointF anchor);
  void zoomIn();
  void zoomOut();
  void fit();
  void panBy(QPointF pixels);

  /// The same place stays in the middle. A new problem starts upright.
  void setOrientation(Orientation orientation);
  Orientation orientation() const { return map_ ? map_->orientation() : Orientation(); }

  /// What is in view, whatever the widget's size.
  struct Framing {
    double zoom = 1;           ///< 1 shows all the cities
    QPointF centre{0.5, 0.5};  ///< as shares of the cities' bounds, from the top left
  };
  Framing framing() const;
  void setFraming(Framing framing);

  QPointF positionOf(int city) const {
    return viewport().toScreen(map_->points()[city]);
  }  ///< in the first tile

 protected:
  Viewport viewport() const;
  QRect tileRect(int tile) const;
  QPoint tileOriginAt(QPointF position) const;
  const std::vector<int>& sketch() const { return sketch_; }

  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QSize grid() const;
  void redraw();
  void forgetLines();
  bool inAHurry() const;
  void moveTo(QPointF centre);
  void drawTile(const MapPainter& artist, QImage& frame, Polyline& line, int tile, bool hurried) const;
  void paintFigure(QPainter& painter) const;
  void paintTileCaption(QPainter& painter, int tile) const;

  std::shared_ptr<const CityMap> map_;
  MapPainter painter_;
  Scene scene_;
  std::vector<int> sketch_;
  bool sketchAlone_ = false;

  QRectF fitted_{0, 0, 1, 1};  ///< what fills a tile at a zoom of 1
  double zoom_ = 1;
  QPointF centre_;

  std::vector<QImage> frames_;
  std::array<Polyline, kChainsShown> lines_;  ///< by tile; empty until the scene has been drawn
  bool stale_ = true;
  bool hurried_ = false;
  std::int64_t framesDrawn_ = 0;
  double frameMs_ = 0;  ///< what a new scene costs to draw
  Throttle pace_;
  QTimer settling_;  ///< runs while a large map is being moved
};

}  // namespace ks::ui
