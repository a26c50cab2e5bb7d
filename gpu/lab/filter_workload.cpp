#include <fmt/format.h>

#include "gpu/filter/design.h"
#include "gpu/filter/low_pass.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"
#include "gpu/filter/reference.h"
#include "gpu/lab/own_trials.h"

namespace ks::lab {
namespace {

using namespace filter;

constexpr std::int64_t kExcerptFrames = 512;

Bank bankFor(const Context& context, const Subject& subject, int sampleRate) {
  const std::optional<double> taps = kTaps.in(subject.values);
  if (!taps) return designAnalyser(subject.bank, sampleRate, context.stopToken());
  constexpr double kCutOff = 0.1;
  const Taper taper{Window::Kaiser, kaiserBeta(kStandardAttenuationDb), static_cast<int>(*taps) / 2};
  const BandPlan plan{.highHz = kCutOff * sampleRate, .upper = {kCutOff, taper}};
  return {"low-pass", sampleRate, realise({&plan, 1}, context.stopToken())};
}

/// What all rungs share: the audio, decoded, and the reference's bands around its first channel's peak.
struct FilterInputs {
  FilterInputs(Context& context, const Subject& subject, const Signal& signal)
      : overview(
            planOverview(signal, bankFor(context, subject, signal.sampleRate), {rangeFor(subject, signal)})),
        audio(context, "audio of the race", overview.frames * overview.channels) {
    SignalReader reader(signal);
    constexpr std::int64_t kPiece = 1 << 18;
    for (std::int64_t first = 0; first < overview.frames; first += kPiece) {
      context.checkStop();
      reader.read(Range{first, kPiece}.overlap(overview.range()), &audio[first], overview.frames);
    }

    const std::span<const float> channel = audio.view(0, overview.frames);
    const auto peak = std::ranges::max_element(channel, {}, [](float sample) { return std::abs(sample); });
    peakSize = std::abs(*peak);
    excerpt = Range{peak - channel.begin() - kExcerptFrames / 2, kExcerptFrames}.overlap(overview.range());
    exact.resize(overview.bank.size());
    Reference reference(context, overview.bank);
    for (std::int64_t first = excerpt.first; first < excerpt.end(); first += reference.chunkFrames()) {
      reference.run(channel, Range{first, reference.chunkFrames()}.overlap(excerpt));
      for (int band = 0; band < overview.bank.size(); ++band)
        std::ranges::copy(reference.output(band), std::back_inserter(exact[band]));
    }
  }

  static Range rangeFor(const Subject& subject, const Signal& signal) {
    const double most =
        std::min(kFrames.in(subject.values).value_or(kFrames.max), kFrames.max / signal.channelCount());
    return {0, std::min(signal.frames(), static_cast<std::int64_t>(most))};
  }

  Overview overview;
  HostBuffer<float> audio;  ///< channel after channel
  double peakSize = 0;
  Range excerpt;
  std::vector<std::vector<double>> exact;
};

/// A lap takes the audio from main memory, pinned for a card, to the levels of every band there.
class FilterTrial final : public Trial {
 public:
  FilterTrial(Context& context, const FilterInputs& inputs, const std::function<EngineFactory>& make,
              int fftSize)
      : inputs_(inputs), overview_(inputs.overview), audio_(inputs.audio.view()) {
    if (context.device().backend == Backend::Cuda) {
      std::ranges::copy(audio_, pinned_.emplace(context, "audio of the race", audio_.size()).data());
      audio_ = pinned_->view();
    }
    engine_ = make(context, overview_.bank,
                   {overview_.frames, 0, overview_.channels, overview_.binFrames, true, fftSize});
    groups_ = divideUp(overview_.channels, engine_->channelsAtOnce());
    feeds_ = groups_ * divideUp(overview_.frames, engine_->chunkFrames());
  }

  void start(int /*lap*/) override {
    // After a part of the job the next feed is on its way already.
    if (next_ > 0 && next_ < feeds_) engine_->feed(feedAt(next_));
    next_ = samplesDone_ = 0;
  }

  double step() override {
    const Feed feed = feedAt(next_++);
    engine_->feed(feed);
    if (next_ < feeds_) engine_->prefetch(feedAt(next_));
    engine_->filter();
    engine_->summarise(overview_.binFrames);
    samplesDone_ += feed.chunk.count * feed.channels();
    return static_cast<double>(samplesDone_) / static_cast<double>(audio_.size());
  }

