// Kernels of the kinds that a course writes, compiled and run on the model.

#include <numeric>

#include "gpu/warps/library.h"
#include "tests/support/compiled.h"

using namespace ks;
using namespace ks::test;

namespace {

constexpr int kCount = 256;

/// Small whole numbers, so that sums are exact in any order.
float input(int index) {
  return static_cast<float>(index * 37 % 101);
}

int whole(int index) {
  return static_cast<int>(input(index));
}

std::vector<float> tabulated(int count, const std::function<double(int)>& value) {
  std::vector<float> values(count);
  for (int index = 0; index < count; ++index) values[index] = static_cast<float>(value(index));
  return values;
}

double sumOver(int count, const std::function<double(int)>& term) {
  const std::vector<float> terms = tabulated(count, term);
  return std::accumulate(terms.begin(), terms.end(), 0.0);
}

/// For `kernel(const float* in, float* out, int n)`.
warps::Launch launchOf(warps::Dim3 grid, warps::Dim3 block, int sharedBytes = 0) {
  return {.grid = grid,
          .block = block,
          .sharedBytes = sharedBytes,
          .buffers = {bufferOf("in", tabulated(kCount, input)), bufferOf("out", std::vector<float>(kCount))},
          .sizes = {{"n", kCount}},
          .constants = {bufferOf("taps", std::vector<float>{3, 5, 7, 11})}};
}

/// The kernel raises no fault, and its output starts with these values.
void check(const std::string& source, const warps::Launch& launch, const std::vector<float>& wanted) {
  const Ran ran = compileAndRun(source, launch);
  QVERIFY2(ran.trouble.isEmpty(), qPrintable(ran.trouble));
  const std::vector<float> out = valuesOf<float>(ran.report.buffers[1]);
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    QVERIFY2(out[index] == wanted[index],
             qPrintable(QString("out[%1] is %2, not %3").arg(index).arg(out[index]).arg(wanted[index])));
  }
}

/// Runs one warp through these lines, of which the first is line 2.
Ran runLines(const std::string& lines) {
  return compileAndRun(
      "__global__ void kernel(const float* in, float* out, int n) { const int t = threadIdx.x;\n" + lines +
          "\n}",
      launchOf({}, {warps::kLanes}), {.warp = 10'000});
}

std::string formattedWith(std::string_view format, const std::vector<std::uint64_t>& arguments) {
  std::size_t used = 0;
  return warps::formatted(
      format, [&](int) { return arguments[used++ % arguments.size()]; },
      [](std::uint64_t) { return "text"; });
}

}  // namespace

// The tests are defined outside the class, since moc cannot read raw strings.
class TestKernelLanguage : public QObject {
  Q_OBJECT

 private slots:
  void gridsHaveThreeDimensions();
  void aTiledProductOfMatrices();
  void aTemplateReducesInDynamicSharedMemory();
  void theLastBlockFinishesASum();
  void aScanAndASort();
  void constantGlobalAndLocalArrays();
  void functionsAndStructsThatAreNotInlined();
  void classesLambdasAndBranches();
  void atomicsOfEveryType();
  void vectorsBytesAndUnions();
  void aVectorIsCopiedInOneAccessOnItsLine();
  void aSwitchReadsNoTable();
  void theOptimiserHidesNoFault_data();
  void theOptimiserHidesNoFault();
  void printfPrints();
  void anyFormatIsSafe();
};

void TestKernelLanguage::gridsHaveThreeDimensions() {
  check(R"(
    __device__ unsigned flat(uint3 at, dim3 size) { return (at.z * size.y + at.y) * size.x + at.x; }
    extern "C" __global__ void __launch_bounds__(64, 2) kernel(const float* __restrict__ in, float* __restrict__ out, int n) {
      const dim3 block = blockDim;
      const size_t i = flat(blockIdx, gridDim) * block.x * block.y * block.z + flat(threadIdx, block);
      if (i >= n) return;
      out[i] = in[i] + 1000 * threadIdx.z + 10000 * blockIdx.y;
    })",
        launchOf({2, 3, 2}, {5, 2, 3}),
        tabulated(kCount, [](int i) { return whole(i) + 1000 * (i % 30 / 10) + 10000 * (i / 60 % 3); }));
}

