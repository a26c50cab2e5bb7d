// The maths that users' kernels call, for a real card. After a change, run `compile` in this folder.
//
// Each function brings its argument into a short range, and sums a Taylor series there. All helpers are
// inlined, so that one function's PTX can be taken without the others'.

#define KS_HELPER __device__ inline __attribute__((always_inline))

namespace own {

template <class T>
constexpr bool kSingle = sizeof(T) == 4;

/// A constant to twice the precision of T.
template <class T>
struct Split {
  constexpr Split(double value, double rest) : high(value), low(value - high + rest) {}

  T high;
  T low;
};

constexpr double kLn2Rest = 2.3190468138462996e-17;
constexpr double kLog10Of2 = 0.3010299956639812;
constexpr double kLog10Of2Rest = -2.8037281277851704e-18;

constexpr double factorial(int n) {
  return n < 2 ? 1 : n * factorial(n - 1);
}
constexpr double expTerm(int k) {
  return 1 / factorial(k + 2);
}
constexpr double sinTerm(int k) {
  return 1 / factorial(2 * k + 3);
}
constexpr double cosTerm(int k) {
  return 1 / factorial(2 * k + 2);
}
constexpr double oddTerm(int k) {
  return 1.0 / (2 * k + 3);
}

/// The sum of term(k) x^k, over so many terms for a float and so many for a double.
template <double (*term)(int), int kForFloat, int kForDouble, int k = 0, class T>
KS_HELPER T series(T x) {
  constexpr T kOwn = term(k);
  if constexpr (k + 1 == (kSingle<T> ? kForFloat : kForDouble)) {
    return kOwn;
  } else {
    return fma(series<term, kForFloat, kForDouble, k + 1>(x), x, kOwn);
  }
}

template <class T>
KS_HELPER T twoTo(int n) {
  if constexpr (kSingle<T>) return __int_as_float((n + 127) << 23);
  return __longlong_as_double((n + 1023LL) << 52);
}

template <class T>
KS_HELPER T ldexp(T x, int power) {
  constexpr int kMost = kSingle<T> ? 300 : 2200;
  const int n = max(-kMost, min(power, kMost));
  return x * twoTo<T>(n / 3) * twoTo<T>(n / 3) * twoTo<T>(n - n / 3 * 2);
}

/// Of a finite number above zero.
template <class T>
KS_HELPER int exponentOf(T x) {
  const bool tiny = x < T(0x1p-60);
  const T normal = tiny ? x * T(0x1p60) : x;
  if constexpr (kSingle<T>) return (__float_as_int(normal) >> 23) - (tiny ? 187 : 127);
  return static_cast<int>(__double_as_longlong(normal) >> 52) - (tiny ? 1083 : 1023);
}

template <class T>
KS_HELPER int ilogb(T x) {
  return x == 0 || isnan(x) ? INT_MIN : (isinf(x) ? INT_MAX : exponentOf(fabs(x)));
}

template <class T>
KS_HELPER T round(T x) {
  return fabs(x - trunc(x)) >= T(0.5) ? trunc(x) + copysign(T(1), x) : trunc(x);
}

template <class T>
KS_HELPER T fdim(T a, T b) {
  return a <= b ? 0 : a - b;
}

template <class T>
KS_HELPER T fmod(T x, T y) {
  T rest = fabs(x);
  const T divisor = fabs(y);
  if (!isfinite(x) || !(divisor > 0)) return NAN;
  while (rest >= divisor) {
    const T part = ldexp(divisor, exponentOf(rest) - exponentOf(divisor));
    rest -= part > rest ? part / 2 : part;
  }
  return copysign(rest, x);
}

template <class T>
KS_HELPER T hypot(T a, T b) {
  constexpr T kUp = kSingle<T> ? 0x1p90 : 0x1p600;
  constexpr T kLarge = kSingle<T> ? 0x1p50 : 0x1p500;
  const T most = fmax(fabs(a), fabs(b));
  const T scale = most > kLarge ? 1 / kUp : (most < 1 / kLarge ? kUp : 1);
  const T back = most > kLarge ? kUp : (most < 1 / kLarge ? 1 / kUp : 1);
  return isinf(most) ? most : back * sqrt(fma(a * scale, a * scale, b * scale * (b * scale)));
}

// Exponentials

/// For |r| up to 0.35.
template <class T>
KS_HELPER T expm1Near0(T r) {
  return fma(r * r, series<expTerm, 6, 12>(r), r);
}

/// b^x, from log_b(2) and ln(b).
template <class T>
KS_HELPER T power(T x, Split<T> logOf2, T lnBase) {
  const T most = (kSingle<T> ? 160 : 1100) * logOf2.high;
  const T within = fmax(-most, fmin(x, most));
  const T n = rint(within * (1 / logOf2.high));
  const T r = fma(-n, logOf2.low, fma(-n, logOf2.high, within)) * lnBase;
  const int whole = static_cast<int>(n);
  return isnan(x) ? x : (1 + expm1Near0(r)) * twoTo<T>(whole >> 1) * twoTo<T>(whole - (whole >> 1));
}

template <class T>
KS_HELPER T exp(T x) {
  return power<T>(x, {M_LN2, kLn2Rest}, 1);
}
template <class T>
KS_HELPER T exp2(T x) {
  return power<T>(x, {1, 0}, M_LN2);
}
template <class T>
KS_HELPER T exp10(T x) {
  return power<double>(x, {kLog10Of2, kLog10Of2Rest}, M_LN10);
}
template <class T>
KS_HELPER T expm1(T x) {
  return fabs(x) < T(0.35) ? expm1Near0(x) : exp(x) - 1;
}

// Logarithms

/// For 1 + f from √½ to √2, as 2 atanh(f / (2 + f)).
template <class T>
KS_HELPER T log1pNear0(T f) {
  const T twice = f / (1 + f / 2);
  const T square = twice * twice / 4;
  return fma(twice * square, series<oddTerm, 4, 10>(square), twice);
}

/// log_b(x), from log_b(2) and log_b(e).
template <class T>
KS_HELPER T logarithm(T x, T of2, T ofE) {
  if (!(x > 0) || isinf(x)) return x == 0 ? -INFINITY : (x < 0 ? NAN : x);
  const int exponent = exponentOf(x);
  const T mantissa = x * twoTo<T>(-exponent >> 1) * twoTo<T>(-exponent - (-exponent >> 1));
  const bool high = mantissa > T(M_SQRT2);
  return fma(T(exponent + high), of2, ofE * log1pNear0((high ? mantissa / 2 : mantissa) - 1));
}

template <class T>
KS_HELPER T log(T x) {
  return logarithm<T>(x, M_LN2, 1);
}
template <class T>
KS_HELPER T log2(T x) {
  return logarithm<T>(x, 1, M_LOG2E);
}
template <class T>
KS_HELPER T log10(T x) {
  return logarithm<double>(x, kLog10Of2, M_LOG10E);
}
template <class T>
KS_HELPER T log1p(T x) {
  return x > T(-0.29) && x < T(0.41) ? log1pNear0(x) : log(1 + x);
}

// Powers, always in double precision

template <class T>
KS_HELPER T cbrt(T x) {
  const double size = fabs(x);
  if (size == 0 || !isfinite(size)) return x;
  const double guess = exp2(log2(size) / 3);
  return copysign(guess - (guess - size / (guess * guess)) / 3, double{x});
}

template <class T>
KS_HELPER T pow(T x, T y) {
  if (y == 0 || x == 1) return 1;
  const bool whole = y == trunc(y);
  if (x < 0 && isfinite(x) && !whole) return NAN;
  double base = fabs(x);
  double size = 1;
  if (whole && fabs(y) <= 64) {
    for (int left = static_cast<int>(fabs(y)); left > 0; left >>= 1, base *= base) {
      if (left % 2 == 1) size *= base;
    }
    if (y < 0) size = 1 / size;
  } else if (base != 1) {
    size = exp2(y * log2(base));
  }
  return whole && y / 2 != trunc(y / 2) && signbit(x) ? -size : size;
}

// Angles

/// So many quarter turns, and then at most an eighth of one either way.
template <class T>
struct Angle {
  T quarters;
  T rest;
};

template <class T>
KS_HELPER Angle<T> angleOf(T x) {
  if constexpr (kSingle<T>) {
    if (fabs(x) > 1e5F) {
      const Angle<double> exact = angleOf<double>(x);
      return {T(exact.quarters - 4 * floor(exact.quarters / 4)), T(exact.rest)};
    }
  }
  constexpr double kRest = 6.123233995736766e-17;
  constexpr Split<T> kQuarter(M_PI_2, kRest);
  constexpr T kLast = kSingle<T> ? M_PI_2 - kQuarter.high - kQuarter.low + kRest : -1.4973849048591698e-33;
  const T n = rint(x * T(M_2_PI));
  const T rest = fma(-n, kLast, fma(-n, kQuarter.low, fma(-n, kQuarter.high, x)));
  return {n, kSingle<T> || fabs(x) <= T(1e14) ? rest : NAN};
}

template <class T>
KS_HELPER Angle<T> angleOfHalfTurns(T x) {
  const T within = x - 2 * rint(x / 2);
  const T n = rint(2 * within);
  return {n, (within - n / 2) * T(M_PI)};
}

/// The sine, so many quarter turns on.
template <class T>
KS_HELPER T sine(Angle<T> angle, int further) {
  const T quarters = angle.quarters + further - 4 * floor((angle.quarters + further) / 4);
  const T r = angle.rest;
  const T square = -r * r;
  const T size = quarters == 1 || quarters == 3 ? fma(square, series<cosTerm, 5, 9>(square), T(1))
                                                : fma(r * square, series<sinTerm, 4, 8>(square), r);
  return quarters >= 2 ? -size : size;
}

template <class T>
KS_HELPER T sin(T x) {
  return sine(angleOf(x), 0);
}
template <class T>
KS_HELPER T cos(T x) {
  return sine(angleOf(x), 1);
}
template <class T>
KS_HELPER T tan(T x) {
  const Angle<T> angle = angleOf(x);
  return sine(angle, 0) / sine(angle, 1);
}
template <class T>
KS_HELPER T sinpi(T x) {
  return sine(angleOfHalfTurns(x), 0);
}
template <class T>
KS_HELPER T cospi(T x) {
  return sine(angleOfHalfTurns(x), 1);
}

template <class T>
KS_HELPER T atan2(T y, T x) {
  constexpr T kRoot3 = 1.7320508075688772;
  if (isnan(x) || isnan(y)) return NAN;
  const T least = fmin(fabs(x), fabs(y));
  T t = least == 0 ? 0 : (isinf(least) ? 1 : least / fmax(fabs(x), fabs(y)));
  const bool turned = t > 2 - kRoot3;  // by 30°
  if (turned) t = fma(t, kRoot3, T(-1)) / (t + kRoot3);
  T angle = fma(-t * t * t, series<oddTerm, 6, 13>(-t * t), t) + (turned ? T(M_PI / 6) : 0);
  if (fabs(y) > fabs(x)) angle = T(M_PI_2) - angle;
  return copysign(signbit(x) ? T(M_PI) - angle : angle, y);
}

template <class T>
KS_HELPER T atan(T x) {
  return atan2(x, T(1));
}
template <class T>
KS_HELPER T asin(T x) {
  return atan2(x, sqrt((1 - x) * (1 + x)));
}
template <class T>
KS_HELPER T acos(T x) {
  return atan2(sqrt((1 - x) * (1 + x)), x);
}

// Hyperbolic functions

template <class T>
KS_HELPER T cosh(T x) {
  const bool large = fabs(x) > 40;
  const T e = exp(large ? fabs(x) / 2 : fabs(x));
  return large ? e / 2 * e : (e + 1 / e) / 2;
}
template <class T>
KS_HELPER T sinh(T x) {
  const bool large = fabs(x) > 40;
  const T e = expm1(large ? fabs(x) / 2 : fabs(x));
  return copysign(large ? (e + 1) / 2 * (e + 1) : (e + e / (e + 1)) / 2, x);
}
template <class T>
KS_HELPER T tanh(T x) {
  const T e = expm1(2 * fabs(x));
  return copysign(fabs(x) > 20 ? 1 : e / (e + 2), x);
}
template <class T>
KS_HELPER T asinh(T x) {
  const T a = fabs(x);
  const bool large = a > T(1e9);
  return copysign(log1p(large ? a - 1 : a + a * a / (1 + sqrt(1 + a * a))) + (large ? T(M_LN2) : 0), x);
}
template <class T>
KS_HELPER T acosh(T x) {
  const T t = x - 1;
  const bool large = x > T(1e9);
  return x < 1 ? NAN : log1p(large ? t : t + sqrt(t * (t + 2))) + (large ? T(M_LN2) : 0);
}
template <class T>
KS_HELPER T atanh(T x) {
  return fabs(x) > 1 ? NAN : copysign(log1p(2 * fabs(x) / (1 - fabs(x))) / 2, x);
}

}  // namespace own

