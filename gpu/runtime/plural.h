#pragma once

#include <string>
#include <string_view>

namespace ks {

/// "row" or "rows", as `count` needs. Without `several`, the plural ends in s.
template <class Number>
std::string nounFor(Number count, std::string_view one, std::string_view several = {}) {
  if (count == 1) return std::string(one);
  return several.empty() ? std::string(one) + "s" : std::string(several);
}

}  // namespace ks
