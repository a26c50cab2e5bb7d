#pragma once

#include <span>
#include <string_view>

namespace ks::warps {

struct EmbeddedFile {
  std::string_view name;
  std::string_view source;
  std::string_view ptx;
  std::string_view compiler;
};

// Those of the folders `starters` and `exercises`. The build writes these functions.
std::span<const EmbeddedFile> starterFiles();
std::span<const EmbeddedFile> exerciseFiles();

}  // namespace ks::warps
