#pragma once

#include "gpu/warps/simt/warp.h"

namespace ks::warps {

/// Runs a launch's blocks one at a time, and the warps of each in turn from one barrier to the next.
class Block {
 public:
  explicit Block(Machine& machine);

  /// Throws Halted, ReadsNeeded, Refusal or Cancelled.
  void run(int block);

 private:
  static Mask missingFrom(int pc, Warp& warp);  ///< its lanes that are not at that barrier
  Mask absentFrom(int pc);                      ///< a bit for each warp that has any
  bool checkArrivals();
  void reduce();

  Machine& machine_;
  std::deque<Warp> warps_;
  std::vector<Warp*> waiting_;
  std::vector<Warp*> runnable_;
};

}  // namespace ks::warps
