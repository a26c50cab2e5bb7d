#pragma once

#include <cstdint>
#include <span>

// The loops that a CPU is calibrated with, in the widest instructions that it has.

namespace ks::lab {

/// Enough independent chains of multiply-adds to keep every arithmetic unit of a core busy.
struct MultiplyAdds {
  double operationsPerRound;
  bool (*run)(int rounds);  ///< returns whether the result was right
};

MultiplyAdds vectorFloats();
MultiplyAdds vectorDoubles();
MultiplyAdds scalarFloats();

/// Reads all of `words`, a multiple of 256, `rounds` times over. The sum wraps round.
std::uint32_t sumWords(std::span<const std::uint32_t> words, int rounds);

}  // namespace ks::lab