void TestKernelLanguage::aTiledProductOfMatrices() {
  check(R"(
    #define TILE 8
    __global__ void kernel(const float* in, float* out, int) {
      __shared__ float a[TILE][TILE], b[TILE][TILE + 1];
      const int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
      float sum = 0;
      for (int first = 0; first < gridDim.x * TILE; first += TILE) {
        a[y][x] = in[row * 16 + first + x];
        b[y][x] = in[(first + y) * 16 + column];
        __syncthreads();
        #pragma unroll
        for (int k = 0; k < TILE; ++k) sum += a[y][k] * b[k][x];
        __syncthreads();
      }
      out[row * 16 + column] = sum;
    })",
        launchOf({2, 2}, {8, 8}), tabulated(kCount, [](int i) {
          return sumOver(16, [i](int k) { return input(i / 16 * 16 + k) * input(k * 16 + i % 16); });
        }));
}

void TestKernelLanguage::aTemplateReducesInDynamicSharedMemory() {
  check(R"(
    template <class T> __device__ __forceinline__ T warpSum(T value) {
      for (int by = warpSize / 2; by > 0; by /= 2) value += __shfl_down_sync(0xffffffff, value, by);
      return value;
    }
    template <unsigned kBlock> __global__ void kernel(const float* in, float* out, int n) {
      extern __shared__ double part[];
      const unsigned t = threadIdx.x;
      part[t] = 0;
      for (int i = blockIdx.x * kBlock + t; i < n; i += gridDim.x * kBlock) part[t] += in[i];
      __syncthreads();
      if (t >= 32) return;
      volatile double* own = part;
      if constexpr (kBlock >= 64) own[t] += own[t + 32];
      __syncwarp();
      const double sum = warpSum(part[31 - t]);
      if (t == 0) atomicAdd(out, sum);
    }
    template __global__ void kernel<64>(const float*, float*, int);)",
        launchOf({3}, {64}, 64 * 8), {static_cast<float>(sumOver(kCount, input)), 0});
}

void TestKernelLanguage::theLastBlockFinishesASum() {
  check(R"(
    __device__ unsigned done = 0;
    __device__ volatile float parts[4];
    __global__ void kernel(const float* in, float* out, int) {
      __shared__ float sum;
      __shared__ bool last;
      if (threadIdx.x == 0) sum = 0;
      __syncthreads();
      atomicAdd(&sum, in[blockIdx.x * 64 + threadIdx.x]);
      __syncthreads();
      if (threadIdx.x == 0) {
        parts[blockIdx.x] = sum;
        __threadfence();
        last = atomicInc(&done, gridDim.x) == gridDim.x - 1;
      }
      __syncthreads();
      if (last && threadIdx.x < 4) atomicAdd(out, parts[threadIdx.x]);
    })",
        launchOf({4}, {64}), {static_cast<float>(sumOver(kCount, input))});
}

void TestKernelLanguage::aScanAndASort() {
  std::vector<float> wanted = tabulated(128, input);
  std::ranges::sort(wanted);
  for (int i = 0; i < 128; ++i) wanted.push_back(static_cast<float>(sumOver(i + 1, input)));
  check(R"(
    __global__ void kernel(const float* in, float* out, int) {
      __shared__ float keys[128], sums[2][128];
      const int t = threadIdx.x;
      float *from = sums[0], *to = sums[1];
      from[t] = keys[t] = in[t];
      for (int by = 1; by < blockDim.x; by <<= 1, std::swap(from, to)) {
        __syncthreads();
        to[t] = from[t] + (t >= by ? from[t - by] : 0);
      }
      for (int run = 2; run <= blockDim.x; run *= 2) {
        for (int by = run / 2; by > 0; by /= 2) {
          const int other = t ^ by;
          if (other > t && (keys[t] > keys[other]) == !(t & run)) std::swap(keys[t], keys[other]);
          __syncthreads();
        }
      }
      out[t] = keys[t];
      out[128 + t] = from[t];
    })",
        launchOf({}, {128}), wanted);
}

void TestKernelLanguage::constantGlobalAndLocalArrays() {
  check(R"(
    __constant__ float taps[4];
    __constant__ short signs[2][2] = {{1, -1}, {-2, 0}};
    __device__ double scale = 0.5;
    __device__ const float2 corners[] = {{1, 2}, {3, 4}};
    __global__ void kernel(const float* in, float* out, int n) {
      const int t = threadIdx.x;
      const int primes[] = {2, 3, 5, 7, 11};
      unsigned char seen[20] = {};
      float window[4];
      memcpy(window, in + t, sizeof window);
      for (int k = 0; k < n / 64; ++k) ++seen[int(window[k]) % 20];
      float sum = 0;
      for (int k = 0; k < 4; ++k) sum += taps[k] * window[k];
      out[t] = sum * scale + signs[t & 1][t >> 1 & 1] + primes[t % 5] * seen[t % 20] + "warp"[t % 4] + corners[t % 2].y;
      memset(out + 64 + t, 0, n / 64);
    })",
        launchOf({}, {64}), tabulated(64, [](int t) {
          const double seen = sumOver(4, [t](int k) { return whole(t + k) % 20 == t % 20; });
          return sumOver(4,
                         [t](int k) {
                           return std::array{3, 5, 7, 11}[k] * whole(t + k);
                         }) /
                     2 +
                 std::array{1, -2, -1, 0}[t % 4] + std::array{2, 3, 5, 7, 11}[t % 5] * seen + "warp"[t % 4] +
                 2 + t % 2 * 2;
        }));
}

