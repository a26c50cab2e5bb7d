#include "gpu/filter/checks.h"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "gpu/filter/speakers.h"

namespace ks::filter {

void checkFormat(const Signal& signal, std::int64_t channels, std::int64_t frames) {
  checkWithin("sample_rate", signal.sampleRate, {1, kMaxSampleRate});
  checkWithin("channels", channels, {1, kMaxChannels});
  checkWithin("frames", frames, {1, kFrameCount.most});
  checkWithin("layout", signal.layout, below(1 << kSpeakerBits));
  checkThat(signal.layout == 0 || std::popcount(signal.layout) == channels, "layout",
            "it must have a bit for each channel");
  checkWithin("ceiling", signal.ceiling, kShare);
}

// A long signal is checked again for each zoom, so the first pass is one that vectorises.
void checkSamples(std::span<const float> samples) {
  int flawed = 0;
  for (const float sample : samples) flawed |= std::abs(sample) <= kLargestSample ? 0 : 1;
  if (flawed != 0) checkEach("samples", samples, {-kLargestSample, kLargestSample});
}

void checkSignal(const Signal& signal) {
  const std::int64_t frames = signal.frames();
  checkFormat(signal, std::ssize(signal.channels), frames);
  checkThat(signal.stream || frames * signal.channelCount() <= kMaxSamples, "sound",
            "it is too long to be held in memory");
  for (int index = 0; const std::vector<float>& samples : signal.channels) {
    checkPart(fmt::format("sound[{}]", index++), [&] {
      checkCount("samples", samples.size(), signal.stream ? 0 : frames);
      checkSamples(samples);
    });
  }
  const Range held = signal.held();
  checkWithin("part.first", held.first, below(frames + 1));
  checkWithin("part.count", held.count, below(frames - held.first + 1));
}

void checkBands(const Bank& bank, std::span<const std::size_t> lengths) {
  checkWithin("sample_rate", bank.sampleRate, {0, kMaxSampleRate});
  checkThat(bank.size() >= 1 && bank.size() <= kMaxBands &&
                std::accumulate(lengths.begin(), lengths.end(), 0.0) <= kMaxBankTaps,
            "bands", fmt::format("there must be from 1 to {}, with up to {} taps", kMaxBands, kMaxBankTaps));
  for (int index = 0; index < bank.size(); ++index) {
    checkPart(fmt::format("bands[{}]", index), [&] {
      checkWithin("low_hz", bank.bands[index].lowHz, kHertz);
      checkWithin("centre_hz", bank.bands[index].centreHz, kHertz);
      checkWithin("high_hz", bank.bands[index].highHz, kHertz);
      checkWithin("length", lengths[index], {1, kMaxTaps});
      checkThat(lengths[index] % 2 == 1, "length", "it must be odd");
    });
  }
}

void checkBank(const Bank& bank) {
  std::vector<std::size_t> lengths(bank.bands.size());
  std::ranges::transform(bank.bands, lengths.begin(), [](const Band& band) { return band.taps.size(); });
  checkBands(bank, lengths);
  for (int index = 0; const Band& band : bank.bands)
    checkEach(fmt::format("bands[{}].taps", index++), band.taps, {-1e30, 1e30});
}

void checkBankSpec(const BankSpec& spec) {
  using Kind = BankSpec::Kind;
  checkUpTo("kind", spec.kind, Kind::Taps);
  checkWithin("fraction", spec.fraction, {1, kMaxFraction});
  checkThat(std::ssize(spec.bands) <= kMaxCustomBands && (spec.kind != Kind::Custom || !spec.bands.empty()),
            "bands", fmt::format("a custom bank has from 1 to {}", kMaxCustomBands));
  for (int index = 0; const BandSpec& band : spec.bands) {
    checkPart(fmt::format("bands[{}]", index++), [&] {
      checkWithin("window", band.window, below(std::ssize(windows())));
      checkThat(band.fault().empty(), "", band.fault());
    });
  }
  checkThat((spec.kind == Kind::Taps) == (spec.taps != nullptr), "taps",
            "a bank has them if, and only if, its kind is taps");
}

}  // namespace ks::filter
