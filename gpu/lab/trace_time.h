#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

// A trace counts whole nanoseconds, so that events which abut or nest still do after hours.

namespace ks::lab {

using Nanos = std::int64_t;

inline constexpr int kDurationBits = 48;
inline constexpr Nanos kLongestEvent = (Nanos{1} << kDurationBits) - 1;  ///< 78 hours

/// What is negative or not a number becomes 0.
inline Nanos toNanos(double ms) {
  constexpr double kLatestMs = 1e12;
  return ms > 0 ? (static_cast<Nanos>(std::min(ms, kLatestMs) * 2e6) + 1) / 2 : 0;
}

inline double toMs(Nanos time) {
  return static_cast<double>(time) / 1e6;
}

/// From `from` up to, but without, `to`.
struct Period {
  Nanos from = 0;
  Nanos to = 0;

  Nanos length() const { return std::max<Nanos>(to - from, 0); }
  bool empty() const { return to <= from; }
  Period within(const Period& other) const { return {std::max(from, other.from), std::min(to, other.to)}; }
  bool operator==(const Period&) const = default;
};

/// Some calls of one kernel.
struct CallTimes {
  std::int64_t calls = 0;
  Nanos total = 0;
  Nanos least = std::numeric_limits<Nanos>::max();
  Nanos most = 0;

  void add(Nanos duration) { add({1, duration, duration, duration}); }
  void add(const CallTimes& other) {
    calls += other.calls;
    total += other.total;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
  }
};

// Durations are counted in classes of equal width on a log scale, each 1.1% wide.
inline constexpr int kClassesPerOctave = 64;
inline constexpr int kDurationClasses = (kDurationBits + 1) * kClassesPerOctave;

inline int durationClass(Nanos duration) {
  constexpr int kBits = 11;  // of the mantissa, which are looked up in place of a logarithm
  static const auto kWithinOctave = [] {
    std::array<std::uint8_t, 1 << kBits> classes{};
    for (int step = 0; step < 1 << kBits; ++step)
      classes[step] = static_cast<std::uint8_t>(kClassesPerOctave * std::log2(1 + std::ldexp(step, -kBits)));
    return classes;
  }();
  const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(duration));
  const int octave = static_cast<int>(bits >> 52) - 1023;
  return octave * kClassesPerOctave + kWithinOctave[(bits >> (52 - kBits)) % kWithinOctave.size()];
}

inline double classStartMs(double durationClass) {
  return std::exp2(durationClass / kClassesPerOctave) / 1e6;
}

}  // namespace ks::lab
