// Bits, conversions that name their rounding, and the fast approximations.

KS_DEVICE int __popc(unsigned x) {
  return __builtin_popcount(x);
}
KS_DEVICE int __popcll(unsigned long long x) {
  return __builtin_popcountll(x);
}
KS_DEVICE int __clz(int x) {
  return x == 0 ? 32 : __builtin_clz(x);
}
KS_DEVICE int __clzll(long long x) {
  return x == 0 ? 64 : __builtin_clzll(x);
}
KS_DEVICE int __ffs(int x) {
  return __builtin_ffs(x);
}
KS_DEVICE int __ffsll(long long x) {
  return __builtin_ffsll(x);
}
KS_DEVICE unsigned __brev(unsigned x) {
  return __builtin_bitreverse32(x);
}
KS_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
KS_DEVICE int __mulhi(int a, int b) {
  return __nvvm_mulhi_i(a, b);
}
KS_DEVICE unsigned __umulhi(unsigned a, unsigned b) {
  return __nvvm_mulhi_ui(a, b);
}
KS_DEVICE long long __mul64hi(long long a, long long b) {
  return __nvvm_mulhi_ll(a, b);
}
KS_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __nvvm_mulhi_ull(a, b);
}
KS_DEVICE int __mul24(int a, int b) {
  return __nvvm_mul24_i(a, b);
}
KS_DEVICE unsigned __umul24(unsigned a, unsigned b) {
  return __nvvm_mul24_ui(a, b);
}
KS_DEVICE unsigned __sad(int a, int b, unsigned sum) {
  return __nvvm_sad_i(a, b, sum);
}
KS_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) {
  return __nvvm_sad_ui(a, b, sum);
}
KS_DEVICE unsigned __byte_perm(unsigned a, unsigned b, unsigned picks) {
  return __nvvm_prmt(a, b, picks & 0x7777);
}
KS_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return (uint64_t{high} << 32 | low) << (by & 31) >> 32;
}
KS_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return (uint64_t{high} << 32 | low) >> (by & 31);
}

KS_DEVICE int __float_as_int(float x) {
  return __builtin_bit_cast(int, x);
}
KS_DEVICE unsigned __float_as_uint(float x) {
  return __builtin_bit_cast(unsigned, x);
}
KS_DEVICE float __int_as_float(int x) {
  return __builtin_bit_cast(float, x);
}
KS_DEVICE float __uint_as_float(unsigned x) {
  return __builtin_bit_cast(float, x);
}
KS_DEVICE long long __double_as_longlong(double x) {
  return __builtin_bit_cast(long long, x);
}
KS_DEVICE double __longlong_as_double(long long x) {
  return __builtin_bit_cast(double, x);
}
KS_DEVICE int __double2hiint(double x) {
  return __double_as_longlong(x) >> 32;
}
KS_DEVICE int __double2loint(double x) {
  return __double_as_longlong(x);
}
KS_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double(uint64_t(high) << 32 | unsigned(low));
}

// To the nearest, towards zero, up and down. clang 14 takes the second's built-in for a plain cast, which
// rounds an integer to the nearest and leaves a large real undefined.
#define KS_CONVERSION(name, To, From, builtin, types, to, from) \
  KS_DEVICE To __##name##_rn(From x) {                          \
    return __nvvm_##builtin##_rn(x);                            \
  }                                                             \
  KS_DEVICE To __##name##_rz(From x) {                          \
    To y;                                                       \
    asm("cvt." types " %0, %1;" : to(y) : from(x));             \
    return y;                                                   \
  }                                                             \
  KS_DEVICE To __##name##_ru(From x) {                          \
    return __nvvm_##builtin##_rp(x);                            \
  }                                                             \
  KS_DEVICE To __##name##_rd(From x) {                          \
    return __nvvm_##builtin##_rm(x);                            \
  }

