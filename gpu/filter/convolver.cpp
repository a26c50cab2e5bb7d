#include "gpu/filter/convolver.h"

#include <array>
#include <bit>
#include <utility>

#include "gpu/filter/speakers.h"

namespace ks::filter {
namespace {

std::int64_t floorDivide(std::int64_t value, std::int64_t by) {
  return (value - (value % by + by) % by) / by;
}

/// Blocks of about a sixth of a second, so that the work for a second grows only with the rate.
std::int64_t blockSize(int sampleRate) {
  return std::max(256U, std::bit_ceil(static_cast<unsigned>(sampleRate / 8)));
}

/// How much of a loudspeaker's channel goes to the left or the right of two. The front pair keeps its side,
/// the others are 3 dB down, and centres and bass go to both.
float shareOf(std::uint32_t speaker, bool right) {
  constexpr std::uint32_t kLeft =
      kFrontLeft | kBackLeft | kFrontLeftOfCentre | kSideLeft | kTopFrontLeft | kTopBackLeft;
  constexpr std::uint32_t kRight =
      kFrontRight | kBackRight | kFrontRightOfCentre | kSideRight | kTopFrontRight | kTopBackRight;
  if ((speaker & (right ? kLeft : kRight)) != 0) return 0;
  return (speaker & (kFrontLeft | kFrontRight)) != 0 ? 1 : std::sqrt(0.5F);
}

/// Channels without a layout go left and right in turn. No output can be louder than the loudest input.
std::vector<float> downmixWeights(const Signal& signal, std::int64_t to) {
  const std::int64_t from = signal.channelCount();
  const std::uint32_t layout =
      signal.layout != 0 && from > 1 ? signal.layout : usualLayout(signal.channelCount());
  std::vector<float> weights(from * to);
  for (std::int64_t output = 0; output < to; ++output) {
    const std::span<float> row(&weights[output * from], from);
    float total = 0;
    for (int input = 0; input < from; ++input) {
      const std::uint32_t inTurn = input % 2 == 0 ? kFrontLeft : kFrontRight;
      if (from == to) {
        row[input] = input == output ? 1 : 0;
      } else {
        row[input] = to == 1 ? 1 : shareOf(layout != 0 ? speakerOf(layout, input) : inTurn, output % 2 == 1);
      }
      total += row[input];
    }
    for (float& weight : row) weight /= total > 0 ? total : 1;
  }
  return weights;
}

/// Spelled out, since std::complex's product checks for infinities.
void addProduct(const std::complex<float>* a, const std::complex<float>* b, std::complex<float>* sum,
                std::int64_t count) {
  for (std::int64_t at = 0; at < count; ++at) {
    sum[at] += std::complex(a[at].real() * b[at].real() - a[at].imag() * b[at].imag(),
                            a[at].real() * b[at].imag() + a[at].imag() * b[at].real());
  }
}

}  // namespace

Convolver::Points* Convolver::BlockCache::find(std::int64_t block) {
  const auto found = entries_.find(block);
  if (found == entries_.end()) return nullptr;
  found->second.used = ++clock_;
  return &found->second.points;
}

Convolver::Points& Convolver::BlockCache::add(std::int64_t block, std::size_t size, std::size_t room) {
  Points points;
  while (entries_.size() >= room) {
    const auto oldest =
        std::ranges::min_element(entries_, {}, [](const auto& entry) { return entry.second.used; });
    points = std::move(oldest->second.points);
    entries_.erase(oldest);
  }
  points.resize(size);
  return (entries_[block] = {++clock_, std::move(points)}).points;
}

Convolver::Convolver(const Signal& signal, int channels, std::int64_t keptFrames)
    : signal_(signal),
      reader_(signal),
      channels_(channels),
      pairs_((channels + 1) / 2),
      size_(blockSize(signal.sampleRate)),
      keptBlocks_(keptFrames / size_ + 4),
      downmix_(downmixWeights(signal, channels)),
      rows_(size_ * signal.channelCount()),
      window_(2 * size_ * pairs_),
      sum_(window_.size()),
      scratch_(2 * size_),
      fft_(2 * size_) {
  setFilter(std::array{1.0});
}

void Convolver::setFilter(std::span<const double> taps) {
  const std::int64_t half = std::ssize(taps) / 2;
  firstPartition_ = floorDivide(-half, size_);
  const std::int64_t count = half / size_ - firstPartition_ + 1;
  partitions_.resize(count * 2 * size_);
  for (std::int64_t part = 0; part < count; ++part) {
    const std::int64_t first = (firstPartition_ + part) * size_ + half;
    const Range present = Range{first, size_}.overlap({0, std::ssize(taps)});
    std::ranges::fill(scratch_, 0.0F);
    for (std::int64_t tap = present.first; tap < present.end(); ++tap)
      scratch_[tap - first] = static_cast<float>(taps[tap]);
    fft_.forward(scratch_, std::span(partitions_).subspan(part * 2 * size_, 2 * size_));
  }
  outputs_.clear();
}

void Convolver::setBypass(bool bypass) {
  if (std::exchange(bypass_, bypass) != bypass) outputs_.clear();
}

void Convolver::readBlock(std::int64_t block) {
  reader_.read({block * size_, size_}, rows_.data(), size_);
  for (std::int64_t pair = 0; pair < pairs_; ++pair) {
    std::complex<float>* window = &window_[pair * 2 * size_];
    std::copy_n(window + size_, size_, window);
    std::fill_n(window + size_, size_, 0.0F);
  }
  const std::int64_t inputs = signal_.channelCount();
  for (std::int64_t output = 0; output < channels_; ++output) {
    float* parts = reinterpret_cast<float*>(&window_[output / 2 * 2 * size_ + size_]) + output % 2;
    for (std::int64_t input = 0; input < inputs; ++input) {
      const float weight = downmix_[output * inputs + input];
      if (weight == 0) continue;
      for (std::int64_t frame = 0; frame < size_; ++frame)
        parts[2 * frame] += weight * rows_[input * size_ + frame];
    }
  }
  lastRead_ = block;
}

// Of a block and the one before it. There is room for the filter's reach at both ends of a loop.
const Convolver::Points& Convolver::inputSpectrum(std::int64_t block) {
  if (const Points* kept = inputs_.find(block)) return *kept;
  if (lastRead_ != block - 1) readBlock(block - 1);
  readBlock(block);
  Points& spectrum = inputs_.add(block, window_.size(), partitions_.size() / size_ + keptBlocks_);
  for (std::int64_t first = 0; first < std::ssize(window_); first += 2 * size_)
    fft_.forward(std::span(window_).subspan(first, 2 * size_), std::span(spectrum).subspan(first, 2 * size_));
  return spectrum;
}

const Convolver::Points& Convolver::outputBlock(std::int64_t block) {
  if (const Points* kept = outputs_.find(block)) return *kept;
  const std::int64_t points = 2 * size_;
  std::ranges::fill(sum_, 0.0F);
  // The filter's last part meets the earliest input, so this order reads the signal forwards.
  for (std::int64_t part = std::ssize(partitions_) / points - 1; part >= 0; --part) {
    const std::int64_t source = block - firstPartition_ - part;
    if (source < 0 || (source - 1) * size_ >= signal_.frames()) continue;
    const Points& input = inputSpectrum(source);
    if (bypass_ && source == block) sum_ = input;
    for (std::int64_t first = 0; !bypass_ && first < std::ssize(sum_); first += points)
      addProduct(&input[first], &partitions_[part * points], &sum_[first], points);
  }

  constexpr std::size_t kKeptOutputs = 6;  // a short loop and its seam
  Points& output = outputs_.add(block, size_ * pairs_, kKeptOutputs);
  const float scale = 1 / static_cast<float>(points);
  for (std::int64_t pair = 0; pair < pairs_; ++pair) {
    fft_.inverse(std::span(sum_).subspan(pair * points, points), scratch_);
    for (std::int64_t frame = 0; frame < size_; ++frame)
      output[pair * size_ + frame] = scale * scratch_[size_ + frame];
  }
  return output;
}

void Convolver::render(Range range, float* interleaved) {
  for (std::int64_t block = floorDivide(range.first, size_); block * size_ < range.end(); ++block) {
    const Points& output = outputBlock(block);
    const Range part = range.overlap({block * size_, size_});
    for (std::int64_t frame = part.first; frame < part.end(); ++frame) {
      for (std::int64_t channel = 0; channel < channels_; ++channel) {
        const std::complex<float> both = output[channel / 2 * size_ + frame - block * size_];
        *interleaved++ = channel % 2 == 0 ? both.real() : both.imag();
      }
    }
  }
}

}  // namespace ks::filter
