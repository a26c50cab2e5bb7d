#include "gpu/filter/excerpt_check.h"

#include "gpu/filter/level_accumulator.h"

namespace ks::filter {

ExcerptCheck::ExcerptCheck(Context& context, const Signal& signal, const Overview& overview)
    : context_(context),
      signal_(signal),
      excerpt_{overview.first, excerptFrames(overview)},
      halo_(overview.bank.longestHalf()),
      reader_(signal),
      input_(context, "excerpt", (excerpt_.count + std::int64_t{2} * halo_) * signal.channelCount()),
      reference_(context, overview.bank),
      captured_(context, "excerpt of each band",
                excerpt_.count * signal.channelCount() * overview.bank.size()),
      comparisons_(overview.bank.size()) {}

std::span<float> ExcerptCheck::captured(int band, int channel, Range range) const {
  const int row = band * signal_.channelCount() + channel;
  return captured_.view(row * excerpt_.count + range.first - excerpt_.first, range.count);
}

void ExcerptCheck::capture(Engine& engine, int channel, Range chunk, int firstBand) {
  const Range part = chunk.overlap(excerpt_);
  if (part.count == 0) return;
  for (int band = 0; band < std::ssize(comparisons_); ++band) {
    engine.read(firstBand + band, part.first - chunk.first, captured(band, channel, part));
  }
}

void ExcerptCheck::step() {
  const Range around{excerpt_.first - halo_, excerpt_.count + std::int64_t{2} * halo_};
  if (channel_ == 0 && framesDone_ == 0) reader_.read(around, input_.data(), around.count);
  const Range slice = Range{excerpt_.first + framesDone_, reference_.chunkFrames()}.overlap(excerpt_);
  const std::size_t mark = context_.timings().size();
  reference_.run(input_.view(channel_ * around.count, around.count),
                 {slice.first - around.first, slice.count});
  for (const Timing& timing : context_.timings().subspan(mark)) {
    comparisons_[timing.work.part].referenceMs += timing.durationMs;
  }

  for (int band = 0; band < std::ssize(comparisons_); ++band) {
    Comparison& comparison = comparisons_[band];
    const std::span<const float> ours = captured(band, channel_, slice);
    const std::span<const double> exact = reference_.output(band);
    for (std::size_t frame = 0; frame < ours.size(); ++frame) {
      // A NaN would slip through max().
      const double difference = std::isnan(ours[frame]) ? INFINITY : std::abs(ours[frame] - exact[frame]);
      comparison.summedDifference += difference;
      comparison.largestDifference = std::max(comparison.largestDifference, difference);
    }
  }

  framesDone_ += slice.count;
  if (framesDone_ == excerpt_.count) {
    framesDone_ = 0;
    ++channel_;
  }
}

double ExcerptCheck::progress() const {
  return (channel_ + static_cast<double>(framesDone_) / static_cast<double>(excerpt_.count)) /
         signal_.channelCount();
}

}  // namespace ks::filter
