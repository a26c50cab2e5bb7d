#include "gpu/lab/calibration.h"

#include "gpu/lab/cpu/loops.h"
#include "gpu/platform/platform.h"
#include "gpu/runtime/buffer.h"

namespace ks::lab {
namespace {

/// Well beyond the last cache, within reason.
std::size_t uncachedBytes() {
  return std::clamp<std::int64_t>(4 * platform::lastCacheBytes(), 256 << 20, 1 << 30);
}

/// Every thread calls `loop(rounds, task)`, which does `perRound` in each round and returns whether it came
/// out right.
template <class Loop>
double rateOf(Context& context, const Name& name, int threads, double perRound, const Loop& loop) {
  return bestRate(context, threads * perRound, [&](int rounds) {
    context.parallelStage({name}, threads, [&](std::int64_t task, int) {
      if (!loop(rounds, task)) throw Error("the CPU's calibration gave a wrong result");
    });
    return context.timings().back().durationMs;
  });
}

double rateOf(Context& context, int threads, const MultiplyAdds& loop) {
  return rateOf(context, "calibrate arithmetic", threads, loop.operationsPerRound,
                [&loop](int rounds, std::int64_t) { return loop.run(rounds); });
}

}  // namespace

Ceilings calibrateCpu(Context& context) {
  const int threads = threadCount();
  Ceilings ceilings{.device = context.device(),
                    .singlePrecision = rateOf(context, threads, vectorFloats()),
                    .doublePrecision = rateOf(context, threads, vectorDoubles()),
                    .oneCore = rateOf(context, 1, vectorFloats()),
                    .scalar = rateOf(context, 1, scalarFloats())};

  constexpr std::size_t kCachedWords = (128 << 10) / sizeof(std::uint32_t);
  const std::size_t share =
      std::max<std::size_t>(1, uncachedBytes() / sizeof(std::uint32_t) / threads / kCachedWords) *
      kCachedWords;
  const HostBuffer<std::uint32_t> ones(context, "calibration data", share * threads);
  context.parallelStage({"calibrate memory"}, threads, [&](std::int64_t task, int) {
    std::ranges::fill(ones.view(task * share, share), 1);
  });
  const auto reading = [&](std::size_t words) {
    return rateOf(context, "calibrate memory", threads, static_cast<double>(words * sizeof(std::uint32_t)),
                  [&](int rounds, std::int64_t task) {
                    return sumWords(ones.view(task * share, words), rounds) ==
                           static_cast<std::uint32_t>(words * rounds);
                  });
  };
  const double copying =
      rateOf(context, "calibrate memory", threads, static_cast<double>(share * sizeof(std::uint32_t)),
             [&](int rounds, std::int64_t task) {
               std::uint32_t* own = &ones[task * share];
               for (int round = 0; round < rounds; ++round) std::copy_n(own, share / 2, own + share / 2);
               return true;  // what it wrote is read below
             });
  ceilings.memory = std::max(copying, reading(share));
  ceilings.cache = reading(kCachedWords);
  ceilings.firstCache = reading(kCachedWords / 8);
  return ceilings;
}

Ceilings settled(const std::function<Ceilings()>& measure) {
  constexpr int kMostAttempts = 3;
  Ceilings best = measure();
  for (int attempt = 1; attempt < kMostAttempts && contradicts(best); ++attempt)
    best = bestOf(best, measure());
  return withoutContradictions(best);
}

Ceilings calibrate(Context& context) {
#ifdef KS_WITH_CUDA
  if (context.device().backend == Backend::Cuda)
    return settled([&context] { return calibrateCard(context); });
#endif
  return settled([&context] { return calibrateCpu(context); });
}

}  // namespace ks::lab
