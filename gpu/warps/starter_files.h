#pragma once

#include <span>
#include <string_view>

namespace ks::warps {

struct StarterFile {
  std::string_view name;
  std::string_view source;
  std::string_view ptx;
  std::string_view compiler;
};

/// Those of the folder `starters`. The build writes this function.
std::span<const StarterFile> starterFiles();

}  // namespace ks::warps
