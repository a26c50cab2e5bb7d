#pragma once

// What may be shown with cities.

#include <string>
#include <vector>

#include "gpu/tour/problem.h"

namespace ks::app {

/// A tour from a file, to compare with.
struct KnownTour {
  std::string name;        ///< the file's
  std::vector<int> order;  ///< every city of the problem once, by its position from 0
  double length = 0;       ///< under the problem's rule and route
};

/// Lines to draw behind a geographic problem. x is longitude and y latitude, in degrees.
using Outline = std::vector<std::vector<tour::MapPoint>>;

}  // namespace ks::app
