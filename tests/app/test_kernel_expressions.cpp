// Operators, intrinsics and maths: each expression is compiled and run on the model, and worked out here too.

#include <QMap>
#include <bit>
#include <cfloat>
#include <climits>
#include <cmath>
#include <numbers>
#include <random>
#include <utility>

#include "tests/support/compiled.h"

using namespace ks;
using namespace ks::test;

namespace {

using Wide = long long;
using Bits = unsigned long long;

/// One lane's.
struct Operands {
  double d, e;
  Wide l, m;
  float x, y;
  int i, j;
};

constexpr const char* kOpening = R"(
  using Wide = long long;
  using Bits = unsigned long long;
  struct Operands { double d, e; Wide l, m; float x, y; int i, j; };
  template <class T> __device__ Bits bitsOf(T value) {
    if constexpr (__is_floating_point(T)) return __double_as_longlong(value); else return value;
  }
  __global__ void kernel(const Operands* in, Bits* out) {
    const int t = threadIdx.x;
    const auto [d, e, l, m, x, y, i, j] = in[t];
    const unsigned u = i, v = j, all = ~0U;
    float s, c; double w; int k;
    out += t;
)";

struct Row {
  template <class Value>
  Row(const char* expression, Value value, double error = 0) : text(expression), tolerance(error) {
    real = std::is_floating_point_v<Value>;
    bits = real ? std::bit_cast<Bits>(static_cast<double>(value)) : 0;
    if constexpr (!std::is_floating_point_v<Value>) bits = static_cast<Bits>(+value);
  }

