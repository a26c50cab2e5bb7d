#include "gpu/warps/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <numeric>

#include "gpu/runtime/random.h"

namespace ks::warps {
namespace {

constexpr double kMaxTerms = 1 << 27;

/// A low-pass with its peak off the middle, so that taps in reverse order are wrong. None is small enough to
/// be left out unnoticed.
std::vector<double> lowPass(int count) {
  constexpr double kCutOff = 0.11;
  constexpr double kLeast = 0.002;
  const double peak = 0.4 * (count - 1);
  std::vector<double> taps;
  for (int k = 0; k < count; ++k) {
    const double phase = 2 * std::numbers::pi * kCutOff * (k - peak);
    const double side = 1 + (k < peak ? peak : count - 1 - peak);
    const double window = std::pow(std::cos(std::numbers::pi / 2 * (k - peak) / side), 2);
    const double tap = window * (phase == 0 ? 1 : std::sin(phase) / phase);
    taps.push_back(std::copysign(std::max(std::abs(tap), kLeast), tap));
  }
  const double gain = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (double& tap : taps) tap /= gain;
  return taps;
}

class Filler {
 public:
  Filler(const Exercise& exercise, Sizes sizes, Scale scale, std::uint64_t seed)
      : exercise_(exercise), sizes_(sizes), scale_(scale), random_(seed) {}

  void checkWork() const {
    if (exercise_.work.empty() || scale_ == Scale::Card) return;
    double terms = 1;
    for (const SourceWords& factor : splitAt(commentWords(exercise_.work, 0), "x"))
      terms *= value(textOf(factor), 0);
    if (terms <= kMaxTerms) return;
    throw Refusal(
        0, fmt::format("With these sizes the exercise has {:.0f} terms, and the model takes at most {}.",
                       terms, kMaxTerms));
  }

  Buffer make(const BufferRule& rule, const Fill& fill) {
    const int most = scale_ == Scale::Model ? kMaxElements : kMaxRealElements;
    const int rows = value(rule.extents[0], rule.line);
    const int columns = rule.extents.size() > 1 ? value(rule.extents[1], rule.line) : 1;
    const std::int64_t count = std::int64_t{rows} * columns;
    if (rows < 1 || columns < 1)
      throw Refusal(rule.line, fmt::format("With these sizes `{}` would have no elements.", rule.name));
    if (count > most) {
      throw Refusal(rule.line,
                    fmt::format("With these sizes `{}` would have {} elements, and {} takes at most {}.",
                                rule.name, count, scale_ == Scale::Model ? "the model" : "a timing", most));
    }
    const int width = rule.extents.size() > 1 ? columns : 0;
    const Values values = valuesOf(fill, rule.type, static_cast<int>(count), width > 0 ? width : rows);
    if (rule.type == Buffer::Type::Float) return bufferOf(rule.name, count, width, std::cref(values));
    return bufferOf(rule.name, count, width, [&](int i) { return static_cast<int>(values(i)); });
  }

 private:
  /// It is asked for each index in turn.
  using Values = std::function<double(int)>;

  int value(std::string_view expression, int line) const {
    return valueOf(expression, line, exercise_, sizes_);
  }

  Values wholeNumbers(int first, int last, int line) {
    const std::int64_t choices = std::int64_t{last} - first + 1;
    if (choices < 1 || choices > std::numeric_limits<int>::max())
      throw Refusal(line, fmt::format("No numbers can be drawn from {} to {}.", first, last));
    return [this, first, choices](int) { return first + random_.below(static_cast<int>(choices)); };
  }

  Values valuesOf(const Fill& fill, Buffer::Type type, int count, int rowLength) {
    switch (fill.kind) {
      case Fill::Kind::Unwritten:  // so that what a kernel does not write is wrong
        return
            [type](int) { return type == Buffer::Type::Int ? -1 : std::numeric_limits<double>::quiet_NaN(); };
      case Fill::Kind::Zeros:
        break;
      case Fill::Kind::Index:
        return [period = fill.last.empty() ? count : std::max(value(fill.last, fill.line), 1)](int i) {
          return i % period;
        };
      case Fill::Kind::Whole:
        return wholeNumbers(value(fill.first, fill.line), value(fill.last, fill.line), fill.line);
      case Fill::Kind::Addends:  // a float holds their sum, so every order of adding is exact
        return wholeNumbers(1, std::min(99, (1 << 24) / count), fill.line);
      case Fill::Kind::Orders:
        return [this, rowLength, order = std::vector<int>(rowLength)](int i) mutable {
          if (i == 0) std::iota(order.begin(), order.end(), 0);
          if (i % rowLength == 0) random_.shuffle(std::span(order));
          return order[i % rowLength];
        };
      case Fill::Kind::Uniform:
        return [this, &fill](int) { return fill.low + (fill.high - fill.low) * random_.uniform(); };
      case Fill::Kind::Tones:
        return [this](int i) {
          return 0.4 * std::sin(0.013 * i) + 0.2 * std::sin(0.071 * i + 1) + 0.6 * (random_.uniform() - 0.5);
        };
      case Fill::Kind::LowPass:
        return [taps = lowPass(count)](int k) { return taps[k]; };
    }
    return [](int) { return 0; };
  }

  const Exercise& exercise_;
  Sizes sizes_;
  Scale scale_;
  Random random_;
};

}  // namespace

void addBuffers(Launch& launch, const Exercise& exercise, Scale scale, const Case& given,
                std::uint64_t seed) {
  Filler filler(exercise, launch.sizes, scale, seed);
  filler.checkWork();
  for (const BufferRule& rule : exercise.buffers) {
    const auto other = given.fills.find(rule.name);
    launch.buffers.push_back(filler.make(rule, other != given.fills.end() ? other->second : rule.fill));
  }
  launch.typed = true;
  addConstants(launch, exercise);
}

void addConstants(Launch& launch, const Exercise& exercise) {
  launch.constants.clear();
  for (std::size_t index = 0; index < exercise.buffers.size(); ++index) {
    if (exercise.buffers[index].constantArray.empty()) continue;
    launch.constants.push_back(launch.buffers[index]);
    launch.constants.back().name = exercise.buffers[index].constantArray;
  }
}

}  // namespace ks::warps
