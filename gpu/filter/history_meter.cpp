#include "gpu/filter/history_meter.h"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace ks::filter {
namespace {

constexpr std::int64_t kMostPoints = 16384;
constexpr std::int64_t kMostIntervals = 1'000'000;  ///< over all channels; what a spreadsheet holds

}  // namespace

HistoryMeter::Weigher::Weigher(Context& context, const Band& weighting, std::int64_t chunkFrames)
    : half_(weighting.half()),
      size_(static_cast<std::int64_t>(std::bit_ceil(2 * weighting.taps.size() + 1024))),
      gains_(context, "weighting spectrum", size_),
      scratch_(context, "weighting scratch", 2 * size_ * threadCount()),
      output_(context, "weighted input", chunkFrames),
      fft_(size_) {
  std::ranges::fill(scratch(0, 0), 0.0F);
  std::ranges::transform(weighting.taps, scratch(0, 0).begin(),
                         [this](double tap) { return static_cast<float>(tap / static_cast<double>(size_)); });
  fft_.forward(scratch(0, 0), gains_.view());
}

ComplexFft::Points HistoryMeter::Weigher::scratch(std::int64_t thread, int which) const {
  return scratch_.view((2 * thread + which) * size_, size_);
}

//! @card "frequency weighting" cpu aside
//! Takes the input through the A or C weighting by overlap-save, for the Fast and Slow levels. The engine has
//! filtered the same band, but its samples never leave the device.
std::span<const float> HistoryMeter::Weigher::run(Context& context, const Feed& feed) const {
  const std::int64_t hop = size_ - 2 * half_;
  const std::span<float> output = output_.view(0, feed.chunk.count);
  const auto filterPair = [&](std::int64_t task, int thread) {
    const ComplexFft::Points points = scratch(thread, 0);
    const ComplexFft::Points spectrum = scratch(thread, 1);
    const std::int64_t first = 2 * hop * task;
    // As plain floats: with std::complex, these loops take longer than the transforms.
    auto* const time = reinterpret_cast<float*>(points.data());
    auto* const bins = reinterpret_cast<float*>(spectrum.data());
    const auto* const gains = reinterpret_cast<const float*>(gains_.data());
    copyWindow(feed.channel, feed.chunk.first - feed.first + first - half_, std::span(bins, size_ + hop));
    for (std::int64_t at = 0; at < size_; ++at) {
      time[2 * at] = bins[at];
      time[2 * at + 1] = bins[at + hop];
    }
    fft_.forward(points, spectrum);
    for (std::int64_t at = 0; at < 2 * size_; at += 2) {
      const float real = bins[at] * gains[at] - bins[at + 1] * gains[at + 1];
      bins[at + 1] = bins[at] * gains[at + 1] + bins[at + 1] * gains[at];
      bins[at] = real;
    }
    fft_.inverse(spectrum, points);
    for (const std::int64_t part : {0, 1}) {
      const Range own = Range{first + part * hop, hop}.overlap({0, feed.chunk.count});
      for (std::int64_t at = 0; at < own.count; ++at)
        output[own.first + at] = time[2 * (2 * half_ + at) + part];
    }
  };
  const std::int64_t tasks = divideUp(feed.chunk.count, 2 * hop);
  const auto points = static_cast<double>(tasks * size_);
  context.parallelStage({"frequency weighting", 2 * static_cast<double>(output.size_bytes()),
                         points * (10 * std::log2(size_) + 6)},
                        tasks, filterPair);
  return output;
}

