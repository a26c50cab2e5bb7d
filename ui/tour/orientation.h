#pragma once

#include <QPointF>

namespace ks::ui {

/// How a map lies on the screen: mirrored from left to right, and then turned clockwise.
struct Orientation {
  int quarterTurns = 0;  ///< from 0 to 3
  bool mirrored = false;

  QPointF apply(QPointF point) const {
    if (mirrored) point.setX(-point.x());
    for (int turn = 0; turn < quarterTurns; ++turn) point = {-point.y(), point.x()};
    return point;
  }

  QPointF undo(QPointF point) const {
    return (mirrored ? *this : Orientation{(4 - quarterTurns) % 4}).apply(point);
  }

  // These act on the picture as it is seen.
  Orientation turned() const { return {(quarterTurns + 1) % 4, mirrored}; }
  Orientation flipped() const { return {(4 - quarterTurns) % 4, !mirrored}; }

  bool operator==(const Orientation&) const = default;
};

}  // namespace ks::ui
