#include "gpu/filter/analysis.h"

#include "gpu/filter/weighting.h"

namespace ks::filter {
namespace {

std::unique_ptr<const Bank> withWeighting(Context& context, const Bank& bank, Weighting weighting) {
  auto result = std::make_unique<Bank>(bank);
  const auto add = [&](const Band& band) {
    context.stage({"weight the bands"},
                  [&] { result->bands.push_back(weigh(context, band, weighting, bank.sampleRate)); });
  };
  for (const Band& band : bank.bands) add(band);
  add({.highHz = bank.sampleRate / 2.0, .taps = {1}});
  return result;
}

/// Bands that are written apart wait in memory until a chunk's last channel is done.
std::int64_t chunkFor(const Overview& overview, const Analysis::Options& options) {
  if (options.chunkFrames > 0 || !options.mix || !options.mix->writeBand) return options.chunkFrames;
  return std::min(1 << 18, (1 << 25) / overview.bank.size() / overview.channels);
}

}  // namespace

Analysis::Analysis(Context& context, const Signal& signal, std::shared_ptr<const Overview> plan,
                   EngineFactory& make, Options options)
    : context_(context), signal_(signal), snapshot_{std::move(plan)}, inputBins_(overview().bins()) {
  if (!options.offsets.empty()) {
    centred_ = std::make_unique<const Signal>(withoutOffsets(signal, options.offsets));
    rawReader_.emplace(signal);
  }
  for (int channel = 0; channel < signal.channelCount() && !options.mix; ++channel) {
    channelMeters_.emplace_back(overview().bank.size(), signal.ceiling);
    snapshot_.channels.push_back({.bands = std::vector<Level>(overview().bank.size()),
                                  .offset = centred_ ? options.offsets.at(channel).value : 0});
  }
  snapshot_.bands.resize(overview().bank.size());
  if (options.weighting != Weighting::Z) {
    weightedBank_ = withWeighting(context, overview().bank, options.weighting);
    snapshot_.weighted = {options.weighting, {}, snapshot_.bands};
  }
  bandLevels_.resize(bank().size());
  LevelAccumulator::prepare(overview(), snapshot_.input);
  for (int band = 0; band < bank().size(); ++band) LevelAccumulator::prepare(overview(), result(band));

  engine_ = make(context, bank(),
                 {overview().frames, chunkFor(overview(), options), overview().channels, overview().binFrames,
                  options.check || options.mix});
  // An engine merges the bins of two channels that it takes at once, so for levels each goes alone.
  feeder_ = std::make_unique<Feeder>(
      context, this->signal(),
      Feeder::Shape{engine_->chunkFrames(), std::max(engine_->halo(), bank().longestHalf()),
                    options.mix ? engine_->channelsAtOnce() : 1, overview().first});
  feeder_->start({0, overview().frames});
  if (options.check) check_.emplace(context, this->signal(), overview());
  if (options.history) {
    history_.emplace(context, overview(), weightedBank_ ? &weightedBank_->bands.back() : nullptr,
                     engine_->chunkFrames(), *options.history);
  }
  if (options.mix) {
    const std::int64_t frames = std::min(engine_->chunkFrames(), overview().frames);
    mixer_.emplace(context, std::move(*options.mix), signal.channelCount(), frames);
  }
}

BandResult& Analysis::result(int band) {
  const int plain = overview().bank.size();
  if (band < plain) return snapshot_.bands[band];
  return band < 2 * plain ? snapshot_.weighted->bands[band - plain] : snapshot_.weighted->input;
}

void Analysis::step() {
  if (!filtered()) {
    filterChunk();
  } else if (!feeder_->finished()) {
    captureExcerpt();
  } else if (!finished()) {
    check_->step();
    if (!check_->finished()) return;
    for (int band = 0; band < std::ssize(snapshot_.bands); ++band) {
      snapshot_.bands[band].comparison = check_->comparison(band);
    }
  }
}

double Analysis::progress() const {
  if (filtered()) return check_ ? check_->progress() : 1;
  return feeder_->progress();
}

void Analysis::filterChunk() {
  Feed feed = feeder_->current();
  feed.samples = mixer_.has_value();
  engine_->feed(feed);
  if (const std::optional<Feed> next = feeder_->following()) engine_->prefetch(*next);

  if (history_) history_->begin(feed, feeder_->channel());
  const std::size_t mark = context_.timings().size();
  engine_->filter();
  const std::size_t launches = context_.timings().size() - mark;
  if (history_) history_->finish();
  gather(feed, context_.timings().subspan(mark, launches));
  for (int index = 0; index < feed.channels() && mixer_; ++index)
    mixer_->add(*engine_, feeder_->channel() + index, feed.chunk.count, index * bank().size());

  feeder_->advance();
  if (!feeder_->finished()) return;
  snapshot_.filtered = true;
  if (history_) snapshot_.history = std::make_shared<const LevelHistory>(history_->take());
  snapshot_.excerpt =
      overview().excerpt.count > 0 ? overview().excerpt : loudestExcerpt(overview(), snapshot_.input);
  warnings_ = feeder_->warnings();
  if (!check_) return;
  check_->moveTo(snapshot_.excerpt);
  feeder_->start({snapshot_.excerpt.first - overview().first, snapshot_.excerpt.count});
}

void Analysis::gather(const Feed& feed, std::span<const Timing> timings) {
  // The time of the weighted bands counts as shared.
  const auto account = [this](int band) -> double& {
    return band >= 0 && band < overview().bank.size() ? snapshot_.bands[band].deviceMs : snapshot_.sharedMs;
  };
  for (const Timing& timing : timings) account(timing.work.part) += timing.durationMs;

  const std::span<const Bin> bins = engine_->summarise(overview().binFrames);
  const std::size_t count = bins.size() / bank().size();
  for (int band = 0; band < bank().size(); ++band)
    bandLevels_[band].add(overview(), feed.chunk, feed.channels(), bins.subspan(band * count, count),
                          result(band));
  for (int band = 0; const double milliseconds : engine_->bandMs()) {
    snapshot_.sharedMs -= milliseconds;
    account(band++) += milliseconds;
  }
  ChannelMeter* own = channelMeters_.empty() ? nullptr : &channelMeters_[feeder_->channel()];
  gatherInput(feed, own);
  if (own == nullptr) return;

  const int firstHeard = weightedBank_ ? overview().bank.size() : 0;
  for (int band = firstHeard; band < bank().size(); ++band)
    own->addFiltered(band - firstHeard, bins.subspan(band * count, count), feed.chunk.count);
  own->report(snapshot_.channels[feeder_->channel()]);
}

void Analysis::gatherInput(const Feed& feed, ChannelMeter* own) {
  const std::span<const Bin> bins = summariseInput(context_, feed, overview().binFrames, inputBins_);
  std::span<const float> raw = feed.channel.subspan(feed.chunk.first - feed.first, feed.chunk.count);
  std::vector<Bin> rawBins;
  if (rawReader_) {
    if (feeder_->channel() == 0)
      rawChunk_ = rawReader_->cut({overview().first + feed.chunk.first, feed.chunk.count});
    raw = rawChunk_.channels[feeder_->channel()];
    rawBins.resize(bins.size());
    summariseInput(context_, {raw, feed.chunk, feed.chunk.first}, overview().binFrames, rawBins);
  }
  inputLevels_.add(overview(), feed.chunk, feed.channels(), bins, snapshot_.input, rawBins);
  if (own != nullptr) own->addInput(bins, raw, rawReader_ ? rawBins : bins);
}

// Which excerpt is loudest is known only at the end, so the engine filters it once more.
void Analysis::captureExcerpt() {
  const Feed feed = feeder_->current();
  engine_->feed(feed);
  engine_->filter();
  for (int index = 0; index < feed.channels(); ++index) {
    check_->capture(*engine_, feeder_->channel() + index,
                    {overview().first + feed.chunk.first, feed.chunk.count}, index * bank().size());
  }
  feeder_->advance();
}

}  // namespace ks::filter
