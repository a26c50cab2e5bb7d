#include <fmt/format.h>

#include "app/filter/stored_values.h"
#include "app/io/frame_files.h"
#include "app/storage/codec.h"
#include "app/storage/inputs.h"
#include "app/storage/workspace.h"
#include "gpu/filter/signal_views.h"
#include "gpu/filter/weighting.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/runtime/portable.h"

namespace ks::app {
namespace {

/// The frames that a run reads, if that is not all of them.
std::optional<filter::Range> neededBy(const Request& request) {
  if (const auto* race = request.as<RaceRequest>()) {
    const std::optional<double> frames = lab::kFrames.in(race->subject.values);
    return frames ? std::optional(filter::Range{0, std::llround(*frames)}) : std::nullopt;
  }
  const auto* run = request.as<FilterRequest>();
  if (run == nullptr || !run->scope.range) return std::nullopt;
  const int rate = run->signal->sampleRate;
  const std::int64_t reach = filter::designAnalyser(run->bank, rate).longestHalf() +
                             (run->weighting() == filter::Weighting::Z ? 0 : filter::weightingReach(rate));
  return filter::Range{run->scope.range->first - reach, run->scope.range->count + 2 * reach};
}

void mergeBins(filter::BandResult& result, const filter::Overview& fine, std::int64_t factor) {
  const std::int64_t bins = std::ssize(result.waveform);
  std::vector<filter::Extent> waveform(divideUp(bins, factor));
  std::vector<float> power(waveform.size());
  const auto framesIn = [&fine](std::int64_t first, std::int64_t count) {
    return static_cast<float>(std::min(count * fine.binFrames, fine.frames - first * fine.binFrames));
  };
  for (std::int64_t bin = 0; bin < bins; ++bin) {
    waveform[bin / factor].include(result.waveform[bin].low, result.waveform[bin].high);
    power[bin / factor] += result.power[bin] * (framesIn(bin, 1) / framesIn(bin - bin % factor, factor));
  }
  result.waveform = std::move(waveform);
  result.power = std::move(power);
}

class FilterCodec final : public Codec {
 public:
  FilterCodec() {
    pool = "signals";
    kinds = {runKind("filter", storeFilterRun, storeFilterSnapshot)};
    standInRemark = "Silence stands in for it.";
  }

  void storeInput(Fields& f, Input& input, bool whole) const override {
    storeAs<filter::Signal>(f, input,
                            [&](Fields&, filter::Signal& signal) { storeSignal(f, signal, whole); });
  }

  void storeSubject(Fields& f, lab::Subject& subject) const override {
    f.part("bank", subject.bank, storeBankSpec);
  }

  /// The bank, where there is no audio and so no request.
  void storeAttachments(Fields& f, BenchState& bench) const override {
    auto bank = bench.attachments.get<filter::BankSpec>();
    if (f.present("bank", bank != nullptr)) f.group("bank", [&] { f.held(bank, storeBankSpec); });
    if (f.reading()) bench.attachments.set(bank);
  }

  Size sizeOf(const Input& input) const override {
    const auto signal = input.as<filter::Signal>();
    const bool partial = signal->held().count < signal->frames();
    return {static_cast<double>(signal->held().count) * signal->channelCount() * sizeof(float),
            signal->stream && !partial, partial};
  }

  bool sameShape(const Input& one, const Input& other) const override {
    const auto signal = one.as<filter::Signal>();
    const auto twin = other.as<filter::Signal>();
    return signal->sampleRate == twin->sampleRate && signal->frames() == twin->frames() &&
           signal->channelCount() == twin->channelCount();
  }

  std::string remarkOnPart(const Fields& f, const Input& input) const override {
    if (!f.has("part")) return {};
    const auto signal = input.as<filter::Signal>();
    return fmt::format("it holds only {:.2f} s to {:.2f} s of {}. Silence stands in for the rest.",
                       static_cast<double>(signal->held().first) / signal->sampleRate,
                       static_cast<double>(signal->held().end()) / signal->sampleRate, signal->name);
  }

  /// The results of a joined or damaged recording may be of fewer frames than it has.
  std::pair<Input, std::string> startOf(const Input& input, const Input& shape) const override {
    const auto signal = input.as<filter::Signal>();
    const auto stored = shape.as<filter::Signal>();
    if (stored->frames() >= signal->frames()) return {};
    return {share(filter::startOf(signal, stored->frames())), fmt::format("{:.2f} s", stored->seconds())};
  }

  /// If even the part that the run needs is too much to embed, the audio stays as it is.
  Request withLeastInput(Request request) const override {
    const std::optional<filter::Range> needed = neededBy(request);
    if (!needed) return request;
    const auto whole = request.input().as<filter::Signal>();
    const filter::Range part = needed->overlap(whole->held());
    if (part != whole->held() &&
        static_cast<double>(part.count * whole->channelCount()) * sizeof(float) <= kMostEmbeddedBytes)
      request.setInput(
          share(filter::inSilence(filter::SignalReader(*whole).cut(part), part.first, whole->frames())));
    return request;
  }

  /// About a bin for each pixel is enough, since a zoom filters its range again.
  Shared compacted(const Shared& result) const override {
    constexpr std::int64_t kMostBins = 2048;
    const auto held = result.as<filter::Snapshot>();
    if (!held || held->overview->bins() <= kMostBins) return result;
    const filter::Overview& fine = *held->overview;
    const std::int64_t factor = divideUp(fine.bins(), kMostBins);
    filter::Overview overview = fine;
    overview.binFrames *= factor;
    overview.waveform.clear();
    filter::Snapshot snapshot = *held;
    snapshot.overview = share(std::move(overview));
    const auto mergeAll = [&](filter::BandResult& input, std::vector<filter::BandResult>& bands) {
      mergeBins(input, fine, factor);
      for (filter::BandResult& band : bands) mergeBins(band, fine, factor);
    };
    mergeAll(snapshot.input, snapshot.bands);
    if (snapshot.weighted) mergeAll(snapshot.weighted->input, snapshot.weighted->bands);
    return share(std::move(snapshot));
  }

  double passingBytes(const Request& /*request*/) const override { return 30e3; }
};

}  // namespace

const Codec& filterCodec() {
  static const FilterCodec kCodec;
  return kCodec;
}

}  // namespace ks::app
