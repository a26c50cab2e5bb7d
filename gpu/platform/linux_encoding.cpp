#include <iconv.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <tuple>

#include "gpu/platform/encoding.h"

namespace ks::platform {

std::optional<std::string> toUtf8(std::string& bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (std::bit_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> closer(converter, iconv_close);
  std::string text;
  std::array<char, 1 << 14> block{};
  char* next = bytes.data();
  for (std::size_t left = bytes.size(); left > 0;) {
    char* end = block.data();
    std::size_t room = block.size();
    const bool stuck =
        iconv(converter, &next, &left, &end, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
    text.append(block.data(), end).append(stuck ? "\uFFFD" : "");
    if (stuck) std::tie(next, left) = std::pair(next + 1, left - 1);
  }
  return text;
}

}  // namespace ks::platform
