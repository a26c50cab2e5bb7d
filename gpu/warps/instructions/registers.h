#pragma once

// A warp's registers. One holds a value for each lane, side by side, so that an instruction is a vector loop.
// Values of up to 32 bits take 32, and whoever reads fewer drops the rest. A predicate is one Mask.

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "gpu/warps/launch.h"

namespace ks::warps {

/// A byte in a function's register file. Immediates and special registers have places there too.
using Register = std::uint32_t;

template <class Value>
using Lanes = std::array<Value, kLanes>;

template <class Body>
void forLanes(Mask lanes, const Body& body) {
  for (; lanes != 0; lanes &= lanes - 1) body(std::countr_zero(lanes));
}

template <class Value>
Value valueAt(const std::byte* place) {
  Value value;
  std::memcpy(&value, place, sizeof(value));
  return value;
}

class Registers;

/// The operands are the result and then the sources.
using LaneLoop = void (*)(const Register* operands, Registers registers, Mask lanes);

/// Each is the bitwise or over a warp's lanes, so that finding them takes no comparison.
struct AddressScan {
  std::uint64_t offsets = 0;
  std::uint64_t room = 0;    ///< from each offset up to the last that is allowed
  std::uint64_t apart = 0;   ///< 0 if all lanes have the first's offset
  std::uint64_t uneven = 0;  ///< 0 if they lie side by side
};

/// For the best instruction set that the processor has.
struct VectorLoops {
  void (*blendWords)(std::byte* place, const void* values, Mask lanes);
  void (*blendWide)(std::byte* place, const void* values, Mask lanes);
  LaneLoop fuseFloats;
  LaneLoop fuseDoubles;

  /// Also gives each lane its offset from `base`; an idle lane gets the first active one's.
  AddressScan (*scan)(const std::byte* addresses, Mask lanes, std::uint64_t base, std::uint64_t last,
                      std::uint64_t bytes, std::int64_t* offsets);

  /// The lanes whose value no earlier lane has.
  Mask (*firstOfEach)(const Lanes<std::int32_t>& values);
};

const VectorLoops& vectorLoops();

class Registers {
 public:
  explicit Registers(std::byte* file) : file_(file) {}

  std::byte* at(Register place) const { return file_ + place; }

  /// `Value` has 32 or 64 bits.
  template <class Value>
  Value get(Register place, int lane) const {
    return valueAt<Value>(at(place) + lane * sizeof(Value));
  }
  template <class Value>
  void set(Register place, int lane, Value value) const {
    std::memcpy(at(place) + lane * sizeof(Value), &value, sizeof(Value));
  }

  std::uint64_t bits(Register place, bool wide, int lane) const {
    return wide ? get<std::uint64_t>(place, lane) : get<std::uint32_t>(place, lane);
  }
  void setBits(Register place, bool wide, int lane, std::uint64_t bits) const {
    wide ? set(place, lane, bits) : set(place, lane, static_cast<std::uint32_t>(bits));
  }

  template <class Value>
  void write(Register place, const Lanes<Value>& values, Mask lanes) const {
    if (lanes == kAllLanes) {
      std::memcpy(at(place), values.data(), sizeof(values));
    } else {
      (sizeof(Value) == 8 ? vectorLoops().blendWide : vectorLoops().blendWords)(at(place), values.data(),
                                                                                lanes);
    }
  }

  /// Writes the same to all lanes.
  void fill(Register place, bool wide, std::uint64_t bits) const {
    const Registers file = *this;  // a copy, which the stores cannot change
    for (int lane = 0; lane < kLanes; ++lane) file.setBits(place, wide, lane, bits);
  }

  Mask predicate(Register place) const { return get<Mask>(place, 0); }
  void setPredicate(Register place, Mask truths, Mask lanes) const {
    set<Mask>(place, 0, (predicate(place) & ~lanes) | (truths & lanes));
  }

 private:
  std::byte* file_;
};

}  // namespace ks::warps
