#include "gpu/warps/instructions/registers.h"

namespace ks::warps {
namespace {

template <class Word>
void blendWords(std::byte* place, const void* values, Mask lanes) {
  Lanes<Word> kept;
  Lanes<Word> given;
  std::memcpy(kept.data(), place, sizeof(kept));
  std::memcpy(given.data(), values, sizeof(given));
  for (int lane = 0; lane < kLanes; ++lane) {
    const auto chosen = static_cast<Word>(-static_cast<std::int32_t>(hasLane(lanes, lane)));
    kept[lane] = (given[lane] & chosen) | (kept[lane] & ~chosen);
  }
  std::memcpy(place, kept.data(), sizeof(kept));
}

}  // namespace

void Registers::blend(Register place, const void* values, bool wide, Mask lanes) const {
  (wide ? blendWords<std::uint64_t> : blendWords<std::uint32_t>)(at(place), values, lanes);
}

void Registers::fill(Register place, bool wide, std::uint64_t bits) const {
  const Registers file = *this;  // a copy, which the stores cannot change
  if (wide) {
    for (int lane = 0; lane < kLanes; ++lane) file.set(place, lane, bits);
  } else {
    for (int lane = 0; lane < kLanes; ++lane) file.set(place, lane, static_cast<std::uint32_t>(bits));
  }
}

}  // namespace ks::warps
