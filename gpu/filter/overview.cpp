#include "gpu/filter/overview.h"

#include "gpu/filter/feeder.h"
#include "gpu/filter/fused_plan.h"
#include "gpu/filter/spectrum.h"
#include "gpu/filter/tally.h"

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

Overview makeOverview(Context& context, const Signal& signal, Bank bank, bool withPlots) {
  Overview overview = planOverview(signal, std::move(bank), {.bins = kMaxBins});
  BandResult input;
  Tally::prepare(overview, input);
  Tally tally;
  std::vector<Bin> room(overview.bins());
  Feeder feeder(context, signal, {.chunkFrames = (1 << 22) / signal.channelCount()});
  feeder.start({0, overview.frames});
  for (; !feeder.finished(); feeder.advance()) {
    const Feed feed = feeder.current();
    tally.add(overview, feed.chunk, 1, summariseInput(context, feed, overview.binFrames, room), input);
  }
  overview.levelDb = input.levelDb;
  overview.excerpt = loudestExcerpt(overview, input);
  overview.waveform = std::move(input.waveform);

  if (withPlots) {
    overview.spectrum = inputSpectrum(context, signal);
    overview.responses = bandResponses(context, overview.bank);
  }
  return overview;
}

}  // namespace ks::filter
