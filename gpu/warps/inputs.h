#pragma once

// The data that an exercise's kernels are started on.

#include "gpu/warps/launch_plan.h"

namespace ks::warps {

/// Gives a planned launch its buffers. Throws Refusal, with a line of the exercise's file.
void addBuffers(Launch& launch, const Exercise& exercise, Scale scale, const Case& given = {},
                std::uint64_t seed = 0);

/// Copies the inputs that the exercise also puts into `__constant__` arrays.
void addConstants(Launch& launch, const Exercise& exercise);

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
