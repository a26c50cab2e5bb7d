#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "gpu/tour/problem.h"

namespace ks::app {

/// The lines of a NODE_COORD_SECTION or a DISPLAY_DATA_SECTION.
class TsplibNodes {
 public:
  tour::Problem problem;
  std::vector<double> numbers;  ///< the first on each line
  std::int64_t firstLine = 0;
  int coordinates = 0;

  /// Returns false if the number is taken.
  bool addNumber(double number) {
    if (find(number)) return false;
    if (unordered_.empty() && (numbers.empty() || number > numbers.back())) {
      ++rising_;
    } else {
      unordered_[number] = static_cast<int>(numbers.size());
    }
    numbers.push_back(number);
    return true;
  }

  std::optional<int> find(double number) const {
    const auto end = numbers.begin() + rising_;
    const auto at = rising_ > 0 && number > end[-1] ? end : std::lower_bound(numbers.begin(), end, number);
    if (at != end && *at == number) return static_cast<int>(at - numbers.begin());
    const auto other = unordered_.find(number);
    return other != unordered_.end() ? std::optional(other->second) : std::nullopt;
  }

  bool countFromOne() const {
    return unordered_.empty() && numbers.front() == 1 && numbers.back() == rising_;
  }

 private:
  int rising_ = 0;  ///< so many `numbers` at the front are sorted, and large files need no map for them
  std::unordered_map<double, int> unordered_;
};

}  // namespace ks::app
