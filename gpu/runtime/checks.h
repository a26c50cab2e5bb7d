// For values from outside the process: a stored file, or the other end of a link. A place has the keys of the
// stored formats, such as "cities.x".
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string_view>

#include "gpu/runtime/error.h"

namespace ks {

/// What a number may be. NaN passes only kAnyNumber.
struct Limits {
  double least = std::numeric_limits<double>::lowest();
  double most = std::numeric_limits<double>::max();

  bool hold(double value) const { return value >= least && value <= most; }

  /// A clause on a number that is not within them.
  std::string faultOf(double value, bool whole) const;
};

inline constexpr Limits kAnyNumber{-std::numeric_limits<double>::infinity(),
                                   std::numeric_limits<double>::infinity()};
inline constexpr Limits kNotNegative{0};
inline constexpr Limits kPositive{1};
inline constexpr Limits kShare{0, 1};

inline Limits below(std::int64_t count) {
  return {0, static_cast<double>(count - 1)};
}

/// Its message is the place, a colon and the cause. All that follows throws it.
class Flaw : public Error {
 public:
  Flaw(std::string_view place, std::string_view cause);

  std::string_view place() const { return {what(), placeLength_}; }
  std::string_view cause() const { return what() + placeLength_ + 2; }

  /// As seen from the value of which the flawed one is that part.
  Flaw inside(std::string_view part) const;

 private:
  std::size_t placeLength_;
};

inline void checkThat(bool sound, std::string_view place, std::string_view cause) {
  if (!sound) throw Flaw(place, cause);
}

template <class Check>
void checkPart(std::string_view part, const Check& check) {
  try {
    check();
  } catch (const Flaw& flaw) {
    throw flaw.inside(part);
  }
}

/// An enumeration counts as its number.
template <class Value>
void checkWithin(std::string_view place, Value value, Limits limits) {
  const auto number = static_cast<double>(value);
  if (!limits.hold(number)) throw Flaw(place, limits.faultOf(number, !std::is_floating_point_v<Value>));
}

template <class Values, class Field = std::identity>
void checkEach(std::string_view place, const Values& values, Limits limits, Field field = {}) {
  for (const auto& each : values) checkWithin(place, std::invoke(field, each), limits);
}

template <class Enumeration>
void checkUpTo(std::string_view place, Enumeration value, Enumeration last) {
  checkWithin(place, value, {0, static_cast<double>(last)});
}

void checkCount(std::string_view place, std::size_t count, std::int64_t wanted);

/// It must have each number below `count` once.
void checkPermutation(std::string_view place, std::span<const int> order, int count);

}  // namespace ks