void TestKernelLanguage::functionsAndStructsThatAreNotInlined() {
  check(R"(
    struct Body { float3 at; char kind; double mass; short tags[3]; };
    __device__ __noinline__ Body heavier(Body body, bool twice, signed char by) {
      body.mass *= twice ? 2 : 1;
      body.tags[body.kind] += by;
      return body;
    }
    __device__ __noinline__ float4 operator+(float4 a, const float4& b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
    __device__ __noinline__ void add(float* to, const float* from) { *to += *from; }
    __device__ __noinline__ float sum(const float* values) { __syncthreads(); return values[0] + values[39]; }
    __device__ int fibonacci(int k) { return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2); }
    __global__ void kernel(const float* in, float* out, int) {
      __shared__ float row[40];
      const int t = threadIdx.x;
      const Body body = heavier({make_float3(1, 2, in[t]), char(t % 3), 1.5, {4, 5, 6}}, t & 1, -t);
      float own = body.at.z + body.mass + body.tags[1] + (make_float4(1, 2, 3, t) + make_float4(0, 0, 0, 5)).w;
      row[t] = fibonacci(t % 9);
      add(&own, t % 2 ? &row[t] : &in[t]);
      own += sum(row);
      add(out + t, &own);
    })",
        launchOf({}, {40}), tabulated(40, [](int t) {
          const int added = t % 2 == 1 ? std::array{0, 1, 1, 2, 3, 5, 8, 13, 21}[t % 9] : whole(t);
          return whole(t) + 1.5 * (1 + t % 2) + (t % 3 == 1 ? 5 - t : 5) + t + 5 + added + 2;
        }));
}

void TestKernelLanguage::classesLambdasAndBranches() {
  check(R"(
    enum class Step { Halve, Triple };
    class Walk {
     public:
      __device__ explicit Walk(int start) : at_(start) {}
      __device__ bool take(Step step) { return (at_ = step == Step::Halve ? at_ / 2 : 3 * at_ + 1) != 1; }
      __device__ bool odd() const { return at_ & 1; }
     private:
      long at_;
    };
    template <class Body> __device__ void repeat(int times, Body body) { while (times--) body(); }
    __global__ void kernel(const float* in, float* out, int) {
      const int t = threadIdx.x;
      int steps = 0;
      Walk walk(t + 2);
      do ++steps; while (walk.take(walk.odd() ? Step::Triple : Step::Halve));
      switch (t % 8) {
        case 0: steps += in[t];
        case 1: steps *= 2; break;
        case 2: repeat(t, [&] { steps += in[1]; }); break;
        case 3: return;
        case 4: goto done;
        case 5: steps -= in[0] + 1; break;
        default:
          for (int k = 0;; ++k) {
            if (k % 2) continue;
            if (in[k] > t) break;
            ++steps;
          }
      }
      steps += 1000;
    done:
      out[t] = steps;
    })",
        launchOf({}, {64}), tabulated(64, [](int t) {
          int steps = 0;
          for (int at = t + 2; at != 1; at = at % 2 == 0 ? at / 2 : 3 * at + 1) ++steps;
          int low = 0;
          while (whole(2 * low) <= t) ++low;
          return std::array{2 * (steps + whole(t)), 2 * steps, steps + t * whole(1), -1000,
                            steps - 1000,           steps - 1, steps + low,          steps + low}[t % 8] +
                 1000;
        }));
}

