#pragma once

#include <vector>

namespace ks::warps {

/// A basic block, or the latch through which all the back edges of a loop go to its header.
struct Placed {
  int block = 0;
  bool latch = false;

  bool operator==(const Placed&) const = default;
};

/// Lays out the blocks that block 0 can reach, so that only latches jump backwards and each loop lies in one
/// piece. A warp that always runs its earliest lanes then reconverges as soon as it can, whatever order the
/// compiler chose. Where there is a choice, an earlier successor comes first.
std::vector<Placed> orderBlocks(const std::vector<std::vector<int>>& successors);

}  // namespace ks::warps