  bool accepts(Bits got) const {
    if (got == bits || !real) return got == bits;
    const auto found = std::bit_cast<double>(got);
    const auto wanted = std::bit_cast<double>(bits);
    if (std::isnan(wanted)) return std::isnan(found);
    return tolerance > 0 && std::abs(found - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
  }

  const char* text;
  double tolerance;
  bool real = false;
  Bits bits = 0;
};

using Rows = std::vector<Row>;
using Lanes = std::vector<Operands>;

// For what reads the same in C++.
#define SAME(...) Row(#__VA_ARGS__, __VA_ARGS__)
#define NEAR(...) Row(#__VA_ARGS__, __VA_ARGS__, sizeof(__VA_ARGS__) == 4 ? 1e-6 : 1e-14)
#define UNARY(name) NEAR(name##f(x)), NEAR(name(d)), NEAR(std::name(y))
#define BINARY(name) NEAR(name##f(x, y)), NEAR(name(d, e)), NEAR(std::name(y, x))
#define OPERANDS                                                \
  [[maybe_unused]] const auto [d, e, l, m, x, y, i, j] = in[t]; \
  [[maybe_unused]] const auto u = static_cast<unsigned>(i), v = static_cast<unsigned>(j);

Lanes someOperands() {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto real = [&random] { return static_cast<double>(random() >> 11) / 0x1p50 - 4; };
  const auto whole = [&random] {
    return static_cast<Wide>(random()) >> (random() % 2 == 0 ? 0 : random() % 56);
  };
  Lanes lanes{{0, 1, 0, 1, 0, 1, 0, 1},
              {2.5, -0.5, -1, 3, 2.5, -0.5, -1, 3},
              {-1.5, 2, 1LL << 40, -7, -1.5, 2, INT_MAX, -7}};
  while (std::ssize(lanes) < warps::kLanes) {
    lanes.push_back({real(), real(), whole(), whole() | 2, static_cast<float>(real()),
                     static_cast<float>(real()), static_cast<int>(whole()), static_cast<int>(whole() | 2)});
  }
  return lanes;
}

Bits reversed(Bits bits, int count) {
  Bits result = 0;
  for (int bit = 0; bit < count; ++bit) result = result << 1 | (bits >> bit & 1);
  return result;
}

// The expressions are written as students write them.
// NOLINTBEGIN
// clang-format off
Rows operators(const Lanes& in, int t) {
  OPERANDS
  return {
      SAME(u + v), SAME(u - v), SAME(u * v), SAME(i / j), SAME(i % j), SAME(u / v), SAME(u % v), SAME(i / 7), SAME(i % 8),
      SAME(u / 10), SAME(i >> t), SAME(u >> t), SAME(u << t), SAME(~i ^ (j | 5)), SAME(u >> 5 & 127), SAME(!i || j < 0),
      SAME(u << t | u >> (-t & 31)), SAME(u << 8 | u >> 24), SAME(i < j), SAME(u <= v), SAME((i < 0) != (j < 0)),
      SAME(i > j ? 3 : -1), SAME(u > v ? u - v : 0), SAME((u & 0xffff00ff) | (v & 0xff00)),
      SAME(Bits(l) + m), SAME(Bits(l) * m), SAME(l / m), SAME(l % m), SAME(Bits(l) / m), SAME(l / 1000), SAME(l >> 2 * t),
      SAME(Bits(l) << 2 * t), SAME(Bits(l) << 7 | Bits(l) >> 57), SAME(Wide(i) * j), SAME(Bits(u) * v), SAME(l < m),
      SAME(short(i)), SAME(int8_t(i)), SAME(uint8_t(u + v)), SAME(uint16_t(u * v)), SAME(short(i) / short(j)),
      SAME(uint8_t(i) % uint8_t(j)), SAME(int8_t(i) * int8_t(j)), SAME(short(i) >> 3), SAME(int8_t(l) < int8_t(m)),
      SAME(x + y), SAME(x - y), SAME(x * y), SAME(x / y), SAME(-x), SAME(1 / y), SAME(d + e), SAME(d * e), SAME(d / e),
      SAME(x * 0.1), SAME(x < y), SAME(!(d >= e)), SAME(x > 0 ? x : 0), SAME(x == 0 ? d : e),
      SAME(float(i)), SAME(float(u)), SAME(float(l)), SAME(float(Bits(l))), SAME(double(i)), SAME(double(l)), SAME(float(d)),
      SAME(float(x < y)), SAME(float(short(i))), SAME(float(uint8_t(i))), SAME(int(x * 100)), SAME(unsigned(x * x)),
      SAME(Wide(d * 1e15)), SAME(Bits(d * d)), SAME(short(x * 99)), SAME(uint8_t(x * x)), SAME(bool(x)),
      SAME(float(x < 0 && y < 0 ? -1 : 0)), SAME(double(-((i < 0) != (j < 0)))), SAME(float(int(x < 0 && y < 0))),
      SAME(float((x > 0) - (x < 0))), SAME(double((i < 0) != (j < 0) ? 1 : 0)), SAME(int(x < 0 && y < 0)),
      Row("x * y + x", std::fma(x, y, x)), Row("__fadd_rn(__fmul_rn(x, y), x)", float(double(x) * y) + x),
      SAME(INT_MIN), SAME(UINT_MAX), SAME(LLONG_MIN), SAME(INT16_MIN), SAME(FLT_MAX), SAME(FLT_MIN), SAME(DBL_EPSILON),
      SAME(-INFINITY), SAME(NAN), SAME(M_PI), SAME(M_E), SAME(M_SQRT1_2), SAME(M_LN2), SAME(M_2_SQRTPI),
      SAME(std::numeric_limits<int>::min()), SAME(std::numeric_limits<short>::max()),
      SAME(std::numeric_limits<unsigned>::max()), SAME(std::numeric_limits<float>::lowest()),
      SAME(std::numeric_limits<float>::infinity()),
  };
}

Rows intrinsics(const Lanes& in, int t) {
  OPERANDS
  const Bits both = Bits(v) << 32 | u;
  const auto byte = [both](int place) { return both >> 8 * place & 0xff; };
  const auto lowHalf = [](Wide a) { return Bits(a) & 0xffffffff; };
  const Bits high = (Bits(l) >> 32) * 77 + (lowHalf(l) * 77 >> 32);
  const float nearest = float(i);
  return {
      {"__popc(u)", std::popcount(u)}, {"__popcll(l)", std::popcount(Bits(l))},
      {"__clz(i)", std::countl_zero(u)}, {"__clzll(l)", std::countl_zero(Bits(l))},
      {"__ffs(i)", i ? std::countr_zero(u) + 1 : 0}, {"__ffsll(l)", l ? std::countr_zero(Bits(l)) + 1 : 0},
      {"__brev(u)", reversed(u, 32)}, {"__brevll(l)", reversed(l, 64)},
      {"__mulhi(i, j)", Wide(i) * j >> 32}, {"__umulhi(u, v)", Bits(u) * v >> 32},
      {"__mul64hi(l, 1LL << 40)", l >> 24}, {"__umul64hi(l, 77)", high >> 32},
      {"__mul24(i, j)", int(Wide(i << 8 >> 8) * (j << 8 >> 8))}, {"__umul24(u, v)", (u & 0xffffff) * (v & 0xffffff)},
      {"__sad(i, j, 3)", unsigned(std::abs(Wide(i) - j) + 3)}, {"__usad(u, v, 3)", unsigned(std::abs(Wide(u) - v) + 3)},
      {"__byte_perm(u, v, 0x7410 + t % 8)", byte(t % 8) | byte(1) << 8 | byte(4) << 16 | byte(7) << 24},
      {"__funnelshift_l(u, v, t)", both << t >> 32}, {"__funnelshift_r(u, v, t)", unsigned(both >> t)},
      {"__float_as_int(x)", std::bit_cast<int>(x)}, {"__uint_as_float(__float_as_uint(x) ^ 1U << 31)", -x},
      {"__int_as_float(0x3f800000 + t)", 1 + t * FLT_EPSILON}, {"__double_as_longlong(d)", std::bit_cast<Wide>(d)},
      {"__hiloint2double(__double2hiint(d), __double2loint(d))", d},
      {"__float2int_rn(x)", int(std::rint(x))}, {"__float2int_rz(x)", int(x)}, {"__float2int_ru(x)", int(std::ceil(x))},
      {"__float2int_rd(x)", int(std::floor(x))}, {"__float2uint_rn(x)", unsigned(std::rint(std::max(x, 0.0F)))},
      {"__float2int_rz(y * 1e30f)", y < 0 ? INT_MIN : INT_MAX}, {"__double2ll_rd(d)", Wide(std::floor(d))},
      {"__double2int_rn(d)", int(std::rint(d))}, {"__float2ull_ru(x * x)", Bits(std::ceil(x * x))},
      {"__int2float_rn(i)", nearest}, {"__ll2double_rn(l)", double(l)}, {"__double2float_rn(d)", float(d)},
      {"__int2float_rd(i)", double(nearest) > i ? std::nextafter(nearest, -FLT_MAX) : nearest},
      {"__int2float_rz(-0xffffffc - t % 4)", -0xffffffp4F}, {"__uint2float_rz(all - t)", 0xffffffp8F},
      {"__ll2float_rz(LLONG_MAX - t)", 0xffffffp39F}, {"__ull2float_rz(~0ULL - t)", 0xffffffp40F},
      {"__ll2double_rz(LLONG_MAX - t)", 0x1.fffffffffffffp62}, {"__ull2double_rz(~0ULL - t)", 0x1.fffffffffffffp63},
      {"__double2float_rz(2 - 1e-9 * (t + 1))", 2 - FLT_EPSILON}, {"__float2int_rz(1e30f)", INT_MAX},
      {"__float2uint_rz(-2.0f)", 0}, {"__float2ll_rz(-1e30f)", LLONG_MIN}, {"__float2ull_rz(1e30f)", ~0ULL},
      {"__double2int_rz(-1e30)", INT_MIN}, {"__double2uint_rz(1e30)", UINT_MAX}, {"__double2ll_rz(d * 9)", Wide(d * 9)},
      {"__double2ull_rz(-2.0)", 0},
      {"__ull2double_rd(t)", double(t)}, {"__uint2float_rd(t)", float(t)}, {"__ull2float_rd(t)", float(t)},
      {"__double2float_ru(d)", float(d) < d ? std::nextafter(float(d), FLT_MAX) : float(d)},
      {"__fmaf_rn(x, y, 1)", std::fma(x, y, 1.0F)}, {"__fma_rn(d, e, 1)", std::fma(d, e, 1)}, {"__fdiv_rn(x, y)", x / y},
      {"__frcp_rn(y)", 1 / y}, {"__fsqrt_rn(x)", std::sqrt(x)}, {"__dsub_rn(d, e)", d - e},
      {"__saturatef(x)", std::clamp(x, 0.0F, 1.0F)}, {"__fdividef(x, y)", x / y, 1e-6}, {"__expf(x)", std::exp(x), 1e-5},
      {"__exp10f(x)", std::pow(10, x), 1e-5}, {"__logf(y)", std::log(y), 1e-5}, {"__log2f(y)", std::log2(y), 1e-5},
      {"__log10f(y)", std::log10(y), 1e-5}, {"__powf(y * y, x)", std::pow(y * y, x), 1e-5}, {"__tanf(x)", std::tan(x), 1e-5},
      {"(__sincosf(x, &s, &c), s - c)", std::sin(x) - std::cos(x), 1e-5}, {"__frsqrt_rn(y)", 1 / std::sqrt(y), 1e-6},
      {"min(i, j)", std::min(i, j)}, {"max(u, j)", std::max(u, v)}, {"min(l, m)", std::min(l, m)},
      {"max(x, y)", std::max(x, y)}, {"min(x, d)", std::min(double(x), d)}, {"max(x, NAN)", x}, {"abs(i)", std::abs(i)},
      {"abs(x)", std::abs(x)}, SAME(llabs(l)), SAME(std::max(x, y)), SAME(std::clamp(i, -5, 900)),
      {"__ldg(&in[t].x)", x}, {"__ldg(&in[t].l)", l}, {"__ldg((const signed char*)&in[t].i)", int8_t(i)},
      {"__ldg((const double2*)&in[t].d).y", e}, {"__ldg((const float4*)&in[t].x).y", y},
      {"__ldg((const ushort2*)&in[t].i).y", u >> 16}, {"__ldg((const uchar4*)&in[t].i).w", u >> 24},
  };
}

Rows maths(const Lanes& in, int t) {
  OPERANDS
  constexpr double kPi = std::numbers::pi;
  int k = 0;
  float s = 0;
  const double fraction = std::frexp(d, &k);
  const float rest = std::modf(x, &s);
  return {
      UNARY(sqrt), UNARY(fabs), UNARY(floor), UNARY(ceil), UNARY(trunc), UNARY(rint), UNARY(nearbyint), UNARY(round),
      UNARY(exp), UNARY(exp2), UNARY(expm1), UNARY(log), UNARY(log2), UNARY(log10), UNARY(log1p), UNARY(cbrt), UNARY(sin),
      UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan), UNARY(sinh), UNARY(cosh), UNARY(tanh), UNARY(asinh),
      UNARY(acosh), UNARY(atanh), UNARY(erf), UNARY(erfc), UNARY(tgamma), UNARY(lgamma), UNARY(lrint), UNARY(llround),
      BINARY(pow), BINARY(atan2), BINARY(hypot), BINARY(fmod), BINARY(remainder), BINARY(fdim), BINARY(fmin), BINARY(fmax),
      BINARY(copysign), SAME(nextafterf(x, y)), SAME(nextafter(d, e)), NEAR(lgamma(d * 99)), NEAR(sqrt(t)), NEAR(pow(2, t)),
      NEAR(pow(x, 2.0)), {"pow(x, 3)", x * x * x, 1e-6}, SAME(fmaf(x, y, x)), SAME(std::fma(d, e, d)), SAME(ldexpf(x, t)),
      SAME(scalbn(d, -t)), SAME(ilogbf(y)), SAME(std::isnan(sqrtf(x))), SAME(std::isinf(1 / x)), SAME(std::isfinite(1 / d)),
      SAME(std::signbit(x)), {"rsqrtf(y)", 1 / std::sqrt(y), 1e-6}, {"rsqrt(e)", 1 / std::sqrt(e)},
      {"norm3df(x, y, 2)", std::hypot(x, y, 2.0F), 1e-6}, SAME(nanf("")),
      {"exp10f(x)", std::pow(10, x), 1e-6}, {"sinpif(x)", std::sin(kPi * x), 1e-6}, {"cospi(d)", std::cos(kPi * d), 1e-14},
      {"sinpif(t)", 0.0}, {"cospif(t + 0.5f)", 0.0}, {"normcdff(x)", (1 + std::erf(x / std::sqrt(2))) / 2, 1e-6},
      {"(sincosf(x, &s, &c), s - c)", std::sin(x) - std::cos(x), 1e-6},
      {"(sincospif(x, &s, &c), s - c)", std::sin(kPi * x) - std::cos(kPi * x), 1e-6},
      {"frexp(d, &k)", fraction}, {"k", k}, {"modff(x, &s)", rest}, {"s", s}, {"(modf(d, &w), w)", std::trunc(d)},
  };
}

Rows exchanges(const Lanes& in, int t) {
  const auto where = [&in](auto holds) {
    unsigned mask = 0;
    for (int lane = 0; lane < warps::kLanes; ++lane) mask |= unsigned(holds(in[lane])) << lane;
    return mask;
  };
  const unsigned negative = where([](auto lane) { return lane.x < 0; });
  return {
      {"__shfl_sync(all, x, 5)", in[5].x}, {"__shfl_sync(all, i, t + 1)", in[(t + 1) % 32].i},
      {"__shfl_sync(all, u, 11, 8)", unsigned(in[t / 8 * 8 + 3].i)}, {"__shfl_sync(all, d, 31 - t)", in[31 - t].d},
      {"__shfl_up_sync(all, x, 3)", in[t < 3 ? t : t - 3].x}, {"__shfl_up_sync(all, l, 1, 4)", in[t % 4 ? t - 1 : t].l},
      {"__shfl_down_sync(all, i, 16)", in[t < 16 ? t + 16 : t].i},
      {"__shfl_down_sync(all, d, 2, 16)", in[t % 16 < 14 ? t + 2 : t].d}, {"__shfl_xor_sync(all, x, 9)", in[t ^ 9].x},
      {"__shfl_xor_sync(all, l, 8, 8)", in[t & ~8].l}, {"__shfl_xor_sync(all, short(i), 1)", short(in[t ^ 1].i)},
      {"t < 16 ? __shfl_xor_sync(0xffff, i, 3) : 0", t < 16 ? in[t ^ 3].i : 0},
      {"__ballot_sync(all, x < 0)", negative}, {"__any_sync(all, x < 0)", 1}, {"__any_sync(all, x > 9)", 0},
      {"__all_sync(all, x < 0)", 0}, {"__all_sync(all, x < 9)", 1}, {"__uni_sync(all, x > 9)", 1},
      {"__activemask()", ~0U}, {"x < 0 ? __activemask() : 0", in[t].x < 0 ? negative : 0},
      {"__match_any_sync(all, i & 3)", where([&](auto lane) { return (lane.i & 3) == (in[t].i & 3); })},
      {"__match_any_sync(all, l >> 62 << 62)", where([&](auto lane) { return lane.l >> 62 == in[t].l >> 62; })},
      {"__match_all_sync(all, x, &k) + k", 0}, {"__match_all_sync(all, in[0].e, &k) - k", ~0U - 1},
      {"__syncthreads_count(x < 0)", std::popcount(negative)}, {"__syncthreads_and(x < 0) != 0", 0},
      {"__syncthreads_or(x < 0) != 0", 1}, {"warpSize", 32},
  };
}
// clang-format on
// NOLINTEND

void check(Rows (*rowsOf)(const Lanes&, int)) {
  const Lanes in = someOperands();
  std::string source = kOpening;
  const Rows rows = rowsOf(in, 0);
  for (const Row& row : rows) source += std::string("*out = bitsOf(") + row.text + "), out += 32;\n";
  const std::vector<Bits> room(rows.size() * warps::kLanes);
  const Ran ran = compileAndRun(
      source + "}", {.block = {warps::kLanes}, .buffers = {bufferOf("in", in), bufferOf("out", room)}});
  QVERIFY2(ran.trouble.isEmpty(), qPrintable(ran.trouble));

  const std::vector<Bits> out = valuesOf<Bits>(ran.report.buffers[1]);
  QMap<QString, QString> wrong;
  for (int lane = 0; lane < warps::kLanes; ++lane) {
    for (std::size_t place = lane; const Row& row : rowsOf(in, lane)) {
      const Bits got = out[std::exchange(place, place + warps::kLanes)];
      if (!row.accepts(got))
        wrong[row.text] = QString("%1 in lane %2 is %3, not %4")
                              .arg(row.text)
                              .arg(lane)
                              .arg(got, 0, 16)
                              .arg(row.bits, 0, 16);
    }
  }
  QVERIFY2(wrong.isEmpty(), qPrintable(wrong.values().join('\n')));
}

}  // namespace

class TestKernelExpressions : public QObject {
  Q_OBJECT

 private slots:
  void operatorsAndConstants() { check(operators); }
  void intrinsicFunctions() { check(intrinsics); }
  void mathsFunctions() { check(maths); }
  void shufflesAndVotes() { check(exchanges); }
};

KS_GUILESS_SUITE(TestKernelExpressions)
#include "test_kernel_expressions.moc"