void TestKernelLanguage::atomicsOfEveryType() {
  const auto sum = static_cast<float>(sumOver(64, input));
  const float most = std::ranges::max(tabulated(64, input));
  check(R"(
    using Bits = unsigned long long;
    struct Cells { int i[8]; unsigned u[6]; Bits b[4]; long long l; float f[3]; double d; };
    __device__ Cells cells;
    __device__ void update(Cells& c, int t, int x) {
      atomicAdd(c.i, x), atomicSub(c.i + 1, x), atomicMin(c.i + 2, -x), atomicMax(c.i + 3, x - 9);
      atomicOr(c.i + 4, 1 << t % 8), atomicXor(c.i + 5, t + 1), atomicExch(c.i + 6, 7), atomicAnd(c.i + 7, t);
      atomicInc(c.u, 9), atomicDec(c.u + 1, 9), atomicMax(c.u + 2, t - 1U), atomicSub(c.u + 3, 1);
      if (atomicCAS(c.u + 4, 0, t + 1) == 0) atomicAdd(c.u + 5, 1);
      atomicAdd(c.b, Bits(x) << 32), atomicMax(c.b + 1, Bits(x) << 40), atomicCAS(c.b + 2, 0, 1ULL << 33);
      atomicOr(c.b + 3, 1ULL << t), atomicMin(&c.l, -x), atomicAdd(c.f, x), atomicExch(c.f + 1, 2.5f), atomicAdd(&c.d, x);
      int* bits = (int*)(c.f + 2);
      for (int old = 0, seen; (seen = atomicCAS(bits, old, __float_as_int(__int_as_float(old) + x))) != old;) old = seen;
    }
    __global__ void kernel(const float* in, float* out, int) {
      __shared__ Cells near;
      if (threadIdx.x == 0) near = {};
      __syncthreads();
      update(near, threadIdx.x, in[threadIdx.x]);
      update(cells, threadIdx.x, in[threadIdx.x]);
      __syncthreads();
      if (threadIdx.x > 1) return;
      const Cells& c = threadIdx.x ? cells : near;
      out += 23 * threadIdx.x;
      for (int x : c.i) *out++ = x;
      for (int k = 0; k < 6; ++k) *out++ = k == 4 ? c.u[k] > 0 : int(c.u[k]);
      for (Bits x : c.b) *out++ = x;
      for (float x : c.f) *out++ = x;
      out[0] = c.l, out[1] = c.d;
    })",
        launchOf({}, {64}), tabulated(46, [=](int index) {
          return std::array<float, 23>{
              sum, -sum, -most,         most - 9,       255,     64,      7,   0,   4,   6,     -1, -64,
              1,   1,    sum * 0x1p32F, most * 0x1p40F, 0x1p33F, 0x1p64F, sum, 2.5, sum, -most, sum}[index %
                                                                                                     23];
        }));
}

void TestKernelLanguage::vectorsBytesAndUnions() {
  check(R"(
    struct Flags { unsigned low : 3; int high : 5; bool set : 1; };
    __global__ void kernel(const float* in, float* out, int) {
      __shared__ uchar4 pixels[32];
      __shared__ short2 pairs[32];
      __shared__ Flags flags[32];
      const int t = threadIdx.x, other = 31 - t;
      union { float4 whole; float parts[4]; } read;
      read.whole = reinterpret_cast<const float4*>(in)[t];
      pixels[t] = make_uchar4(read.whole.x, read.whole.y, t + 240, read.parts[t % 4]);
      pairs[t] = make_short2(-t, t);
      flags[t] = {unsigned(t), t, t > 9};
      __syncwarp();
      uchar4 pixel = pixels[other];
      pixel.x += pixel.y;
      const short2 pair = pairs[other];
      const Flags f = flags[other];
      reinterpret_cast<float4*>(out)[other] = {float(pixel.x), float(pixel.z + pixel.w), float(pair.x * pair.y), float(f.low + f.high + f.set)};
    })",
        launchOf({}, {32}), tabulated(128, [](int i) {
          const int t = i / 4;
          return std::array{whole(4 * t) + whole(4 * t + 1), (t + 240) % 256 + whole(4 * t + t % 4), -t * t,
                            t % 8 + (t < 16 ? t : t - 32) + (t > 9 ? 1 : 0)}[i % 4];
        }));
}

void TestKernelLanguage::aVectorIsCopiedInOneAccessOnItsLine() {
  const Ran ran = runLines(R"(((float2*)out)[t] = ((const float2*)in)[t]; __syncwarp();
    ((float4*)out)[t] = ((const float4*)in)[t]; __syncwarp();
    const int4 held = ((const int4*)in)[t + 1]; ((int4*)out)[t + 32] = held; __syncwarp();
    ((double2*)out)[t] = ((const double2*)in)[t]; __syncwarp();
    ((uchar4*)out)[t] = ((const uchar4*)in)[t]; __syncwarp();
    ((float4*)out)[t] = __ldg((const float4*)in + t + 2);)");
  QCOMPARE(ran.trouble, "");
  QList<int> lines;
  for (const auto& [line, counts] : ran.report.lines)
    if (counts.globalLoadRequests == 1 && counts.globalStoreRequests == 1) lines << line;
  QCOMPARE(lines, QList({2, 3, 4, 5, 6, 7}));
}

