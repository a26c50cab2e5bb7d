#include "gpu/filter/calibrator_tone.h"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "gpu/filter/fft.h"
#include "gpu/filter/spectrum.h"
#include "gpu/runtime/error.h"

namespace ks::filter {
namespace {

constexpr double kLowestToneHz = 122;  ///< above mains hum and its octave; no calibrator is below 125 Hz
constexpr double kLeastShare = 0.8;    ///< of the power above that
constexpr double kSteadyDb = 0.3;
constexpr double kSteadyPitch = 0.01;
constexpr double kSameLevelDb = 1;
constexpr double kLeakageDb = 25;  ///< a tone so much softer is crosstalk, or a calibrator not yet in place

/// The tone of one short block.
struct Block {
  std::int64_t first = 0;
  double hertz = 0;
  double power = 0;
  bool clipped = false;
};

class BlockMeter {
 public:
  BlockMeter(Context& context, const Signal& signal)
      : size_(static_cast<int>(std::bit_ceil(std::max(256U, signal.sampleRate / 16U)))),
        binHz_(static_cast<double>(signal.sampleRate) / size_),
        ceiling_(signal.ceiling),
        window_(hannWindow(size_)),
        fft_(context, size_),
        power_(size_ / 2 + 1) {}

  int size() const { return size_; }

  /// Nothing unless one tone has most of the power.
  std::optional<Block> measure(std::int64_t first, std::span<const float> samples) {
    constexpr std::int64_t kReach = 3;  // of a Hann window's main lobe and first side lobe, in bins
    std::ranges::transform(samples, window_, fft_.input().begin(), std::multiplies());
    std::ranges::transform(fft_.run(), power_.begin(), [](auto gain) { return std::norm(gain); });
    const auto lowest = std::min(std::ssize(power_),
                                 std::max<std::int64_t>(2, std::llround(kLowestToneHz / binHz_) - kReach));
    const std::int64_t peak = std::max_element(power_.begin() + lowest, power_.end()) - power_.begin();

    double tone = 0;
    double moment = 0;
    for (std::int64_t bin = std::max(lowest, peak - kReach); bin <= peak + kReach && bin < std::ssize(power_);
         ++bin) {
      tone += power_[bin];
      moment += power_[bin] * static_cast<double>(bin);
    }
    const double hertz = binHz_ * moment / tone;
    if (!(hertz >= kLowestToneHz) ||
        tone < kLeastShare * std::accumulate(power_.begin() + lowest, power_.end(), 0.0))
      return std::nullopt;
    constexpr double kWindowPower = 3.0 / 8;
    return Block{first, hertz, 2 * tone / (kWindowPower * size_ * size_),
                 10 * countAtFullScale(samples, ceiling_) > std::ssize(samples)};
  }

 private:
  int size_;
  double binHz_;
  float ceiling_;
  std::vector<double> window_;
  RealFft fft_;
  std::vector<double> power_;
};

struct Stretch {
  CalibratorTone tone;
  bool clipped = false;
};

/// Gathers one channel's blocks into stretches of one pitch and level.
class StretchFinder {
 public:
  StretchFinder(int channel, int blockSize, std::int64_t leastFrames, std::vector<Stretch>& found)
      : channel_(channel), blockSize_(blockSize), leastFrames_(leastFrames), found_(&found) {}

  void add(const std::optional<Block>& block) {
    if (!block || !continues(*block)) close();
    if (!block) return;
    blocks_.push_back(*block);
    softest_ = std::min(softest_, block->power);
    loudest_ = std::max(loudest_, block->power);
  }

 private:
  bool continues(const Block& block) const {
    return blocks_.empty() ||
           (std::abs(block.hertz / blocks_.front().hertz - 1) < kSteadyPitch &&
            powerToDb(std::max(loudest_, block.power) / std::min(softest_, block.power)) < kSteadyDb);
  }

  void close() {
    const std::int64_t frames =
        blocks_.empty() ? 0 : blocks_.back().first + blockSize_ - blocks_.front().first;
    if (frames > 0 && frames >= leastFrames_) {
      const std::int64_t first = blocks_.front().first;
      const auto middle = blocks_.begin() + std::ssize(blocks_) / 2;
      std::ranges::nth_element(blocks_, middle, {}, &Block::power);
      found_->push_back(
          {{channel_, {first, frames}, middle->hertz, powerToDb(middle->power)}, middle->clipped});
    }
    blocks_.clear();
    softest_ = INFINITY;
    loudest_ = 0;
  }

