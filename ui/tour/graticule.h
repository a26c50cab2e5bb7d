#pragma once

#include <QString>

#include "ui/tour/city_map.h"

namespace ks::ui {

/// The meridians and parallels in a viewport, at round degrees that suit its scale. In logical pixels.
struct Graticule {
  Graticule(const Projection& projection, const Viewport& view);

  struct Label {
    QString text;
    QPointF at;  ///< just beyond the south end in view of a meridian, or the west end of a parallel
  };

  std::vector<QLineF> lines;
  std::vector<Label> labels;
};

}  // namespace ks::ui
