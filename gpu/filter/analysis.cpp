#include "gpu/filter/analysis.h"

namespace ks::filter {

Analysis::Analysis(Context& context, const Signal& signal, std::shared_ptr<const Overview> overview,
                   EngineFactory& make, Options options)
    : context_(context),
      signal_(signal),
      snapshot_{std::move(overview)},
      engine_(make(context, snapshot_.overview->bank, {signal.frames(), options.chunkFrames})),
      energies_(snapshot_.overview->bank.size()) {
  snapshot_.bands.assign(energies_.size(),
                         {.waveform = std::vector<Extent>(snapshot_.overview->waveform.size())});
  if (options.check) check_.emplace(context, signal, *snapshot_.overview);
  if (options.mix) {
    const std::int64_t frames = std::min(engine_->chunkFrames(), signal.frames());
    mixer_.emplace(context, std::move(*options.mix), signal.channelCount(), frames);
  }
}

void Analysis::step() {
  if (!filtered()) {
    filterChunk();
  } else if (check_ && !check_->finished()) {
    check_->step();
    if (!check_->finished()) return;
    for (int band = 0; band < std::ssize(snapshot_.bands); ++band) {
      snapshot_.bands[band].comparison = check_->comparison(band);
    }
  }
}

double Analysis::progress() const {
  if (filtered()) return check_ ? check_->progress() : 1;
  return static_cast<double>(samplesDone_) / static_cast<double>(signal_.frames() * signal_.channelCount());
}

void Analysis::filterChunk() {
  const Range chunk = Range{nextFrame_, engine_->chunkFrames()}.overlap({0, signal_.frames()});
  engine_->load(signal_.channels[nextChannel_], chunk);

  const std::size_t mark = context_.timings().size();
  engine_->filter();
  for (const Timing& timing : context_.timings().subspan(mark)) {
    (timing.work.part < 0 ? snapshot_.sharedMs : snapshot_.bands[timing.work.part].deviceMs) +=
        timing.durationMs;
  }

  gatherBins(chunk);
  if (check_) check_->capture(*engine_, nextChannel_, chunk);
  if (mixer_) mixer_->add(*engine_, nextChannel_, chunk.count);

  if (++nextChannel_ == signal_.channelCount()) {
    nextChannel_ = 0;
    nextFrame_ = chunk.end();
    snapshot_.filtered = nextFrame_ == signal_.frames();
  }
}

void Analysis::gatherBins(Range chunk) {
  const Binning binning{chunk.first, chunk.count, snapshot_.overview->binFrames};
  const std::span<const Bin> bins = engine_->summarise(binning.binFrames);
  samplesDone_ += chunk.count;
  for (std::size_t band = 0; band < energies_.size(); ++band) {
    BandResult& result = snapshot_.bands[band];
    std::int64_t index = binning.firstBin();
    for (const Bin& bin : bins.subspan(band * binning.count(), binning.count())) {
      result.waveform[index++].include(bin.low, bin.high);
      energies_[band] += bin.energy;
    }
    result.levelDb = powerToDb(energies_[band] / static_cast<double>(samplesDone_));
  }
}

}  // namespace ks::filter