KS_CONVERSION(float2int, int, float, f2i, "rzi.s32.f32", "=r", "f")
KS_CONVERSION(float2uint, unsigned, float, f2ui, "rzi.u32.f32", "=r", "f")
KS_CONVERSION(float2ll, long long, float, f2ll, "rzi.s64.f32", "=l", "f")
KS_CONVERSION(float2ull, unsigned long long, float, f2ull, "rzi.u64.f32", "=l", "f")
KS_CONVERSION(double2int, int, double, d2i, "rzi.s32.f64", "=r", "d")
KS_CONVERSION(double2uint, unsigned, double, d2ui, "rzi.u32.f64", "=r", "d")
KS_CONVERSION(double2ll, long long, double, d2ll, "rzi.s64.f64", "=l", "d")
KS_CONVERSION(double2ull, unsigned long long, double, d2ull, "rzi.u64.f64", "=l", "d")
KS_CONVERSION(double2float, float, double, d2f, "rz.f32.f64", "=f", "d")
KS_CONVERSION(int2float, float, int, i2f, "rz.f32.s32", "=f", "r")
KS_CONVERSION(uint2float, float, unsigned, ui2f, "rz.f32.u32", "=f", "r")
KS_CONVERSION(ll2float, float, long long, ll2f, "rz.f32.s64", "=f", "l")
KS_CONVERSION(ull2float, float, unsigned long long, ull2f, "rz.f32.u64", "=f", "l")
KS_CONVERSION(ll2double, double, long long, ll2d, "rz.f64.s64", "=d", "l")
KS_CONVERSION(ull2double, double, unsigned long long, ull2d, "rz.f64.u64", "=d", "l")
KS_DEVICE double __int2double_rn(int x) {
  return x;
}
KS_DEVICE double __uint2double_rn(unsigned x) {
  return x;
}

// Operations that are never fused with a neighbour.
#define KS_ROUNDED(T, letter, fma)           \
  KS_DEVICE T __##letter##add_rn(T a, T b) { \
    return a + b;                            \
  }                                          \
  KS_DEVICE T __##letter##sub_rn(T a, T b) { \
    return a - b;                            \
  }                                          \
  KS_DEVICE T __##letter##mul_rn(T a, T b) { \
    return a * b;                            \
  }                                          \
  KS_DEVICE T __##letter##div_rn(T a, T b) { \
    return a / b;                            \
  }                                          \
  KS_DEVICE T __##letter##rcp_rn(T x) {      \
    return 1 / x;                            \
  }                                          \
  KS_DEVICE T __##letter##sqrt_rn(T x) {     \
    return __nvvm_sqrt_rn_##letter(x);       \
  }                                          \
  KS_DEVICE T __##fma##_rn(T a, T b, T c) {  \
    return __builtin_##fma(a, b, c);         \
  }

KS_ROUNDED(float, f, fmaf)
KS_ROUNDED(double, d, fma)

KS_DEVICE float __saturatef(float x) {
  return __nvvm_saturate_f(x);
}
KS_DEVICE float __fdividef(float a, float b) {
  return __nvvm_div_approx_f(a, b);
}
KS_DEVICE float __log2f(float x) {
  return __nvvm_lg2_approx_f(x);
}
KS_DEVICE float __logf(float x) {
  return __log2f(x) * 0.693147181F;
}
KS_DEVICE float __log10f(float x) {
  return __log2f(x) * 0.301029996F;
}
KS_DEVICE float __expf(float x) {
  return __nvvm_ex2_approx_f(x * 1.44269504F);
}
KS_DEVICE float __exp10f(float x) {
  return __nvvm_ex2_approx_f(x * 3.32192809F);
}
KS_DEVICE float __powf(float x, float y) {
  return __nvvm_ex2_approx_f(y * __log2f(x));
}
KS_DEVICE float __sinf(float x) {
  return __nvvm_sin_approx_f(x);
}
KS_DEVICE float __cosf(float x) {
  return __nvvm_cos_approx_f(x);
}
KS_DEVICE float __tanf(float x) {
  return __fdividef(__sinf(x), __cosf(x));
}
KS_DEVICE float __frsqrt_rn(float x) {
  return 1 / __dsqrt_rn(x);
}

KS_DEVICE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
