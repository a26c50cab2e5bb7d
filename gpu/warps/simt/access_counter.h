#pragma once

#include "gpu/warps/simt/memory.h"

namespace ks::warps {

/// Adds what each request costs to the counts of its instruction.
class AccessCounter {
 public:
  AccessCounter(const Program& program, const Memory& memory)
      : memory_(memory), lastOf_(program.code.size(), -1) {}

  /// `lanes` are those with a right address. Returns the cost in the space of the first.
  Cost observe(const Request& request, int pc, Mask lanes, Counts& counts);

 private:
  /// An instruction mostly repeats its pattern of addresses, somewhere else.
  struct Pattern {
    Space space = Space::Local;
    Mask lanes = 0;
    Offsets offsets{};
    Cost cost;
  };

  Cost costInOne(const Request& request, int pc, Mask lanes);

  const Memory& memory_;
  std::vector<int> lastOf_;  ///< by instruction, in `patterns_`
  std::vector<Pattern> patterns_;
};

}  // namespace ks::warps
