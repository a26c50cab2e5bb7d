// The usual maths. What is not one PTX instruction is a call by its name in libdevice, which the model
// answers (gpu/warps/library.cpp).

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF INFINITY
#define HUGE_VAL __builtin_inf()
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 (M_SQRT2 / 2)
#define CUDART_PI M_PI
#define CUDART_PI_F 3.14159265F
#define CUDART_INF HUGE_VAL
#define CUDART_INF_F INFINITY
#define CUDART_NAN __builtin_nan("")
#define CUDART_NAN_F NAN

namespace __ks {
template <class T>
constexpr bool kNumber = __is_arithmetic(T);

template <class A, class B, bool = kNumber<A>&& kNumber<B>>
struct IfNumbers {};

template <class A, class B>
struct IfNumbers<A, B, true> {
  using Double = double;
};

/// The maths takes whole numbers, and mixtures of types, as doubles.
template <class A, class B = A>
using Double = typename IfNumbers<A, B>::Double;
}  // namespace __ks

// Each gives `namef`, the overloads of `name`, and both in std.
#define KS_UNARY(name, single, twice) \
  KS_BOTH float name##f(float x) {    \
    return single(x);                 \
  }                                   \
  KS_BOTH float name(float x) {       \
    return single(x);                 \
  }                                   \
  KS_BOTH double name(double x) {     \
    return twice(x);                  \
  }                                   \
  template <class T>                  \
  KS_BOTH __ks::Double<T> name(T x) { \
    return twice(x);                  \
  }                                   \
  namespace std {                     \
  using ::name, ::name##f;            \
  }

#define KS_BINARY(name, single, twice)        \
  KS_BOTH float name##f(float a, float b) {   \
    return single(a, b);                      \
  }                                           \
  KS_BOTH float name(float a, float b) {      \
    return single(a, b);                      \
  }                                           \
  KS_BOTH double name(double a, double b) {   \
    return twice(a, b);                       \
  }                                           \
  template <class A, class B>                 \
  KS_BOTH __ks::Double<A, B> name(A a, B b) { \
    return twice(a, b);                       \
  }                                           \
  namespace std {                             \
  using ::name, ::name##f;                    \
  }

#define KS_CALL extern "C" __device__ __attribute__((const))

#define KS_UNARY_CALL(name)            \
  KS_CALL float __nv_##name##f(float); \
  KS_CALL double __nv_##name(double);  \
  KS_UNARY(name, __nv_##name##f, __nv_##name)

#define KS_BINARY_CALL(name)                  \
  KS_CALL float __nv_##name##f(float, float); \
  KS_CALL double __nv_##name(double, double); \
  KS_BINARY(name, __nv_##name##f, __nv_##name)

KS_UNARY(sqrt, __builtin_sqrtf, __builtin_sqrt)
KS_UNARY(rsqrt, __nvvm_rsqrt_approx_f, 1 / __builtin_sqrt)
KS_UNARY(fabs, __builtin_fabsf, __builtin_fabs)
KS_UNARY(floor, __builtin_floorf, __builtin_floor)
KS_UNARY(ceil, __builtin_ceilf, __builtin_ceil)
KS_UNARY(trunc, __builtin_truncf, __builtin_trunc)
KS_UNARY(rint, __builtin_rintf, __builtin_rint)
KS_UNARY(nearbyint, __builtin_rintf, __builtin_rint)
KS_BINARY(fmin, __builtin_fminf, __builtin_fmin)
KS_BINARY(fmax, __builtin_fmaxf, __builtin_fmax)
KS_BINARY(copysign, __builtin_copysignf, __builtin_copysign)

KS_UNARY_CALL(round)
KS_UNARY_CALL(exp)
KS_UNARY_CALL(exp2)
KS_UNARY_CALL(exp10)
KS_UNARY_CALL(expm1)
KS_UNARY_CALL(log)
KS_UNARY_CALL(log2)
KS_UNARY_CALL(log10)
KS_UNARY_CALL(log1p)
KS_UNARY_CALL(cbrt)
KS_UNARY_CALL(sin)
KS_UNARY_CALL(cos)
KS_UNARY_CALL(tan)
KS_UNARY_CALL(sinpi)
KS_UNARY_CALL(cospi)
KS_UNARY_CALL(asin)
KS_UNARY_CALL(acos)
KS_UNARY_CALL(atan)
KS_UNARY_CALL(sinh)
KS_UNARY_CALL(cosh)
KS_UNARY_CALL(tanh)
KS_UNARY_CALL(asinh)
KS_UNARY_CALL(acosh)
KS_UNARY_CALL(atanh)
KS_UNARY_CALL(erf)
KS_UNARY_CALL(erfc)
KS_UNARY_CALL(normcdf)
KS_UNARY_CALL(tgamma)
KS_UNARY_CALL(lgamma)
KS_BINARY_CALL(pow)
KS_BINARY_CALL(atan2)
KS_BINARY_CALL(hypot)
KS_BINARY_CALL(fmod)
KS_BINARY_CALL(remainder)
KS_BINARY_CALL(fdim)
KS_BINARY_CALL(nextafter)

// `f` is the suffix of the C name. It is used with and without for `float`, and without for `double`.
#define KS_COMPOSED(T, f)                                                                                  \
  KS_BOTH T fma##f(T a, T b, T c) {                                                                        \
    return sizeof(T) == 4 ? __builtin_fmaf(a, b, c) : __builtin_fma(a, b, c);                              \
  }                                                                                                        \
  KS_BOTH T ldexp##f(T x, int power) {                                                                     \
    return sizeof(T) == 4 ? __nv_ldexpf(x, power) : __nv_ldexp(x, power);                                  \
  }                                                                                                        \
  KS_BOTH T scalbn##f(T x, int power) {                                                                    \
    return ldexp##f(x, power);                                                                             \
  }                                                                                                        \
  KS_BOTH int ilogb##f(T x) {                                                                              \
    return sizeof(T) == 4 ? __nv_ilogbf(x) : __nv_ilogb(x);                                                \
  }                                                                                                        \
  KS_BOTH long lrint##f(T x) {                                                                             \
    return rint(x);                                                                                        \
  }                                                                                                        \
  KS_BOTH long long llrint##f(T x) {                                                                       \
    return rint(x);                                                                                        \
  }                                                                                                        \
  KS_BOTH long lround##f(T x) {                                                                            \
    return round(x);                                                                                       \
  }                                                                                                        \
  KS_BOTH long long llround##f(T x) {                                                                      \
    return round(x);                                                                                       \
  }                                                                                                        \
  KS_BOTH void sincos##f(T x, T* sine, T* cosine) {                                                        \
    *sine = sin(x), *cosine = cos(x);                                                                      \
  }                                                                                                        \
  KS_BOTH void sincospi##f(T x, T* sine, T* cosine) {                                                      \
    *sine = sinpi(x), *cosine = cospi(x);                                                                  \
  }                                                                                                        \
  KS_BOTH T frexp##f(T x, int* power) {                                                                    \
    const int found = x != 0 && __builtin_isfinite(x) ? ilogb##f(x) + 1 : 0;                               \
    *power = found;                                                                                        \
    return ldexp##f(x, -found);                                                                            \
  }                                                                                                        \
  KS_BOTH T modf##f(T x, T* whole) {                                                                       \
    *whole = trunc(x);                                                                                     \
    return copysign(__builtin_isinf(x) ? T(0) : x - trunc(x), x);                                          \
  }                                                                                                        \
  namespace std {                                                                                          \
  using ::fma##f, ::ldexp##f, ::scalbn##f, ::ilogb##f, ::lrint##f, ::llrint##f, ::lround##f, ::llround##f, \
      ::frexp##f, ::modf##f;                                                                               \
  }

