#include "gpu/filter/level_detector.h"

#include <utility>

#include "gpu/runtime/portable.h"

namespace ks::filter {
namespace {

constexpr FastAndSlow<double> kTimeConstants{0.125, 1};
constexpr double kClassesPerDb = 100;
constexpr int kSamplesPerSecond = 100;  ///< of the level, for its percentiles

/// Finite even where a filter has overflowed.
double levelOf(double power) {
  return std::min(powerToDb(power), 1000.0);
}

}  // namespace

void LevelHistogram::add(double decibels) {
  const std::int64_t own = std::llround(decibels * kClassesPerDb);
  if (total_++ == 0) lowest_ = own;
  for (; lowest_ > own; --lowest_) counts_.push_front(0);
  if (own - lowest_ >= std::ssize(counts_)) counts_.resize(own - lowest_ + 1);
  ++counts_[own - lowest_];
}

double LevelHistogram::exceeded(double share) const {
  std::int64_t index = std::ssize(counts_) - 1;
  double above = counts_.back();
  while (above < share * static_cast<double>(total_)) above += counts_[--index];
  return static_cast<double>(lowest_ + index) / kClassesPerDb;
}

LevelDetector::LevelDetector(Shape shape) : shape_(shape), kept_(shape.sampleRate / 1000 + 2) {
  for (double frames = 0; FastAndSlow<double> & kept : kept_) {
    for (const int speed : {kFast, kSlow})
      kept[speed] = std::exp(-frames / shape.sampleRate / kTimeConstants[speed]);
    ++frames;
  }
  if (shape.intervalMs > 0) intervalEnd_ = endOfInterval(0, shape.intervalMs);
}

// Each end is rounded by itself, so that intervals which are no whole number of frames do not drift.
std::int64_t LevelDetector::endOfInterval(std::int64_t frame, std::int64_t milliseconds) const {
  const std::int64_t thousandths = milliseconds * shape_.sampleRate;
  return std::min(roundUp<std::int64_t>(1000 * (frame + 1), thousandths) / 1000, shape_.frames);
}

std::int64_t LevelDetector::endOfStep(std::int64_t frame) const {
  return endOfInterval(frame, 1);
}

void LevelDetector::add(std::int64_t end, double energy) {
  if (position_ > 0) return advance({end, energy});
  opening_.push_back({end, energy});
  if (end >= std::min<std::int64_t>(shape_.sampleRate, shape_.frames)) start();
}

// A meter has been running before it is read. From zero, a steady sound would seem to swell for seconds; from
// the opening's mean, a bang in it would count twice. So only what sounds all through the first second is
// taken to have been there before: the power of its quietest eighth.
void LevelDetector::start() {
  const std::int64_t frames = opening_.back().end;
  const auto parts = std::max<std::int64_t>(1, 8 * frames / shape_.sampleRate);
  double least = INFINITY;
  Step from;
  double energy = 0;
  for (std::int64_t part = 1; const Step step : opening_) {
    energy += step.energy;
    if (step.end * parts < part * frames) continue;
    least = std::min(least, (energy - from.energy) / static_cast<double>(step.end - from.end));
    from = {step.end, energy};
    ++part;
  }
  power_.fill(least);
  for (const Step step : std::exchange(opening_, {})) advance(step);
}

void LevelDetector::advance(Step step) {
  const std::int64_t frames = step.end - std::exchange(position_, step.end);
  const double mean = step.energy / static_cast<double>(frames);
  const bool sampled = position_ > nextSample_;
  if (sampled) nextSample_ += std::max(1, shape_.sampleRate / kSamplesPerSecond);
  whole_.energy += step.energy;
  interval_.energy += step.energy;
  for (const int speed : {kFast, kSlow}) {
    double& power = power_[speed];
    power = mean + (power - mean) * kept_[frames][speed];
    if (power < 1e-31) power = 0;  // below kSilenceDb; subnormal numbers would be slow
    whole_.most[speed] = std::max(whole_.most[speed], power);
    interval_.most[speed] = std::max(interval_.most[speed], power);
    if (!sampled) continue;
    const double level = levelOf(power);
    whole_.histograms[speed].add(level);
    if (shape_.intervalMs > 0) interval_.histograms[speed].add(level);
  }
  if (shape_.pointFrames > 0) plot();
  if (position_ == intervalEnd_) {
    log_.intervals.push_back(close(interval_));
    intervalEnd_ = endOfInterval(position_, shape_.intervalMs);
  }
  if (position_ == shape_.frames) log_.whole = close(whole_);
}

void LevelDetector::plot() {
  const bool complete =
      position_ >= std::min((std::ssize(curves_[kFast]) + 1) * shape_.pointFrames, shape_.frames);
  for (const int speed : {kFast, kSlow}) {
    pointLow_[speed] = std::min(pointLow_[speed], power_[speed]);
    pointHigh_[speed] = std::max(pointHigh_[speed], power_[speed]);
    if (!complete) continue;
    curves_[speed].push_back({static_cast<float>(levelOf(std::exchange(pointLow_[speed], INFINITY))),
                              static_cast<float>(levelOf(std::exchange(pointHigh_[speed], 0)))});
    // The last step may have crossed into a point of its own.
    if (position_ == shape_.frames)
      curves_[speed].resize(divideUp(shape_.frames, shape_.pointFrames), Extent(curves_[speed].back()));
  }
}

MeterReading LevelDetector::close(Tally& tally) const {
  const Range range{tally.first, position_ - tally.first};
  MeterReading reading{range, levelOf(tally.energy / static_cast<double>(range.count))};
  for (const int speed : {kFast, kSlow}) {
    LevelHistogram& histogram = tally.histograms[speed];
    if (histogram.empty()) histogram.add(levelOf(power_[speed]));
    const double most = levelOf(tally.most[speed]);
    const auto exceeded = [&](double share) { return std::min(most, histogram.exceeded(share)); };
    reading.statistics[speed] = {most, exceeded(0.1), exceeded(0.5), exceeded(0.9)};
  }
  tally = {position_};
  return reading;
}

}  // namespace ks::filter
