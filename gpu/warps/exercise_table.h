#pragma once

#include <span>
#include <string_view>

#include "gpu/warps/exercise.h"

namespace ks::warps {

/// An `int` parameter of an exercise's kernel. It is at least 1.
struct SizeRule {
  std::string_view name;
  int usual = 0;
  int most = kMaxElements;
};

using Sizes = std::span<const Size>;

struct Exercise {
  Task task;
  std::vector<SizeRule> sizes;
  std::string_view grid;  ///< where the source gives none: a thread for each output
  std::string_view block;

  /// The inputs, and last the output. Throws Error if the sizes are too great together.
  std::vector<Buffer> (*buffers)(Sizes sizes) = nullptr;

  /// Null if any output will do.
  Comparison (*compare)(const Launch& launch, const Buffer& output) = nullptr;

  /// The input that is also copied to a `__constant__` array, and that array's name.
  std::string_view constantInput = {};
  std::string_view constantName = {};

  /// What more there is to learn about a kernel that has run to its end.
  void (*probe)(Result& result, std::string_view ptx, const std::stop_token& stop) = nullptr;
};

/// The first is `free`.
std::span<const Exercise> exercises();

/// Sets Result::response, from a second run on an impulse.
void measureResponse(Result& result, std::string_view ptx, const std::stop_token& stop);

template <class Value>
Buffer bufferOf(std::string_view name, std::size_t count, int columns, Value valueAt) {
  constexpr bool kInt = std::is_same_v<decltype(valueAt(0)), int>;
  Buffer buffer{std::string(name), kInt ? Buffer::Type::Int : Buffer::Type::Float, {}, columns};
  buffer.words.reserve(count);
  for (int i = 0; i < static_cast<int>(count); ++i) {
    using Element = std::conditional_t<kInt, int, float>;
    buffer.words.push_back(std::bit_cast<std::uint32_t>(static_cast<Element>(valueAt(i))));
  }
  return buffer;
}

}  // namespace ks::warps
