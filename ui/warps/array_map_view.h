#pragma once

#include <QImage>
#include <algorithm>

#include "ui/common/painted_view.h"
#include "ui/warps/warp_scene.h"

namespace ks::ui {

/// Who read an array first, or wrote it last, cell by cell, with the scene's access marked.
class ArrayMapView : public PaintedView {
  Q_OBJECT

 public:
  enum class Colours { Warp, Block, Lane, Count };

  struct Choice {
    int array = -1;  ///< in Report::arrays
    bool writes = false;
    Colours colours = Colours::Warp;

    bool operator==(const Choice&) const = default;
  };

  ArrayMapView();

  void setScene(const WarpScene& scene, const Choice& choice);

  QPointF pointOf(int cell);

 Q_SIGNALS:
  void momentChosen(const ks::warps::Moment& moment);

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  void mousePressEvent(QMouseEvent* event) override;

 private:
  const warps::Array& array() const { return scene_.result->report.arrays[choice_.array]; }
  std::int64_t countAt(int cell) const;
  const warps::Moment& momentAt(int cell) const;
  QColor colourAt(int cell) const;
  QRectF rectOf(int cell) const;
  double seam() const { return std::min(cell_.width(), cell_.height()) >= 6 ? 1 : 0; }
  int cellAt(const QPointF& point) const;  ///< -1 for none
  QString heading() const;
  QString caption(double width) const;
  void layOutCells(const QRectF& room, int firstUsed, int lastUsed);
  void drawCells(QPainter& painter) const;
  void drawAccess(QPainter& painter) const;

  WarpScene scene_;
  Choice choice_;
  const warps::ArrayMap* map_ = nullptr;  ///< in the scene's trace
  std::int64_t least_ = 0;                ///< uses of a cell that has any
  std::int64_t most_ = 0;
  int first_ = 0;  ///< the cells in sight
  int end_ = 0;
  int columns_ = 1;
  QRectF grid_;
  QSizeF cell_;
  QImage image_;  ///< a pixel for each cell, if they are too many to draw one by one
};

}  // namespace ks::ui
