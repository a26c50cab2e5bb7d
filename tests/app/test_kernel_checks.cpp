// The model's checks, its reconvergence and its traces. Each kernel's body begins on line 2.

#include "gpu/warps/ptx/block_order.h"
#include "tests/support/compiled.h"

using namespace ks;
using namespace ks::test;
using namespace ks::warps;

namespace {

constexpr int kCount = 256;
constexpr Budget kSmallBudget{100'000, 400'000};

Launch launchOf(int blocks, int threads) {
  std::vector<float> in(kCount);
  std::iota(in.begin(), in.end(), 1.0F);
  Launch launch;
  launch.grid.x = blocks;
  launch.block.x = threads;
  launch.buffers = {bufferOf("in", in), bufferOf("out", std::vector<float>(kCount))};
  launch.sizes = {{"n", kCount}};
  return launch;
}

std::string sourceOf(const QString& body) {
  return "__global__ void kernel(const float* in, float* out, int n) { const int t = threadIdx.x;\n" +
         body.toStdString() + "\n}\n";
}

Ran ran(const QString& body, int blocks = 2, int threads = 64) {
  return compileAndRun(sourceOf(body), launchOf(blocks, threads), kSmallBudget);
}

Counts countsOn(const Report& report, int line) {
  const auto found = std::ranges::find(report.lines, line, &LineCounts::line);
  return found == report.lines.end() ? Counts() : found->counts;
}

}  // namespace

