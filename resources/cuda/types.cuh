// The integer types, their limits, and the vector types.

using size_t = unsigned long;
using ptrdiff_t = long;
using intptr_t = long;
using uintptr_t = unsigned long;
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;

#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)

#define CHAR_BIT 8
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX __INT_MAX__
#define UINT_MAX 0xffffffffU
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX __LONG_MAX__
#define ULONG_MAX 0xffffffffffffffffUL
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX __LONG_LONG_MAX__
#define ULLONG_MAX 0xffffffffffffffffULL
#define INT8_MIN CHAR_MIN
#define INT8_MAX CHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define FLT_MIN __FLT_MIN__
#define FLT_MAX __FLT_MAX__
#define FLT_EPSILON __FLT_EPSILON__
#define DBL_MIN __DBL_MIN__
#define DBL_MAX __DBL_MAX__
#define DBL_EPSILON __DBL_EPSILON__

namespace std {
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t;

template <class T>
struct numeric_limits {
  static constexpr T min() { return T(-1) < 0 ? T(~0ULL << (8 * sizeof(T) - 1)) : T(0); }
  static constexpr T max() { return T(~min()); }
  static constexpr T lowest() { return min(); }
};

#define KS_LIMITS(T, PREFIX)                                     \
  template <>                                                    \
  struct numeric_limits<T> {                                     \
    static constexpr T min() { return PREFIX##_MIN; }            \
    static constexpr T max() { return PREFIX##_MAX; }            \
    static constexpr T lowest() { return -PREFIX##_MAX; }        \
    static constexpr T epsilon() { return PREFIX##_EPSILON; }    \
    static constexpr T infinity() { return __builtin_inf(); }    \
    static constexpr T quiet_NaN() { return __builtin_nan(""); } \
  };
KS_LIMITS(float, FLT)
KS_LIMITS(double, DBL)
}  // namespace std

namespace __ks {
template <class T, int count>
using Packed = T __attribute__((ext_vector_type(count)));
}

// clang would copy a plain struct in pieces of at most 8 bytes. This assignment makes it one access.
#define KS_ALIGNED(name, T, count, ...)                                        \
  struct alignas(sizeof(T) * count < 16 ? sizeof(T) * count : 16) name {       \
    T __VA_ARGS__;                                                             \
    KS_BOTH name& operator=(const name& other) {                               \
      typedef __ks::Packed<T, count> Whole __align__(alignof(name));           \
      *reinterpret_cast<Whole*>(this) = reinterpret_cast<const Whole&>(other); \
      return *this;                                                            \
    }                                                                          \
  };

#define KS_VECTORS(name, T)                                      \
  struct name##1 {                                               \
    T x;                                                         \
  };                                                             \
  struct name##3 {                                               \
    T x, y, z;                                                   \
  };                                                             \
  KS_ALIGNED(name##2, T, 2, x, y)                                \
  KS_ALIGNED(name##4, T, 4, x, y, z, w)                          \
  KS_BOTH constexpr name##1 make_##name##1(T x) {                \
    return {x};                                                  \
  }                                                              \
  KS_BOTH constexpr name##2 make_##name##2(T x, T y) {           \
    return {x, y};                                               \
  }                                                              \
  KS_BOTH constexpr name##3 make_##name##3(T x, T y, T z) {      \
    return {x, y, z};                                            \
  }                                                              \
  KS_BOTH constexpr name##4 make_##name##4(T x, T y, T z, T w) { \
    return {x, y, z, w};                                         \
  }

KS_VECTORS(char, signed char)
KS_VECTORS(uchar, unsigned char)
KS_VECTORS(short, short)
KS_VECTORS(ushort, unsigned short)
KS_VECTORS(int, int)
KS_VECTORS(uint, unsigned)
KS_VECTORS(long, long)
KS_VECTORS(ulong, unsigned long)
KS_VECTORS(longlong, long long)
KS_VECTORS(ulonglong, unsigned long long)
KS_VECTORS(float, float)
KS_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;

  KS_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  KS_BOTH constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {}
  KS_BOTH constexpr operator uint3() const { return {x, y, z}; }
};
