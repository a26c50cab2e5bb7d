#include "gpu/filter/overview.h"

#include <numeric>

#include "gpu/filter/bins.h"
#include "gpu/filter/spectrum.h"

namespace ks::filter {
namespace {

/// A comparison made on silence would prove nothing.
Range loudestSecond(const Signal& signal, std::span<const double> energies, std::int64_t binFrames) {
  const std::int64_t count = std::min<std::int64_t>(signal.sampleRate, signal.frames());
  const std::int64_t span = std::max<std::int64_t>(1, count / binFrames);
  std::vector<double> running(energies.size() + 1);
  std::partial_sum(energies.begin(), energies.end(), running.begin() + 1);

  // Of equally loud seconds the middle one is taken, which centres a lone click.
  std::int64_t firstBest = 0;
  std::int64_t lastBest = 0;
  const auto energyFrom = [&](std::int64_t bin) { return running[bin + span] - running[bin]; };
  for (std::int64_t bin = 1; bin + span <= std::ssize(energies); ++bin) {
    if (energyFrom(bin) > energyFrom(firstBest)) {
      firstBest = lastBest = bin;
    } else if (lastBest == bin - 1 && energyFrom(bin) == energyFrom(firstBest)) {
      lastBest = bin;
    }
  }
  return {std::min((firstBest + lastBest) / 2 * binFrames, signal.frames() - count), count};
}

}  // namespace

Overview planOverview(const Signal& signal, Bank bank, const Scope& scope) {
  const Range whole{0, signal.frames()};
  const Range range = scope.range.value_or(whole).overlap(whole);
  if (range.count == 0) throw Error("there is no audio");
  const std::int64_t bins = scope.bins > 0 ? std::min(scope.bins, kMaxBins) : kMaxBins;
  return {.bank = std::move(bank),
          .frames = range.count,
          .channels = signal.channelCount(),
          .binFrames = divideUp(range.count, bins),
          .first = range.first};
}

Overview makeOverview(Context& context, const Signal& signal, Bank bank, bool withPlots) {
  if (signal.frames() == 0) throw Error("there is no audio");
  Overview overview{.bank = std::move(bank),
                    .frames = signal.frames(),
                    .channels = signal.channelCount(),
                    .binFrames = 1 + (signal.frames() - 1) / kMaxBins};

  const Binning binning{0, signal.frames(), overview.binFrames};
  const auto samples = static_cast<double>(signal.frames() * signal.channelCount());
  std::vector<double> energies(binning.count());
  overview.waveform.resize(binning.count());
  context.parallelStage({"summarise input", sizeof(float) * samples, 4 * samples}, binning.count(),
                        [&](std::int64_t index, int) {
                          Extent& extent = overview.waveform[index];
                          for (const std::span<const float> channel : signal.channels) {
                            const Bin bin = summarise(channel.subspan(
                                binning.start(index), binning.start(index + 1) - binning.start(index)));
                            extent.include(bin.low, bin.high);
                            energies[index] += bin.energy;
                          }
                        });
  overview.levelDb = powerToDb(std::accumulate(energies.begin(), energies.end(), 0.0) / samples);
  overview.excerpt = loudestSecond(signal, energies, overview.binFrames);

  if (withPlots) {
    overview.spectrum = inputSpectrum(context, signal);
    overview.responses = bandResponses(context, overview.bank);
  }
  return overview;
}

}  // namespace ks::filter