HistoryMeter::HistoryMeter(Context& context, const Overview& overview, const Band* weighting,
                           std::int64_t chunkFrames, Options options)
    : runContext_(context),
      context_(options.aside ? asideContext_.emplace(context.device(), context.ledger(), context.stopToken())
                             : context),
      begun_(overview.channels) {
  const int rate = overview.bank.sampleRate;
  const int count = overview.channels + (overview.channels > 1 ? 1 : 0);
  if (options.intervalMs > 0) {
    const std::int64_t rows = count * divideUp(1000 * overview.frames, options.intervalMs * rate);
    if (rows > kMostIntervals) {
      throw Error(fmt::format("intervals of {:g} s would make {} rows, and the limit is {}; take longer ones",
                              static_cast<double>(options.intervalMs) / 1000, rows, kMostIntervals));
    }
  }
  history_.pointFrames = std::max<std::int64_t>(rate / 100, divideUp(overview.frames, kMostPoints));
  plotted_ = options.channel.value_or(count - 1);
  for (int index = 0; index < count; ++index) {
    detectors_.emplace_back(LevelDetector::Shape{rate, overview.frames, options.intervalMs,
                                                 detectors_.size() == plotted_ ? history_.pointFrames : 0});
  }
  if (weighting != nullptr) weigher_.emplace(context, *weighting, std::min(chunkFrames, overview.frames));
  if (options.aside) helper_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

void HistoryMeter::serve(const std::stop_token& stop) {
  for (std::unique_lock lock(mutex_); posted_.wait(lock, stop, [this] { return task_.valid(); });)
    std::exchange(task_, {})();
}

void HistoryMeter::begin(const Feed& feed, int channel) {
  const auto work = [this, feed, channel] { add(feed, channel); };
  if (!asideContext_) {
    done_ = std::async(std::launch::deferred, work);
    return;
  }
  const std::scoped_lock lock(mutex_);
  asideContext_->clock() = runContext_.clock();
  task_ = std::packaged_task<void()>(work);
  done_ = task_.get_future();
  posted_.notify_one();
}

void HistoryMeter::finish() {
  done_.get();
  if (!asideContext_) return;
  for (const Timing& timing : asideContext_->timings()) runContext_.record(timing);
  asideContext_->clearTimings();
}

void HistoryMeter::add(const Feed& feed, int channel) {
  const std::span<const float> samples =
      weigher_ ? weigher_->run(context_, feed)
               : feed.channel.subspan(feed.chunk.first - feed.first, feed.chunk.count);
  if (channel == 0) {
    ends_.clear();
    for (std::int64_t at = feed.chunk.first;
         at < feed.chunk.end() && (at = detectors_.front().endOfStep(at)) <= feed.chunk.end();)
      ends_.push_back(at);
    sums_.assign(ends_.size(), 0);
  }
  sumSquares(samples, feed.chunk);
  energies_.front() += begun_[channel];
  begun_[channel] = energies_.back();
  detect(channel);
}

//! @card "energy per millisecond" cpu aside
//! Sums the squares of each millisecond of the input, so that the detectors need only a thousand steps a
//! second.
void HistoryMeter::sumSquares(std::span<const float> samples, Range chunk) {
  constexpr std::int64_t kStepsPerTask = 1024;
  energies_.resize(ends_.size() + 1);
  const auto sum = [&](std::int64_t task, int /*thread*/) {
    const Range own = Range{task * kStepsPerTask, kStepsPerTask}.overlap({0, std::ssize(energies_)});
    for (std::int64_t step = own.first; step < own.end(); ++step) {
      const std::int64_t from = step > 0 ? ends_[step - 1] : chunk.first;
      const std::int64_t to = step < std::ssize(ends_) ? ends_[step] : chunk.end();
      energies_[step] = summarise(samples.subspan(from - chunk.first, to - from)).energy;
    }
  };
  const auto count = static_cast<double>(samples.size());
  context_.parallelStage({"energy per millisecond", sizeof(float) * count, 2 * count},
                         divideUp(std::ssize(energies_), kStepsPerTask), sum);
}

//! @card "time weighting" cpu aside
//! Takes each millisecond's energy through the Fast and Slow detectors of a sound level meter. Each level
//! depends on the one before, so a channel is the work of one core.
void HistoryMeter::detect(int channel) {
  const auto channels = static_cast<int>(begun_.size());
  for (std::size_t step = 0; step < ends_.size(); ++step) sums_[step] += energies_[step] / channels;
  const int tasks = channel > 0 && channel + 1 == channels ? 2 : 1;  // the last one completes the sums
  const auto steps = static_cast<double>(tasks * ends_.size());
  context_.parallelStage({"time weighting", 2 * sizeof(double) * steps, 8 * steps}, tasks,
                         [&](std::int64_t task, int /*thread*/) {
                           for (std::size_t step = 0; step < ends_.size(); ++step)
                             detectors_[channel + task].add(ends_[step],
                                                            (task == 0 ? energies_ : sums_)[step]);
                         });
}

LevelHistory HistoryMeter::take() {
  history_.curves = detectors_.at(plotted_).takeCurves();
  for (LevelDetector& detector : detectors_) history_.logs.push_back(detector.takeLog());
  return std::move(history_);
}

}  // namespace ks::filter