#define KS_DEFINE(name, Result, parameters, arguments)     \
  namespace in_single {                                    \
  using T = float;                                         \
  extern "C" __device__ Result __nv_##name##f parameters { \
    return own::name<T> arguments;                         \
  }                                                        \
  }                                                        \
  namespace in_double {                                    \
  using T = double;                                        \
  extern "C" __device__ Result __nv_##name parameters {    \
    return own::name<T> arguments;                         \
  }                                                        \
  }
#define KS_OF_ONE(name) KS_DEFINE(name, T, (T x), (x))
#define KS_OF_TWO(name) KS_DEFINE(name, T, (T a, T b), (a, b))

// clang-format off
KS_OF_ONE(round) KS_OF_ONE(cbrt)
KS_OF_ONE(exp) KS_OF_ONE(exp2) KS_OF_ONE(exp10) KS_OF_ONE(expm1)
KS_OF_ONE(log) KS_OF_ONE(log2) KS_OF_ONE(log10) KS_OF_ONE(log1p)
KS_OF_ONE(sin) KS_OF_ONE(cos) KS_OF_ONE(tan) KS_OF_ONE(sinpi) KS_OF_ONE(cospi)
KS_OF_ONE(asin) KS_OF_ONE(acos) KS_OF_ONE(atan)
KS_OF_ONE(sinh) KS_OF_ONE(cosh) KS_OF_ONE(tanh) KS_OF_ONE(asinh) KS_OF_ONE(acosh) KS_OF_ONE(atanh)
KS_OF_TWO(pow) KS_OF_TWO(atan2) KS_OF_TWO(hypot) KS_OF_TWO(fmod) KS_OF_TWO(fdim)
KS_DEFINE(ldexp, T, (T x, int power), (x, power))
KS_DEFINE(ilogb, int, (T x), (x))
    // clang-format on
