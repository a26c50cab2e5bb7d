#include "gpu/warps/library.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <numbers>

namespace ks::warps {
namespace {

using Arguments = std::span<const std::uint64_t>;

template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

template <class Real>
Real realOf(std::uint64_t bits) {
  return std::bit_cast<Real>(static_cast<BitsOf<Real>>(bits));
}

/// Works in double precision and rounds once, which is within the error that a card allows itself.
template <class Real, auto function>
std::uint64_t unaryCall(Arguments arguments) {
  return std::bit_cast<BitsOf<Real>>(static_cast<Real>(function(realOf<Real>(arguments[0]))));
}

template <class Real, auto function>
std::uint64_t binaryCall(Arguments arguments) {
  return std::bit_cast<BitsOf<Real>>(
      static_cast<Real>(function(realOf<Real>(arguments[0]), realOf<Real>(arguments[1]))));
}

template <class Real>
std::uint64_t ldexpCall(Arguments arguments) {
  return std::bit_cast<BitsOf<Real>>(std::ldexp(realOf<Real>(arguments[0]), static_cast<int>(arguments[1])));
}

template <class Real>
std::uint64_t ilogbCall(Arguments arguments) {
  const Real x = realOf<Real>(arguments[0]);
  return static_cast<std::uint32_t>(x == 0 || std::isnan(x) ? INT_MIN : std::ilogb(x));
}

// These two are exact at whole and half turns.
double sinPi(double x) {
  const double turn = std::remainder(x, 2);
  const double size = std::abs(turn);
  if (size == 0 || size == 1) return std::copysign(0, x);
  return std::copysign(std::sin(std::numbers::pi * std::min(size, 1 - size)), turn);
}

double cosPi(double x) {
  return std::sin(std::numbers::pi * (0.5 - std::abs(std::remainder(x, 2))));
}

/// std::lgamma writes to a global variable, so threads may not share it.
double logGamma(double x) {
  constexpr double kLargest = 170;  // whose gamma is a double
  if (std::isinf(x) || (x <= 0 && x == std::floor(x))) return HUGE_VAL;
  if (x < -kLargest) return std::log(std::numbers::pi / std::abs(sinPi(x))) - logGamma(1 - x);
  if (x > kLargest)  // Stirling's series
    return (x - 0.5) * std::log(x) - x + std::log(2 * std::numbers::pi) / 2 +
           (1 - 1 / (30 * x * x)) / (12 * x);
  return std::log(std::abs(std::tgamma(x)));
}

#define KS_BOTH_PRECISIONS(name, count, call, ...)                                               \
  MathFunction{"__nv_" #name "f", count, call<float __VA_OPT__(, ) __VA_ARGS__>}, MathFunction { \
    "__nv_" #name, count, call<double __VA_OPT__(, ) __VA_ARGS__>                                \
  }
#define KS_UNARY_AS(name, value) KS_BOTH_PRECISIONS(name, 1, unaryCall, [](double x) { return value; })
#define KS_UNARY(name) KS_UNARY_AS(name, std::name(x))
#define KS_BINARY(name) \
  KS_BOTH_PRECISIONS(name, 2, binaryCall, [](double a, double b) { return std::name(a, b); })

// resources/cuda/maths.cuh declares the same.
constexpr MathFunction kMathFunctions[] = {
    KS_UNARY(round),
    KS_UNARY(exp),
    KS_UNARY(exp2),
    KS_UNARY(expm1),
    KS_UNARY(log),
    KS_UNARY(log2),
    KS_UNARY(log10),
    KS_UNARY(log1p),
    KS_UNARY(cbrt),
    KS_UNARY(sin),
    KS_UNARY(cos),
    KS_UNARY(tan),
    KS_UNARY(asin),
    KS_UNARY(acos),
    KS_UNARY(atan),
    KS_UNARY(sinh),
    KS_UNARY(cosh),
    KS_UNARY(tanh),
    KS_UNARY(asinh),
    KS_UNARY(acosh),
    KS_UNARY(atanh),
    KS_UNARY(erf),
    KS_UNARY(erfc),
    KS_UNARY(tgamma),
    KS_UNARY_AS(lgamma, logGamma(x)),
    KS_UNARY_AS(exp10, std::pow(10, x)),
    KS_UNARY_AS(sinpi, sinPi(x)),
    KS_UNARY_AS(cospi, cosPi(x)),
    KS_UNARY_AS(normcdf, std::erfc(-x / std::numbers::sqrt2) / 2),
    KS_BINARY(pow),
    KS_BINARY(atan2),
    KS_BINARY(hypot),
    KS_BINARY(fmod),
    KS_BINARY(remainder),
    KS_BINARY(fdim),
    KS_BOTH_PRECISIONS(nextafter, 2, binaryCall, [](auto a, auto b) { return std::nextafter(a, b); }),
    KS_BOTH_PRECISIONS(ldexp, 2, ldexpCall),
    KS_BOTH_PRECISIONS(ilogb, 1, ilogbCall),
};

}  // namespace

const MathFunction* findMathFunction(std::string_view name) {
  const auto* found = std::ranges::find(kMathFunctions, name, &MathFunction::name);
  return found == std::end(kMathFunctions) ? nullptr : found;
}

}  // namespace ks::warps
