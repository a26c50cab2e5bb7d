#include "gpu/filter/level_accumulator.h"

namespace ks::filter {

void Meter::add(std::span<const Bin> bins, std::int64_t samples) {
  for (const Bin& bin : bins) {
    energy_ += bin.energy;
    peak_ = std::max({peak_, -bin.low, bin.high});
  }
  samples_ += samples;
}

void LevelAccumulator::prepare(const Overview& overview, BandResult& result) {
  result = {.waveform = std::vector<Extent>(overview.bins()), .power = std::vector<float>(overview.bins())};
}

void LevelAccumulator::add(const Overview& overview, Range chunk, int channels, std::span<const Bin> bins,
                           BandResult& result, std::span<const Bin> drawn) {
  for (std::int64_t index = chunk.first / overview.binFrames; const Bin& bin : drawn.empty() ? bins : drawn)
    result.waveform[index++].include(bin.low, bin.high);
  for (std::int64_t index = chunk.first / overview.binFrames; const Bin& bin : bins) {
    const std::int64_t frames = std::min(overview.binFrames, overview.frames - index * overview.binFrames);
    result.power[index++] += static_cast<float>(bin.energy / static_cast<double>(frames * overview.channels));
  }
  meter_.add(bins, chunk.count * channels);
  result.levelDb = meter_.level().leqDb;
  result.peakDb = meter_.level().peakDb;
}

//! @card "summarise input" cpu aside
//! Finds the lowest sample, the highest and the energy in each bin of the input, for its waveform and level.
//! It reads each sample once and does little with it.
std::span<const Bin> summariseInput(Context& context, const Feed& feed, std::int64_t binFrames,
                                    std::span<Bin> room) {
  const Binning binning{feed.chunk.first, feed.chunk.count, binFrames};
  const std::span<Bin> bins = room.first(binning.count());
  const auto samples = static_cast<double>(feed.chunk.count * feed.channels());
  const auto binsPerTask = divideUp<std::int64_t>(1 << 15, binFrames);
  const auto reduce = [&](std::int64_t task, int /*thread*/) {
    const Range own = Range{task * binsPerTask, binsPerTask}.overlap({0, std::ssize(bins)});
    for (std::int64_t index = own.first; index < own.end(); ++index) {
      const std::int64_t start = binning.start(index);
      bins[index] = {};
      for (int channel = 0; channel < feed.channels(); ++channel) {
        bins[index].include(summarise(
            feed[channel].subspan(feed.chunk.first - feed.first + start, binning.start(index + 1) - start)));
      }
    }
  };
  context.parallelStage({"summarise input", sizeof(float) * samples, 4 * samples},
                        divideUp(std::ssize(bins), binsPerTask), reduce);
  return bins;
}

std::int64_t excerptFrames(const Overview& overview) {
  const double rate = overview.bank.sampleRate;
  const auto frames = static_cast<std::int64_t>(rate * std::min(1.0, 4 * rate / overview.bank.totalTaps()));
  return std::min(std::max<std::int64_t>(frames, std::min(256, overview.bank.sampleRate)), overview.frames);
}

Range loudestExcerpt(const Overview& overview, const BandResult& input) {
  const std::int64_t count = excerptFrames(overview);
  const std::int64_t span = std::max<std::int64_t>(1, count / overview.binFrames);

  // Of equally loud stretches the middle one is taken, which centres a lone click.
  std::int64_t firstBest = 0;
  std::int64_t lastBest = 0;
  double gain = 0;  // over the first stretch
  double best = 0;
  for (std::int64_t bin = 1; bin + span <= std::ssize(input.power); ++bin) {
    gain += static_cast<double>(input.power[bin + span - 1]) - input.power[bin - 1];
    if (gain > best) {
      best = gain;
      firstBest = lastBest = bin;
    } else if (lastBest == bin - 1 && gain == best) {
      lastBest = bin;
    }
  }
  return {overview.first + std::min((firstBest + lastBest) / 2 * overview.binFrames, overview.frames - count),
          count};
}

}  // namespace ks::filter
