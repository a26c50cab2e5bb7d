#include "gpu/runtime/checks.h"

#include <fmt/format.h>

#include <utility>

namespace ks {

std::string Limits::faultOf(double value, bool whole) const {
  constexpr double kFar = 2e9;  // a limit beyond this is only that of the number's type
  const char* kind = whole ? "a whole number" : "a finite number";
  if (least < -kFar) return fmt::format("{} is not {} of a usable size", value, kind);
  return most > kFar ? fmt::format("{} is not {} from {}, of a usable size", value, kind, least)
                     : fmt::format("{} is not {} from {} to {}", value, kind, least, most);
}

Flaw::Flaw(std::string_view place, std::string_view cause)
    : Error(fmt::format("{}: {}", place, cause)), placeLength_(place.size()) {}

Flaw Flaw::inside(std::string_view part) const {
  return {fmt::format("{}{}{}", part, place().empty() ? "" : ".", place()), cause()};
}

void checkCount(std::string_view place, std::size_t count, std::int64_t wanted) {
  if (std::cmp_not_equal(count, wanted))
    throw Flaw(place, fmt::format("it must have {} entries, not {}", wanted, count));
}

void checkPermutation(std::string_view place, std::span<const int> order, int count) {
  checkCount(place, order.size(), count);
  std::vector<bool> seen(count);
  for (const int number : order) {
    if (number < 0 || number >= count || seen[number]) {
      throw Flaw(place, fmt::format("it must have each number from 0 to {} once, and {} is amiss", count - 1,
                                    number));
    }
    seen[number] = true;
  }
}

}  // namespace ks
