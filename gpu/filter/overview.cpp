#include "gpu/filter/overview.h"

#include "gpu/filter/fused_plan.h"

namespace ks::filter {

Overview planOverview(const Signal& signal, Bank bank, const Scope& scope) {
  const Range whole{0, signal.frames()};
  const Range range = scope.range.value_or(whole).overlap(whole);
  if (range.count == 0) throw Error("there is no audio");

  // Long signals get more bins, so that one can zoom further in before anything has to be filtered again.
  const bool roomy = bank.size() <= 16 && range.count > std::int64_t{kMaxBins} * fused::kBinGranule;
  const int bins = scope.bins > 0 ? std::min(scope.bins, kMaxBins) : (roomy ? 4 * kMaxBins : kMaxBins);
  auto binFrames = divideUp<std::int64_t>(range.count, bins);
  if (binFrames > fused::kBinGranule / (scope.bins > 0 ? 2 : 4))
    binFrames = roundUp<std::int64_t>(binFrames, fused::kBinGranule);
  return {.bank = std::move(bank),
          .frames = range.count,
          .channels = signal.channelCount(),
          .binFrames = binFrames,
          .first = range.first};
}

}  // namespace ks::filter