  int channel_;
  int blockSize_;
  std::int64_t leastFrames_;
  std::vector<Stretch>* found_;
  std::vector<Block> blocks_;
  double softest_ = INFINITY;
  double loudest_ = 0;
};

std::vector<Stretch> steadyStretches(Context& context, const Signal& signal, Range range) {
  BlockMeter meter(context, signal);
  const std::int64_t size = meter.size();
  const std::int64_t leastFrames = std::min<std::int64_t>(
      signal.sampleRate * 2 / 5, range.count * 2 / 3);  // blocks at its ends do not count
  std::vector<Stretch> found;
  std::vector<StretchFinder> finders;
  finders.reserve(signal.channelCount());
  for (int channel = 0; channel < signal.channelCount(); ++channel)
    finders.emplace_back(channel, meter.size(), leastFrames, found);

  SignalReader reader(signal);
  std::vector<float> rows(size * signal.channelCount());
  for (std::int64_t first = range.first; first + size <= range.end(); first += size / 2) {
    context.checkStop();
    const std::int64_t kept = first == range.first ? 0 : size / 2;
    std::shift_left(rows.begin(), rows.end(), size - kept);
    reader.read({first + kept, size - kept}, rows.data() + kept, size);
    for (int channel = 0; channel < signal.channelCount(); ++channel)
      finders[channel].add(meter.measure(first, std::span(rows).subspan(channel * size, size)));
  }
  for (StretchFinder& finder : finders) finder.add(std::nullopt);
  return found;
}

bool samePitch(double one, double other) {
  return std::abs(one / other - 1) < 2 * kSteadyPitch;
}

/// Among one channel's stretches, of which the loudest comes first.
CalibratorTone pickTone(std::vector<Stretch> found, double sampleRate) {
  // Calibrators sound at 1 kHz and pistonphones at 250 Hz. Beside one of those, another pitch is a beep.
  const auto isUnusual = [](const Stretch& each) {
    return !samePitch(each.tone.hertz, 1000) && !samePitch(each.tone.hertz, 250);
  };
  if (!std::ranges::all_of(found, isUnusual)) std::erase_if(found, isUnusual);

  const CalibratorTone& loudest = found.front().tone;
  const Stretch* longest = &found.front();
  for (const Stretch& each : found) {
    const double softerDb = loudest.levelDb - each.tone.levelDb;
    const double longer =
        static_cast<double>(each.tone.range.count) / static_cast<double>(loudest.range.count);
    if (softerDb < kSameLevelDb && each.tone.range.count > longest->tone.range.count) longest = &each;
    if (softerDb >= kSameLevelDb && longer > (samePitch(each.tone.hertz, loudest.hertz) ? 0.5 : 2)) {
      throw Error(
          fmt::format("a tone is steady at two levels, {:.1f} dB apart, from {:.1f} s and from {:.1f} s; "
                      "keep only the one whose level you know",
                      softerDb, static_cast<double>(loudest.range.first) / sampleRate,
                      static_cast<double>(each.tone.range.first) / sampleRate));
    }
  }
  if (longest->clipped)
    throw Error("the calibrator's tone is clipped, so its level is too low; record it with less gain");
  return longest->tone;
}

}  // namespace

std::vector<CalibratorTone> findCalibratorTones(Context& context, const Signal& signal, Range range) {
  std::vector<Stretch> found = steadyStretches(context, signal, range.overlap(signal.held()));
  if (found.empty())
    throw Error(
        "there is no calibrator's tone here: no single tone keeps its pitch and level for half a second");
  std::ranges::stable_sort(found, std::greater(), [](const Stretch& each) { return each.tone.levelDb; });
  std::erase_if(found, [floorDb = found.front().tone.levelDb - kLeakageDb](const Stretch& each) {
    return each.tone.levelDb < floorDb;
  });
  std::vector<CalibratorTone> tones;
  while (!found.empty()) {
    const auto own = std::ranges::stable_partition(
        found,
        [channel = found.front().tone.channel](const Stretch& each) { return each.tone.channel != channel; });
    tones.push_back(pickTone({own.begin(), own.end()}, signal.sampleRate));
    found.erase(own.begin(), own.end());
  }
  // There is one calibrator, so a channel with another pitch has heard something else.
  std::erase_if(tones, [hertz = tones.front().hertz](const CalibratorTone& tone) {
    return !samePitch(tone.hertz, hertz);
  });
  return tones;
}

Calibration calibrationBy(std::span<const CalibratorTone> tones) {
  Calibration calibration{-tones.front().levelDb};
  for (const CalibratorTone& tone : tones.subspan(1)) calibration.channelDb[tone.channel] = -tone.levelDb;
  return calibration;
}

}  // namespace ks::filter
