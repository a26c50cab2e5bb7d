#pragma once

// The functions that PTX calls by name, and the model answers itself.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace ks::warps {

/// Takes and gives the bits of its values, each in the low end of 64.
struct MathFunction {
  std::string_view name;  ///< as libdevice has it, such as "__nv_expf"
  int arguments = 1;      ///< at most three
  std::uint64_t (*call)(std::span<const std::uint64_t> arguments) = nullptr;
};

/// Null if there is none.
const MathFunction* findMathFunction(std::string_view name);

/// What `printf` writes for one thread. `next(bytes)` gives the next argument, of 4 or 8 bytes, and `textAt`
/// the string at an address.
std::string formatted(std::string_view format, const std::function<std::uint64_t(int bytes)>& next,
                      const std::function<std::string(std::uint64_t address)>& textAt);

}  // namespace ks::warps