void TestKernelLanguage::aSwitchReadsNoTable() {
  const Ran ran = runLines(
      "switch (t) { case 0: n = 5; break; case 1: n = 91; break; case 2: n = 3; break;\n"
      "case 3: n = 17; break; case 4: n = 44; break; default: n = 7; } out[t] = n;");
  QCOMPARE(ran.trouble, "");
  QCOMPARE(ran.report.counts.globalLoadRequests, 0);
}

void TestKernelLanguage::theOptimiserHidesNoFault_data() {
  QTest::addColumn<QString>("lines");
  QTest::addColumn<QString>("fault");
  QTest::newRow("never written") << "__shared__ float row[32];\nout[t] = row[t];"
                                 << "3 uninitialised";
  QTest::newRow("one never written") << "__shared__ int sum;\nout[t] = sum;"
                                     << "3 uninitialised";
  QTest::newRow("never read") << "__shared__ float row[16];\nrow[t] = 1;"
                              << "3 out-of-bounds";
  QTest::newRow("empty loop") << "while (true) {}"
                              << "2 endless";
  QTest::newRow("idle loop") << "for (unsigned k = 1; k != n; k += 2) {}"
                             << "2 endless";
  QTest::newRow("null") << "float* none = nullptr;\n*none = 1;"
                        << "3 out-of-bounds";
  QTest::newRow("wrapper") << "\natomicAdd(out + n, 1);"
                           << "3 out-of-bounds";
  QTest::newRow("vector") << "\n((float4*)(out + 1))[t] = make_float4(1, 2, 3, t);"
                          << "3 misaligned";
  QTest::newRow("assert") << "assert(t < n);\nassert(t < 31);"
                          << "3 assertion";
}

void TestKernelLanguage::theOptimiserHidesNoFault() {
  QFETCH(QString, lines);
  QFETCH(QString, fault);
  const QString trouble = runLines(lines.toStdString()).trouble;
  QVERIFY2(trouble.startsWith(fault), qPrintable(trouble));
}

void TestKernelLanguage::printfPrints() {
  const Ran ran = runLines(R"(if (t == 1 || t == 2)
      printf("%d|%5.1f|%-4s|%c|%lld|%#x|%zu|%hhd|%*d|%e|100%%\n", -t, in[t], t == 1 ? "a" : "bc", 'A' + t, -(1LL << 40),
             t * 255U, sizeof(float4), t + 254, 3, t, in[t] / 8.0);
    __syncwarp();
    const char* words[] = {"done", "never", "nor this"};
    if (t == 0) printf("%s\n", words[n % 4]);)");
  QCOMPARE(ran.trouble, "");
  QCOMPARE(ran.report.printed.c_str(),
           "-1| 37.0|a   |B|-1099511627776|0xff|16|-1|  1|4.625000e+00|100%\n"
           "-2| 74.0|bc  |C|-1099511627776|0x1fe|16|0|  2|9.250000e+00|100%\ndone\n");
}

void TestKernelLanguage::anyFormatIsSafe() {
  QCOMPARE(formattedWith("%n %q %1$d %", {1}).c_str(), "%n %q %1$d %");
  QCOMPARE(formattedWith("%s %.2s %p %+05d %*d|", {0, 1, 255, 7, 0xfffffffd, 1}).c_str(),
           "(null) te 0xff +0007 1  |");
  QVERIFY(formattedWith("%99999999999d%*.*f", {0x7fffffff}).size() < 2000);
  QVERIFY(formattedWith(QString("%500d").repeated(9000).toStdString(), {1}).size() <
          warps::kMaxPrintedBytes + 2000);
  for (const char* flags : {"", "-", "+", " ", "#", "0", "-+ #0"}) {
    for (const char* size : {"", "*", ".", ".*", "9.4", "hh", "ll"}) {
      for (const char letter : std::string_view("diuoxXfFeEgGaAcsp%"))
        QVERIFY(formattedWith(std::string("%") + flags + size + letter + '|', {~0ULL, 65, 1ULL << 63})
                    .ends_with('|'));
    }
  }
}

KS_GUILESS_SUITE(TestKernelLanguage)
#include "test_kernel_language.moc"
