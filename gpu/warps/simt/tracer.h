#pragma once

#include "gpu/warps/simt/memory.h"

namespace ks::warps {

/// Keeps a window of one warp's steps, and who touched what.
class Tracer {
 public:
  Tracer(const Program& program, const Memory& memory, const Moment& moment);

  bool follows(int block, int warp) const { return block == trace_.block && warp == trace_.warp; }

  /// For any warp, after the data has moved. `warp` is the moment of lane 0.
  void observe(const Request& request, Mask lanes, Mask faulty, const Cost& cost, Registers registers,
               const Moment& warp);

  // For the followed warp. A step comes after its access or its shuffle.
  void observeShuffle(const Lanes<int>& sources);
  /// Of a barrier, `taken` is the absent warps.
  void step(const Instruction& instruction, Mask active, Mask taken, Mask alive);

  Trace take();

 private:
  bool inWindow() const;
  void size(ArrayMap& map) const;
  void mark(const Request& request, int array, Mask lanes, const Moment& warp);

  const Memory& memory_;
  Trace trace_;
  std::vector<int> mapOf_;  ///< by array, in Trace::maps
};

}  // namespace ks::warps