class TestKernelChecks : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aFaultIsFoundAndWorded_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("start");
    QTest::addColumn<QString>("words");
    const auto row = [](const char* name, const char* body, const char* start, const char* words) {
      QTest::newRow(name) << body << start << words;
    };
    row("before the start", "out[blockIdx.x * 64 + t] = in[t - 1];", "2 out-of-bounds",
        "reads in[-1], which lies before");
    row("far past the end", "out[blockIdx.x * 64 + t] = in[t * 100000000u];", "2 out-of-bounds",
        "Thread 1 of block 0 reads in[100000000]");
    row("a wild pointer", "*reinterpret_cast<float*>(size_t(n) * 4) = t;", "2 out-of-bounds",
        "points into no array");
    row("into the next shared array",
        "__shared__ float a[32], b[64]; b[t] = t;\na[t] = t;\n__syncthreads(); out[blockIdx.x * 64 + t] = "
        "a[t % 7] + b[t ^ 1];",
        "3 out-of-bounds", "Thread 32 of block 0 writes a[32], but `a` has only 32 elements");
    row("no dynamic memory", "extern __shared__ float tile[];\ntile[t] = t;", "3 out-of-bounds",
        "gives it no shared memory");
    row("a local array",
        "float own[8]; for (int k = 0; k < 8; ++k) own[k] = in[k];\nout[blockIdx.x * 64 + t] = own[t];",
        "3 out-of-bounds", "Thread 8 of block 0 reads element 8 of its own arrays");
    row("a vector", "reinterpret_cast<float4*>(out + 1)[0] = make_float4(t, 0, 0, 0);", "2 misaligned",
        "byte 4, which is no multiple of 16");
    row("blocks", "if (t == 0) out[0] = blockIdx.x + 1;", "2 race",
        "which thread 0 of block 0 wrote on line 2. Blocks run in any order");
    row("a lost update", "out[0] += in[t];", "2 race",
        "Blocks run in any order, and no barrier reaches across them. Many threads");
    row("lanes in one store", "out[blockIdx.x * 2 + t / 32] = t + 1;", "2 race",
        "Only one of the two values");
    row("the input is written",
        "if (blockIdx.x == 0) out[t] = in[t];\nelse const_cast<float*>(in)[t + 1] = 0;", "3 race",
        "read on line 2");
    row("no second barrier",
        "__shared__ float s[64]; float sum = 0; for (int k = 0; k < n / 64; ++k) {\ns[t] = in[k * 64 + t]; "
        "__syncthreads();\n"
        "sum += s[63 - t]; }\nout[blockIdx.x * 64 + t] = sum;",
        "4 race", "wrote on line 3");
    row("warp-synchronous",
        "__shared__ volatile float s[64]; s[t] = in[t]; __syncthreads();\n"
        "if (t < 16) { s[t] += s[t + 16]; s[t] += s[t + 8]; }\nif (t == 0) out[blockIdx.x] = s[0];",
        "3 race", "__syncwarp()");
    row("only half a warp has met",
        "__shared__ float s[64]; s[t] = in[t]; __syncwarp(t % 32 < 16 ? 0xffff : "
        "0xffff0000);\nout[blockIdx.x * 64 + t] = s[t ^ 16];",
        "3 race", "wrote on line 2");
    row("cleared without a barrier",
        "__shared__ int bins[1]; if (t == 0) bins[0] = 0;\natomicAdd(bins, 1);\n__syncthreads(); if (t == 0) "
        "out[blockIdx.x] = bins[0];",
        "3 race", "wrote on line 2");
    row("added to before it is set",
        "__shared__ float s[64];\ns[t] += in[t]; __syncthreads();\nout[blockIdx.x * 64 + t] = s[t ^ 1];",
        "3 uninitialised", "Thread 0 of block 0 reads s[0]");
    row("left by the block before",
        "__shared__ float s[64]; if (blockIdx.x == 0) s[t] = t; __syncthreads();\nout[blockIdx.x * 64 + t] = "
        "s[t ^ 1];",
        "3 uninitialised", "Thread 0 of block 1");
    row("a barrier in a branch", "if (t < 40)\n__syncthreads();\nout[blockIdx.x * 64 + t] = t;", "3 barrier",
        "Only 40 of a block's 64 threads reach this barrier: thread 40 of block 0 leaves");
    row("a barrier in each arm",
        "if (t < 32) { out[blockIdx.x * 64 + t] = in[t];\n__syncthreads(); } else { out[blockIdx.x * 64 + t] "
        "= 2;\n__syncthreads(); }",
        "3 barrier", "waits at another, on line 4");
    row("an unset pointer", "float* p; p[t] = 1;", "2:", "error: variable 'p' is uninitialized");
    row("a host function", "out[t] = rand();", "2:", "Is __device__ missing");
    row("a barrier in an uneven loop", "for (int k = t; k < 100; k += 64)\n__syncthreads();", "3 barrier",
        "reach this barrier");
    row("a shuffle from an absent lane",
        "if (t % 32 < 20)\nout[blockIdx.x * 64 + t] = __shfl_down_sync(~0u, in[t], 4);", "3 barrier",
        "Thread 16 of block 0 takes a value from lane 20");
    row("the outer loop",
        "float sum = 0;\nfor (int k = 0; k != n + 1; k += 2)\n_Pragma(\"unroll 1\") for (int j = 0; j < n; "
        "++j) sum += in[j];\nout[t] = sum;",
        "3 endless", "100,000 instructions");
    row("an empty loop", "while (n > 0) {}", "2 endless", "still running");
    row("a flag that nobody sets", "while (*reinterpret_cast<volatile float*>(out) == 0) {}", "2 endless",
        "still running");
  }

  void aFaultIsFoundAndWorded() {
    QFETCH(const QString, body);
    QFETCH(const QString, start);
    QFETCH(const QString, words);
    const QString first = ran(body).trouble.section('\n', 0, 0);
    QVERIFY2(first.startsWith(start) && first.contains(words), qPrintable(first));
  }

  void rightKernelsRaiseNoAlarm_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<float>("first");
    const auto row = [](const char* name, const char* body, float first) {
      QTest::newRow(name) << body << first;
    };
    row("all store the same", "if (in[t] > 3) out[0] = 7;", 7);
    row("in place",
        "out[blockIdx.x * 64 + t] += in[t]; __syncthreads(); if (t == 0) out[blockIdx.x * 64] += "
        "out[blockIdx.x * 64 + 40];",
        42);
    row("neighbouring bytes",
        "__shared__ char s[64]; s[t] = t; __syncthreads(); out[blockIdx.x * 64 + t] = s[63 - t];", 63);
    row("__syncwarp",
        "__shared__ float s[64]; s[t] = in[t]; __syncthreads();"
        "if (t < 32) for (int d = 32; d > 0; d /= 2) { const float v = s[t] + s[t + d]; __syncwarp(); s[t] = "
        "v; __syncwarp(); }"
        "if (t == 0) out[blockIdx.x] = s[0];",
        2080);
    row("halves that meet apart",
        "__shared__ float s[64]; s[t] = in[t]; __syncwarp(t % 32 < 16 ? 0xffff : 0xffff0000); out[blockIdx.x "
        "* 64 + t] = s[t ^ 8];",
        9);
    row("a return that nobody takes",
        "__shared__ float s[64]; s[t] = t; if (t % 2) { if (in[t] < 0) return; s[t] = in[t]; } "
        "__syncthreads();"
        "out[blockIdx.x * 64 + t] = s[t ^ 1];",
        2);
    row("a maximum by compare-and-swap",
        "int* at = reinterpret_cast<int*>(out); int old = *at, guess; do { guess = old;"
        "old = atomicCAS(at, guess, __float_as_int(fmaxf(in[t], __int_as_float(guess)))); } while (old != "
        "guess);",
        64);
    row("a lock",
        "int* lock = reinterpret_cast<int*>(out + 1); while (atomicCAS(lock, 0, 1) != 0) {}"
        "__threadfence(); out[0] += 1; __threadfence(); atomicExch(lock, 0);",
        128);
    row("a warp waits for a later one",
        "int* flag = reinterpret_cast<int*>(out + 2 + blockIdx.x); if (t == 0) { while (atomicAdd(flag, 0) "
        "== 0) {} out[blockIdx.x] = 5; }"
        "if (t == 63) atomicExch(flag, 1);",
        5);
    row("the last block sums",
        "if (t > 0) return; out[1 + blockIdx.x] = in[blockIdx.x]; __threadfence();"
        "if (atomicAdd(reinterpret_cast<int*>(out + 9), 1) == 1) out[0] = out[1] + out[2];",
        3);
  }

  void rightKernelsRaiseNoAlarm() {
    QFETCH(const QString, body);
    QFETCH(const float, first);
    const Ran result = ran(body);
    QCOMPARE(result.trouble, "");
    QCOMPARE(valuesOf<float>(result.report.buffers[1])[0], first);
  }

  void aMissingBarrierIsOneRace() {
    const Ran result =
        ran("__shared__ float s[64];\ns[t] = in[t];\nout[blockIdx.x * 64 + t] = s[(t + 32) % 64];");
    QCOMPARE(result.report.faults.size(), 1U);
    QCOMPARE(result.report.faults[0].kind, warps::Fault::Kind::Race);
    QCOMPARE(result.report.faults[0].line + result.report.faults[0].otherLine, 3 + 4);
  }

  void lanesReconvergeInAndAfterUnevenLoops() {
    const Ran result =
        ran("float sum = 0; _Pragma(\"unroll 1\") for (int k = 0; k <= t % 4; ++k) {\n"
            "sum += in[32 * k + t];\n"
            "if (t % 8 < 4) continue;\n"
            "sum *= in[t + k]; }\n"
            "out[t] = sum;",
            1, 32);
    QCOMPARE(result.trouble, "");
    QCOMPARE(countsOn(result.report, 3).globalLoadRequests, 4);
    QCOMPARE(countsOn(result.report, 4).divergentBranches, 4);
    QCOMPARE(countsOn(result.report, 6).globalStoreRequests, 1);
    QCOMPARE(countsOn(result.report, 6).idleLanes(), 0);
  }

  void loopsAreLaidOutInOnePiece() {
    // Block 1 heads a loop with two back edges, and block 2 lies after it.
    const std::vector<Placed> expected{{0, false}, {1, false}, {4, false}, {3, false}, {1, true}, {2, false}};
    QVERIFY(orderBlocks({{1}, {2, 4}, {}, {1}, {1, 3}, {0}}) == expected);
  }

  void aTraceShowsAFaultAtItsMoment() {
    const Kernel kernel = app::compileKernel(
        "test.cu", sourceOf("const int i = blockIdx.x * 64 + t;\nout[i] = in[2 * i + 9];"));
    const Launch launch = launchOf(2, 64);
    const warps::Fault fault = simulate(kernel.ptx, launch).faults.at(0);
    QCOMPARE(fault.moment.block, 1);
    QCOMPARE(fault.moment.thread, 60);
    QCOMPARE(fault.index, 257);
    QCOMPARE(fault.times, 4);

    const Trace trace = traceOf(kernel.ptx, launch, fault.moment);
    const Access& access = trace.accesses.at(trace.steps.at(fault.moment.step).access);
    QCOMPARE(access.faulty, 0xf0000000U);
    QCOMPARE(access.offsets[1], 4 * 203);
    QCOMPARE(std::bit_cast<float>(static_cast<std::uint32_t>(access.values[1][0])), 204.0F);
    QCOMPARE(access.cost.actual, 7);
    const Use& use = trace.maps.at(0).cells.at(203);
    QVERIFY(use.firstRead == (Moment{1, 33, fault.moment.step}));
    QCOMPARE(trace.maps[0].cells[202].reads, 0);
  }

  void aLongWarpsTraceIsAWindow() {
    const Kernel kernel = app::compileKernel(
        "test.cu",
        sourceOf("float sum = 0; for (int k = 0; k < 60 * n; ++k) sum += in[k % n];\nout[t] = sum;"));
    const Launch launch = launchOf(1, 32);
    const Trace trace = traceOf(kernel.ptx, launch, {0, 0, 30'000});
    QCOMPARE(trace.totalSteps, simulate(kernel.ptx, launch).counts.instructions);
    QCOMPARE(std::ssize(trace.steps), kMaxTraceSteps);
    QVERIFY(trace.firstStep < 30'000 && trace.firstStep + kMaxTraceSteps > 30'000);
  }

  void zeroRoundedDownHasNoSign() {
    const Ran result =
        ran("out[0] = copysign(1.0, __ull2double_rd(n - 256)) + copysignf(1, __uint2float_rd(n - 256));");
    QCOMPARE(result.trouble, "");
    QCOMPARE(valuesOf<float>(result.report.buffers[1])[0], 2.0F);
  }

  void aMergedStoreStaysInItsBranch() {
    const Ran result =
        ran("__shared__ float s[64]; if (t < n / 8)\ns[t] = in[t];\nelse s[t] = 0;\n__syncthreads();\n"
            R"(asm("mul.f32 %0, %1, -0.5;" : "=f"(out[t]) : "f"(s[t ^ 1]));)",
            1);
    QCOMPARE(result.trouble, "");
    QCOMPARE(result.report.counts.sharedStoreRequests, 2);
    QCOMPARE(countsOn(result.report, 5).sharedStoreRequests, 0);
    QCOMPARE(valuesOf<float>(result.report.buffers[1])[0], -1.0F);
  }

  void aTraceShowsAnEmptyLoopAndTheWarpsThatMissABarrier() {
    const Kernel kernel =
        app::compileKernel("test.cu", sourceOf("if (t >= 40) return;\n__syncthreads();\nfor (;;) {}"));
    const Trace trace = traceOf(kernel.ptx, launchOf(1, 96), {}, {}, kSmallBudget);
    const auto barrier = std::ranges::find(trace.steps, Step::Kind::Barrier, &Step::kind);
    QVERIFY(barrier != trace.steps.end());
    QCOMPARE(barrier->absent, 0b110U);
    QVERIFY(trace.totalSteps > kSmallBudget.warp);
    QCOMPARE(trace.steps.back().line, 4);
  }

  void aWrongNameOrTypeIsNamed() {
    Launch launch = launchOf(1, 32);
    launch.typed = true;
    KS_VERIFY_CONTAINS(compileAndRun("__global__ void vecAdd(const float*, float*, int) {}", launch).trouble,
                       "rename `vecAdd`");
    KS_VERIFY_CONTAINS(compileAndRun("__global__ void kernel(const float*, int*, int) {}", launch).trouble,
                       "Parameter 2 of `kernel` is `int*`, and must be a pointer to `float`");
    QCOMPARE(compileAndRun("__global__ void kernel(const float4* __restrict__, float*, unsigned) {}", launch)
                 .trouble,
             "");
  }

  void aStopEndsAnEndlessKernel() {
    const Kernel kernel = app::compileKernel("test.cu", sourceOf("while (n > 0) {}"));
    std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, simulate(kernel.ptx, launchOf(1, 32), stop.get_token()));
  }

  void whatTheModelLacksIsRefusedAtItsLine() {
    KS_VERIFY_CONTAINS(ran("out[t] = 1;\nasm volatile(\"pmevent 1;\");").trouble,
                       "3:0 error: The model cannot run the PTX instruction `pmevent`");
    KS_VERIFY_CONTAINS(ran("__shared__ float s[20000];\ns[t] = t;").trouble, "80000 bytes of shared memory");
    KS_VERIFY_CONTAINS(ran("out[t] = 1;", 1, 1025).trouble, "1 to 1024");
    KS_VERIFY_CONTAINS(ran("out[t] = 1;", 1 << 20, 1024).trouble, "The model runs 1 to 16777216");
  }
};

KS_GUILESS_SUITE(TestKernelChecks)
#include "test_kernel_checks.moc"