  std::optional<double> difference() override {
    const Range excerpt = inputs_.excerpt;
    double largest = 0;
    std::vector<float> ours;
    for (std::int64_t first = excerpt.first; first < excerpt.end(); first += engine_->chunkFrames()) {
      const Range chunk = Range{first, engine_->chunkFrames()}.overlap(excerpt);
      engine_->feed({channel(0), chunk});
      engine_->filter();
      ours.resize(chunk.count);
      for (int band = 0; band < overview_.bank.size(); ++band) {
        engine_->read(band, 0, ours);
        for (const double* exact = &inputs_.exact[band][first - excerpt.first]; const float sample : ours)
          largest = std::max<double>(largest, std::isnan(sample) ? INFINITY : std::abs(sample - *exact++));
      }
    }
    return largest;
  }

 private:
  std::span<const float> channel(int index) const {
    return audio_.subspan(index * overview_.frames, overview_.frames);
  }

  Feed feedAt(std::int64_t index) const {
    const int first = static_cast<int>(index % groups_) * engine_->channelsAtOnce();
    const Range chunk{index / groups_ * engine_->chunkFrames(), engine_->chunkFrames()};
    Feed feed{.channel = channel(first), .chunk = chunk.overlap(overview_.range()), .samples = false};
    if (engine_->channelsAtOnce() > 1 && first + 1 < overview_.channels) feed.partner = channel(first + 1);
    return feed;
  }

  const FilterInputs& inputs_;
  const Overview& overview_;
  std::span<const float> audio_;
  std::optional<PinnedBuffer<float>> pinned_;
  std::unique_ptr<Engine> engine_;
  std::int64_t groups_ = 1;  ///< of channels that are fed together
  std::int64_t feeds_ = 0;
  std::int64_t next_ = 0;
  std::int64_t samplesDone_ = 0;
};

class FilterWorkload final : public Workload {
 public:
  FilterWorkload(Context& context, const Subject& subject)
      : signal_(subject.input.as<Signal>()),
        fftSize_(static_cast<int>(kFftSize.in(subject.values).value_or(0))),
        inputs_(context, subject, *signal_) {}

  void describe(Race& race) const override {
    const Overview& overview = inputs_.overview;
    race.contest = Contest::Filtering;
    race.input = signal_->name;
    race.job = fmt::format(
        "{} with {}, on {}{:.3g} s of {}", counted(overview.bank.size(), "band"),
        counted(overview.bank.totalTaps(), "tap"), overview.frames < signal_->frames() ? "the first " : "",
        static_cast<double>(overview.frames) / signal_->sampleRate, counted(overview.channels, "channel"));
    constexpr std::int64_t kPeaks = 400;
    race.outline.resize(std::min(kPeaks, overview.frames));
    for (std::int64_t frame = 0; frame < overview.frames; ++frame) {
      float& peak = race.outline[frame * std::ssize(race.outline) / overview.frames];
      peak = std::max(peak, std::abs(inputs_.audio[frame]));
    }
    const float highest = std::max(1e-30F, std::ranges::max(race.outline));
    for (float& peak : race.outline) peak /= highest;
  }

  std::vector<MethodVariant> variants() const override { return simplestFirst(infosOf(methods())); }

  std::unique_ptr<Trial> makeTrial(Context& context, const MethodVariant& variant) override {
    return std::make_unique<FilterTrial>(context, inputs_, methods()[variant.row].make, fftSize_);
  }

  std::unique_ptr<Trial> makeOwnTrial(Context& context, const warps::Kernel& kernel) override {
    const auto make = [&kernel](Context& own, const Bank& bank, const Sizing& sizing) {
      return ownFilterFactory()(own, kernel, bank, sizing);
    };
    return std::make_unique<FilterTrial>(context, inputs_, make, fftSize_);
  }

  double tolerance() const override {
    constexpr double kOfThePeak = 1e-4;
    return kOfThePeak * inputs_.peakSize;
  }

 private:
  std::shared_ptr<const Signal> signal_;
  int fftSize_;
  FilterInputs inputs_;
};

}  // namespace

std::unique_ptr<Workload> makeFilterWorkload(Context& context, const Subject& subject) {
  return std::make_unique<FilterWorkload>(context, subject);
}

}  // namespace ks::lab
