#pragma once

#include <QRectF>

#include "ui/warps/warp_scene.h"

class QPainter;

namespace ks::ui {

/// The picture of one step, as shapes: a row of lanes, and under it what they point at.
struct LaneDiagram {
  static constexpr double kGutter = 64;  ///< at the left, for the names of the rows

  struct Box {
    QRectF rect;
    QColor fill;  ///< either colour may be invalid, for none
    QColor outline;
    warps::Mask lanes = 0;  ///< that it belongs to
    bool dashed = false;
    QString tip;
  };

  struct Label {
    QRectF rect;
    QString text;
    QColor colour;
    int pixels = 10;
    Qt::Alignment alignment = Qt::AlignHCenter;
    bool code = false;
  };

  struct Link {
    int lane = 0;
    QPointF from;
    QPointF to;
    QColor colour;
  };

  /// An entry of the legend. Without a colour, it shows those of the lanes.
  struct Key {
    QString text;
    QColor fill;
  };

  LaneDiagram() = default;
  LaneDiagram(const WarpScene& scene, const QRectF& room);

  /// `pointed` stand out, unless there are none.
  void paint(QPainter& painter, warps::Mask pointed) const;
  const Box* boxAt(const QPointF& point) const;

  double pitch() const { return area.width() / warps::kLanes; }
  double middleOf(int lane) const { return area.left() + (lane + 0.5) * pitch(); }
  double middleOf(warps::Mask lanes) const;

  /// A row of 32 lanes with its top there; returns its bottom.
  double addLanes(const WarpScene& scene, double top, const QString& name);
  void addLink(int lane, const QPointF& to);
  void nameRow(double top, double height, const QString& name);
  QColor colourOf(int lane) const;  ///< its own, or that of a fault

  /// The top of something `height` high that the links lead to, which is as low as looks well.
  double topFor(double height) const;

  QRectF area;  ///< under the lanes, and beside the gutter
  warps::Mask faulty = 0;
  std::vector<Box> boxes;
  std::vector<Label> labels;
  std::vector<Link> links;
  std::vector<Key> keys;
};

/// Of what is fetched, or could be served, but is not used.
QColor unusedColour();

// Each draws under the lanes.
void addSectors(LaneDiagram& diagram, const WarpScene& scene);  ///< or any memory as a line of addresses
void addBanks(LaneDiagram& diagram, const WarpScene& scene);
void addLocalMemory(LaneDiagram& diagram, const WarpScene& scene);
void addFlow(LaneDiagram& diagram, const WarpScene& scene);  ///< for a step that touches no memory

}  // namespace ks::ui
