#include "app/filter/stored_values.h"

#include <bit>
#include <numeric>

#include "app/filter/formats/history_file.h"
#include "app/filter/workbench.h"
#include "app/storage/inputs.h"
#include "app/storage/values.h"
#include "gpu/filter/checks.h"
#include "gpu/filter/signal_views.h"
#include "gpu/runtime/portable.h"

namespace ks::app {
namespace {

using namespace filter;

constexpr std::array kBankKinds{"fractional", "classic", "custom", "taps"};

constexpr Limits kDecibels{-1e4, 1e4};

void storeRange(Fields& f, Range& range) {
  f("first", range.first, kFrameCount);
  f("count", range.count, kFrameCount);
}

void storeBandSpec(Fields& f, BandSpec& band) {
  std::vector<const char*> names;
  for (const WindowInfo& window : windows()) names.push_back(window.name);
  f("low_hz", band.lowHz);
  f("high_hz", band.highHz, kAnyNumber);
  f.choice("window", band.window, names);
  f("attenuation_db", band.attenuationDb);
  f("taps", band.taps);
}

/// Without its taps a band has only their number, and is read with zeros.
void storeBank(Fields& f, Bank& bank, bool withTaps) {
  f("name", bank.name);
  f("sample_rate", bank.sampleRate);
  f("notes", bank.notes);
  std::vector<std::size_t> lengths;
  f.list("bands", bank.bands, [&](Fields&, Band& band) {
    f("low_hz", band.lowHz);
    f("centre_hz", band.centreHz);
    f("high_hz", band.highHz);
    f("label", band.label);
    std::size_t length = band.taps.size();
    f("length", length);
    lengths.push_back(length);
    if (!withTaps) return;
    f("taps", band.taps);
    f.checkSize("taps", band.taps.size(), static_cast<std::int64_t>(length));
  });
  if (withTaps) return f.checkBy([&] { checkBank(bank); });
  f.checkBy([&] { checkBands(bank, lengths); });
  if (!f.reading()) return;
  f.charge("bands", std::accumulate(lengths.begin(), lengths.end(), 0.0) * sizeof(double));
  for (int band = 0; band < bank.size(); ++band) bank.bands[band].taps.resize(lengths[band]);
}

void storeBankWithTaps(Fields& f, Bank& bank) {
  storeBank(f, bank, true);
}

bool sameLengths(const Bank& one, const Bank& other) {
  return std::ranges::equal(one.bands, other.bands, {}, &Band::half, &Band::half);
}

/// Taps are megabytes long, and follow from the request. Only their number is shown with a run's results, so
/// they may stay at zero if a later release designs them differently.
void redesign(const Fields& f, Bank& bank, const BankSpec& spec) {
  try {
    Bank designed = designAnalyser(spec, bank.sampleRate, f.source().stop);
    if (!sameLengths(bank, designed)) return;
    for (int band = 0; band < bank.size(); ++band) bank.bands[band].taps.swap(designed.bands[band].taps);
  } catch (const Error& error) {
    f.fail("bank", error.what());
  }
}

void storeWaveform(Fields& f, std::vector<Extent>& waveform) {
  f.table("waveform", waveform, [&] {
    const Grain grain = f.from(Detail::Last, {.bits = 4});
    f.column("low", waveform, &Extent::low, kAnyNumber, grain);
    f.column("high", waveform, &Extent::high, kAnyNumber, grain);
    const auto sound = [](Extent bin) {
      return bin.empty() || !(std::isnan(bin.low) || std::isnan(bin.high));
    };
    f.check(std::ranges::all_of(waveform, sound), "", "a sample is not a number");
  });
}

void storeOverview(Fields& f, Overview& overview, BankSpec spec) {
  if (!f.onlyChecking()) f.part("design", spec, storeBankSpec);
  f.group("bank", [&] { storeBank(f, overview.bank, false); });
  f.check(overview.bank.sampleRate > 0, "bank", "it has no sample rate");
  if (f.reading()) redesign(f, overview.bank, spec);
  f("first", overview.first, kFrameCount);
  f("frames", overview.frames, {1, kFrameCount.most});
  f("channels", overview.channels, {1, kMaxChannels});
  f("bin_frames", overview.binFrames, {1, kFrameCount.most});
  f("level_db", overview.levelDb, kDecibels);
  f.part("excerpt", overview.excerpt, storeRange);
  storeWaveform(f, overview.waveform);
  if (!overview.waveform.empty()) f.checkSize("waveform", overview.waveform.size(), overview.bins());
}

void storeResult(Fields& f, BandResult& result, std::int64_t bins) {
  f("level_db", result.levelDb, kAnyNumber);
  f("peak_db", result.peakDb, kAnyNumber);
  f.check(!std::isnan(result.levelDb) && !std::isnan(result.peakDb), "", "a level is not a number");
  f("device_ms", result.deviceMs);
  storeWaveform(f, result.waveform);
  f("power", result.power, kAnyNumber, f.from(Detail::Last, {.bits = 4}));
  f.check(std::ranges::all_of(result.power, [](float power) { return power >= 0; }), "power",
          "it must not be below 0");
  f.checkSize("waveform", result.waveform.size(), bins);
  f.checkSize("power", result.power.size(), bins);
  f.maybe("comparison", result.comparison, [&f](Fields&, Comparison& comparison) {
    f("reference_ms", comparison.referenceMs, kTime);
    f("summed_difference", comparison.summedDifference, kAnyNumber);
    f("largest_difference", comparison.largestDifference, kAnyNumber);
  });
}

void storeResults(Fields& f, BandResult& input, std::vector<BandResult>& bands, const Overview& overview) {
  const auto store = [&](Fields&, BandResult& result) { storeResult(f, result, overview.bins()); };
  f.part("input", input, store);
  f.list("bands", bands, store);
  f.checkSize("bands", bands.size(), overview.bank.size());
}

void storeLevel(Fields& f, Level& level) {
  f("leq_db", level.leqDb, kDecibels);
  f("peak_db", level.peakDb, kDecibels);
}

void storeChannels(Fields& f, std::vector<ChannelLevels>& channels, const Overview& overview) {
  f.list("channels", channels, [&](Fields&, ChannelLevels& channel) {
    f.part("total", channel.total, storeLevel);
    f.part("flat", channel.flat, storeLevel);
    f.table(
        "bands", channel.bands,
        [&] {
          f.column("leq_db", channel.bands, &Level::leqDb, kDecibels);
          f.column("peak_db", channel.bands, &Level::peakDb, kDecibels);
        },
        kMaxBands);
    f.checkSize("bands", channel.bands.size(), overview.bank.size());
    f("rms_db", channel.rmsDb, kDecibels);
    f("offset", channel.offset, {-1e30, 1e30});
    f("at_full_scale", channel.atFullScale, kFrameCount);
  });
  if (!channels.empty()) f.checkSize("channels", channels.size(), overview.channels);
}

void storeReading(Fields& f, MeterReading& reading) {
  f("leq_db", reading.leqDb, kDecibels);
  for (const int speed : {kFast, kSlow}) {
    f.part(kSpeedNames[speed], reading.statistics[speed], [&](Fields&, LevelStatistics& statistics) {
      f("lmax_db", statistics.maxDb, kDecibels);
      f("l10_db", statistics.l10Db, kDecibels);
      f("l50_db", statistics.l50Db, kDecibels);
      f("l90_db", statistics.l90Db, kDecibels);
    });
  }
  if (f.onlyChecking()) storeRange(f, reading.range);
}

void storeHistory(Fields& f, LevelHistory& history) {
  f("point_frames", history.pointFrames, {1, kFrameCount.most});
  for (const int speed : {kFast, kSlow}) {
    std::vector<Extent>& curve = history.curves[speed];
    f.table(kSpeedNames[speed], curve, [&] {
      const Grain grain = f.from(Detail::Last, {.step = 1.0 / 16});
      f.column("low", curve, &Extent::low, kDecibels, grain);
      f.column("high", curve, &Extent::high, kDecibels, grain);
    });
  }
  f.list("readings", history.logs, [&](Fields&, MeterLog& log) {
    storeReading(f, log.whole);
    if (f.onlyChecking()) f.list("intervals", log.intervals, storeReading);
  });
}

void storeSpectrum(Fields& f, PowerSpectrum& spectrum) {
  f("bin_hz", spectrum.binHz, {1e-6, kHertz.most});
  f("power", spectrum.power, kNotNegative, f.from(Detail::Last, {.bits = 4}));
  f.check(std::has_single_bit(spectrum.power.size() - 1), "power",
          "it must have a power of two of bins, and one more");
}

}  // namespace

void storeSignal(Fields& f, Signal& signal, bool withSamples) {
  int channels = signal.channelCount();
  std::int64_t frames = signal.frames();
  f("name", signal.name);
  f("sample_rate", signal.sampleRate);
  f("channels", channels);
  f("frames", frames);
  if (f.present("layout", signal.layout != 0)) f("layout", signal.layout);
  if (f.present("ceiling", signal.ceiling != Signal().ceiling)) f("ceiling", signal.ceiling);
  f.checkBy([&] { checkFormat(signal, channels, frames); });

  Range held = f.reading() ? Range{0, withSamples ? frames : 0} : signal.held();
  const auto storeSound = [&] {
    Signal streamed = !f.reading() && signal.stream ? SignalReader(signal).cut(held) : Signal();
    std::vector<std::vector<float>>& sound = signal.stream ? streamed.channels : signal.channels;
    f.list("sound", sound, [&](Fields&, std::vector<float>& samples) {
      f("samples", samples);
      f.checkSize("samples", samples.size(), held.count);
    });
    f.checkSize("sound", sound.size(), channels);
  };
  if (f.present("part", withSamples && held.count > 0 && held.count < frames)) {
    f.group("part", [&] {
      storeRange(f, held);
      f.check(held.end() <= frames, "count", "it reaches past the end");
      storeSound();
    });
  } else if (withSamples && held.count > 0) {
    storeSound();
  }
  if (!f.reading() || held.count == frames) return;
  signal.channels.resize(channels);
  signal = inSilence(std::move(signal), held.first, frames);
}

void storeBankSpec(Fields& f, BankSpec& spec) {
  f.choice("kind", spec.kind, kBankKinds);
  f("fraction", spec.fraction);
  f("title", spec.title);
  if (spec.kind == BankSpec::Kind::Custom) {
    if (f.reading()) spec.remainders = true;
    f("remainders", spec.remainders);
  }
  f.list("bands", spec.bands, storeBandSpec);
  f.shared("taps", "banks", spec.taps, storeBankWithTaps);
  f.checkBy([&] { checkBankSpec(spec); });
  if (f.reading()) std::ranges::stable_sort(spec.bands, {}, &BandSpec::lowHz);
}

void storeFilterRun(Fields& f, FilterRequest& request) {
  f.inputs().store(f, "signal", request.signal);
  storeSettings(f, request.settings, *filterWorkbench());
  f.part("bank", request.bank, storeBankSpec);
  bool plots = request.watched && !request.hasSpectrum;
  f("plots", plots);
  if (f.reading()) request.watched = plots;
  f("check", request.check);
  f("measure", request.measure);

  f("chunk_frames", request.chunkFrames, kFrameCount);
  f("bins", request.scope.bins, kNotNegative);
  if (!f.inputs().changed(request.signal)) f.maybe("range", request.scope.range, storeRange);
}

void storeFilterSnapshot(Fields& f, Snapshot& snapshot, const FilterRequest& request) {
  f.shared("overview", "overviews", snapshot.overview,
           [&](Fields&, Overview& overview) { storeOverview(f, overview, request.bank); });
  f.check(snapshot.overview != nullptr, "overview", "it is missing");
  const Overview& overview = *snapshot.overview;
  const Signal& signal = *request.signal;
  f.check(overview.range().end() <= signal.frames() && overview.channels == signal.channelCount() &&
              overview.bank.sampleRate == signal.sampleRate,
          "overview", "it is not of this run's audio");
  storeResults(f, snapshot.input, snapshot.bands, overview);
  storeChannels(f, snapshot.channels, overview);
  f("filtered", snapshot.filtered);
  f("shared_ms", snapshot.sharedMs);
  f.maybe("weighted", snapshot.weighted, [&](Fields&, Weighted& weighted) {
    storeChoice(f, "weighting", weighted.weighting, kWeightings);
    storeResults(f, weighted.input, weighted.bands, overview);
  });
  f.part("excerpt", snapshot.excerpt, storeRange);
  f.shared("history", "histories", snapshot.history, storeHistory);
  if (const auto& history = snapshot.history) {
    f.checkSize("history", history->logs.size(), overview.channels + (overview.channels > 1 ? 1 : 0));
    for (const std::vector<Extent>& curve : history->curves)
      f.checkSize("history", curve.size(), divideUp(overview.frames, history->pointFrames));
  }
  f.shared("spectrum", "spectra", snapshot.spectrum, storeSpectrum);
  f.shared("measured", "banks", snapshot.measured, storeBankWithTaps);
  if (snapshot.measured) f.checkSize("measured", snapshot.measured->bands.size(), overview.bank.size());
  if (!f.onlyChecking()) return;  // a file may be older than these
  f.checkSize("channels", snapshot.channels.size(), overview.channels);
  f.check(snapshot.history || !snapshot.filtered || !(request.history || request.watched), "history",
          "it is missing");
}

}  // namespace ks::app