KS_CALL float __nv_ldexpf(float, int);
KS_CALL double __nv_ldexp(double, int);
KS_CALL int __nv_ilogbf(float);
KS_CALL int __nv_ilogb(double);
KS_COMPOSED(float, f)
KS_COMPOSED(float, )
KS_COMPOSED(double, )

KS_BOTH float pow(float x, int power) {
  return __nv_powf(x, power);
}
KS_BOTH float nanf(const char*) {
  return NAN;
}
KS_BOTH float norm3df(float x, float y, float z) {
  return sqrt(double{x} * x + double{y} * y + double{z} * z);
}
KS_BOTH float fdividef(float a, float b) {
  return a / b;
}

#define KS_REAL(T)                \
  KS_BOTH bool isnan(T x) {       \
    return __builtin_isnan(x);    \
  }                               \
  KS_BOTH bool isinf(T x) {       \
    return __builtin_isinf(x);    \
  }                               \
  KS_BOTH bool isfinite(T x) {    \
    return __builtin_isfinite(x); \
  }                               \
  KS_BOTH bool signbit(T x) {     \
    return __builtin_signbit(x);  \
  }                               \
  KS_BOTH T abs(T x) {            \
    return fabs(x);               \
  }

KS_REAL(float)
KS_REAL(double)

KS_BOTH int abs(int x) {
  return x < 0 ? -x : x;
}
KS_BOTH long abs(long x) {
  return x < 0 ? -x : x;
}
KS_BOTH long long abs(long long x) {
  return x < 0 ? -x : x;
}
KS_BOTH long labs(long x) {
  return abs(x);
}
KS_BOTH long long llabs(long long x) {
  return abs(x);
}

// Templates, so that a source's own `min` and `max` come first. Of reals, they pass over a NaN.
#define KS_EXTREME(name, sign)                                            \
  template <class A, class B, class = __ks::Double<decltype(A() + B())>>  \
  KS_BOTH constexpr auto name(A a, B b) {                                 \
    using T = decltype(a + b);                                            \
    if constexpr (__is_floating_point(T)) {                               \
      if (!__builtin_is_constant_evaluated()) return f##name(T(a), T(b)); \
    }                                                                     \
    return T(b) sign T(a) ? T(b) : T(a);                                  \
  }                                                                       \
  namespace std {                                                         \
  template <class T>                                                      \
  KS_BOTH constexpr T name(T a, T b) {                                    \
    return b sign a ? b : a;                                              \
  }                                                                       \
  }

KS_EXTREME(min, <)
KS_EXTREME(max, >)

namespace std {
using ::abs, ::labs, ::llabs, ::isnan, ::isinf, ::isfinite, ::signbit, ::pow;

template <class T>
KS_BOTH constexpr T clamp(T x, T low, T high) {
  return x < low ? low : high < x ? high : x;
}
}  // namespace std
