// `cvt`, between all the integer and floating-point types.

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "gpu/warps/instructions/table.h"

namespace ks::warps {
namespace {

/// A whole number beyond the type's range goes to its nearer end.
template <class To, class F>
To clamped(F whole) {
  using Limits = std::numeric_limits<To>;
  // As on a card, a NaN gives 0 from a float to 32 bits or fewer, and otherwise just the top bit.
  if (std::isnan(whole))
    return sizeof(F) == 8 || sizeof(To) == 8 ? static_cast<To>(To{1} << (8 * sizeof(To) - 1)) : 0;
  if (whole <= static_cast<F>(Limits::min())) return Limits::min();
  return whole >= static_cast<F>(Limits::max()) ? Limits::max() : static_cast<To>(whole);
}

template <class To, class F>
To fromWhole(F whole) {
  if constexpr (std::is_floating_point_v<To>) {
    return whole;
  } else {
    return clamped<To>(whole);
  }
}

template <class To, class F>
void addRoundings(InstructionTable& table) {
  const std::string types = fmt::format(".{}.{}", typeName<To>(), typeName<F>());
  // A cast to an integer truncates by itself.
  table.add("cvt.rzi" + types, [](F a) { return fromWhole<To>(std::is_integral_v<To> ? a : std::trunc(a)); });
  table.add("cvt.rni" + types, [](F a) { return fromWhole<To>(std::nearbyint(a)); });
  table.add("cvt.rmi" + types, [](F a) { return fromWhole<To>(std::floor(a)); });
  table.add("cvt.rpi" + types, [](F a) { return fromWhole<To>(std::ceil(a)); });
}

template <class To, class From>
To converted(From value) {
  if constexpr (std::is_floating_point_v<To> && std::is_unsigned_v<From> && sizeof(From) >= 4) {
    // x86 does this by a subtraction, which gives -0 when rounding down. The optimiser does not expect that.
    const volatile To result = static_cast<To>(value);
    return std::fabs(result);
  } else {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): a signed byte is a number here, and keeps its sign
    return static_cast<To>(value);
  }
}

template <class To, class From>
void addCast(InstructionTable& table) {
  table.add("cvt." + typeName<To>() + "." + typeName<From>(), [](From a) { return converted<To>(a); });
}

template <class... Integers>
struct IntegerTypes {
  template <class From>
  static void addFrom(InstructionTable& table) {
    (addCast<Integers, From>(table), ...);
    addCast<float, From>(table);
    addCast<double, From>(table);
    addRoundings<From, float>(table);
    addRoundings<From, double>(table);
  }

  static void add(InstructionTable& table) { (addFrom<Integers>(table), ...); }
};

}  // namespace

void addConversions(InstructionTable& table) {
  IntegerTypes<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
               std::uint32_t, std::uint64_t>::add(table);
  addCast<float, float>(table);
  addCast<float, double>(table);
  addCast<double, float>(table);
  addCast<double, double>(table);
  addRoundings<float, float>(table);
  addRoundings<double, double>(table);
}

}  // namespace ks::warps
