#pragma once

#include <vector>

namespace ks::tour {

/// The shortest tour of a run so far.
struct Snapshot {
  std::vector<int> order;  ///< positions in the file, from 0
  double length = 0;       ///< recomputed from `order` under the problem's own rule
};

/// One step of a run, for the curves. Lengths and temperature are in the problem's units.
struct CurvePoint {
  double seconds = 0;
  double bestLength = 0;  ///< by the search's single-precision measure, like `meanLength`
  double meanLength = 0;  ///< over the chains as they are now
  double temperature = 0;
  double acceptance = 0;  ///< the share of this step's proposals that were accepted
  double proposals = 0;   ///< since the run began
};

}  // namespace ks::tour
