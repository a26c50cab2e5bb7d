#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace ks::warps {

inline constexpr int kLanes = 32;
inline constexpr int kSectorBytes = 32;
inline constexpr int kBanks = 32;
inline constexpr int kBankBytes = 4;

/// A bit for each lane of a warp.
using Mask = std::uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

/// A table, since a loop over it becomes vector code on any processor, and one of shifts does not.
inline constexpr std::array<Mask, kLanes> kLaneBits = [] {
  std::array<Mask, kLanes> bits{};
  for (int lane = 0; lane < kLanes; ++lane) bits[lane] = Mask{1} << lane;
  return bits;
}();

inline bool hasLane(Mask lanes, int lane) {
  return (lanes & kLaneBits[lane]) != 0;
}

// The model refuses a launch past these.
inline constexpr int kMaxBlockThreads = 1024;
inline constexpr std::int64_t kMaxThreads = 1 << 24;
inline constexpr int kMaxElements = 1 << 22;  ///< of one buffer
inline constexpr int kMaxSharedBytes = 48 << 10;

struct Dim3 {
  int x = 1;
  int y = 1;
  int z = 1;

  std::int64_t count() const { return std::int64_t{x} * y * z; }
  Dim3 placeOf(int index) const { return {index % x, index / x % y, index / x / y}; }  ///< x runs fastest

  bool operator==(const Dim3&) const = default;
};

/// An array in global memory, aligned to 256 bytes.
struct Buffer {
  enum class Type { Float, Int };

  std::string name;
  Type type = Type::Float;
  std::vector<std::uint32_t> words;
  int columns = 0;  ///< if it is a matrix

  double operator[](std::size_t index) const {
    if (type == Type::Int) return static_cast<std::int32_t>(words[index]);
    return std::bit_cast<float>(words[index]);
  }
};

struct Size {
  std::string name;
  int value = 0;
};

/// All that a kernel is started with. Its parameters are the buffers, and then the sizes.
struct Launch {
  Dim3 grid;
  Dim3 block;
  int sharedBytes = 0;  ///< of dynamic shared memory
  std::vector<Buffer> buffers;
  std::vector<Size> sizes;

  /// What the host copies to the kernel's `__constant__` arrays of these names, where it has them.
  std::vector<Buffer> constants;

  bool typed = false;  ///< the kernel's pointers must be to the buffers' own types

  int warpsInBlock() const { return static_cast<int>((block.count() + kLanes - 1) / kLanes); }
};

}  // namespace ks::warps
