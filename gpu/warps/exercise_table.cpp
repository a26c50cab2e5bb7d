#include "gpu/warps/exercise_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "gpu/runtime/random.h"

namespace ks::warps {
namespace {

/// One operation on floats is off by at most this share, or by kUnderflow.
constexpr double kRounding = 0x1p-24;
constexpr double kUnderflow = std::numeric_limits<float>::min();

/// Of the reference, which is not interrupted.
constexpr std::int64_t kMaxTerms = 1 << 27;

std::size_t elements(std::string_view buffer, std::int64_t rows, std::int64_t columns = 1) {
  if (rows * columns > kMaxElements) {
    throw Error(fmt::format("With these sizes `{}` would have {} elements, and the model takes at most {}.",
                            buffer, rows * columns, kMaxElements));
  }
  return rows * columns;
}

void limitTerms(std::int64_t terms) {
  if (terms > kMaxTerms) {
    throw Error(fmt::format("With these sizes the exercise has {} terms, and the model takes at most {}.",
                            terms, kMaxTerms));
  }
}

/// NaN, so that what a kernel does not write is wrong.
Buffer unwritten(std::size_t count, int columns = 0) {
  return bufferOf("out", count, columns, [](int) { return std::numeric_limits<float>::quiet_NaN(); });
}

struct Expected {
  double value = 0;
  double tolerance = 0;
};

template <class Reference>
Comparison compareEach(const Buffer& output, Reference expectedAt) {
  Comparison comparison;
  for (int i = 0; i < std::ssize(output.words); ++i) {
    const Expected expected = expectedAt(i);
    const double error = std::abs(output[i] - expected.value);
    comparison.reference.push_back(expected.value);
    if (!(error <= expected.tolerance)) comparison.wrong.push_back(i);
    if (std::isfinite(error)) comparison.worstError = std::max(comparison.worstError, error);
  }
  return comparison;
}

std::vector<Buffer> freeBuffers(Sizes sizes) {
  const int n = sizes[0].value;
  return {bufferOf("in", n, 0, [](int i) { return static_cast<float>(i % 17); }),
          bufferOf("out", n, 0, [](int) { return 0.0F; })};
}

/// A low-pass with its peak off the middle, so that taps in reverse order are wrong. None is small enough to
/// be left out unnoticed.
Buffer lowPass(int count) {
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
  return bufferOf("taps", count, 0, [&](int k) { return taps[k] / gain; });
}

std::vector<Buffer> firBuffers(Sizes sizes) {
  const int n = sizes[0].value;
  const int tapCount = sizes[1].value;
  limitTerms(std::int64_t{n} * tapCount);
  Random random;
  const auto tonesInNoise = [&](int i) {
    return 0.4 * std::sin(0.013 * i) + 0.2 * std::sin(0.071 * i + 1) + 0.6 * (random.uniform() - 0.5);
  };
  return {bufferOf("in", elements("in", n + tapCount - 1), 0, tonesInNoise), lowPass(tapCount), unwritten(n)};
}

Comparison compareFir(const Launch& launch, const Buffer& output) {
  const int tapCount = launch.sizes[1].value;
  return compareEach(output, [&](int i) {
    double sum = 0;
    double magnitude = 0;
    for (int k = 0; k < tapCount; ++k) {
      const double term = launch.buffers[1][k] * launch.buffers[0][i + k];
      sum += term;
      magnitude += std::abs(term);
    }
    return Expected{sum, (tapCount + 2) * (kRounding * magnitude + kUnderflow)};  // holds for any order
  });
}

std::vector<Buffer> nearestBuffers(Sizes sizes) {
  const int n = sizes[0].value;
  const int prototypeCount = sizes[1].value;
  const int dimensions = sizes[2].value;
  limitTerms(std::int64_t{n} * prototypeCount * dimensions);
  // Without clusters many contests are close, so that every dimension decides some.
  Random random;
  const auto rows = [&](std::string_view name, int count) {
    return bufferOf(name, elements(name, count, dimensions), dimensions,
                    [&](int) { return random.uniform(); });
  };
  return {rows("samples", n), rows("prototypes", prototypeCount),
          bufferOf("out", n, 0, [](int) { return -1; })};
}

Comparison compareNearest(const Launch& launch, const Buffer& output) {
  const int dimensions = launch.sizes[2].value;
  std::vector<double> distances(launch.sizes[1].value);
  return compareEach(output, [&](int i) {
    for (int p = 0; p < std::ssize(distances); ++p) {
      distances[p] = 0;
      for (int k = 0; k < dimensions; ++k) {
        const double difference =
            launch.buffers[0][i * dimensions + k] - launch.buffers[1][p * dimensions + k];
        distances[p] += difference * difference;
      }
    }
    // In floats, any prototype that is all but as near may win.
    const auto best = std::ranges::min_element(distances);
    const double limit = *best + 2 * (dimensions + 4) * (kRounding * *best + kUnderflow);
    const auto chosen = static_cast<int>(output[i]);
    const bool near = chosen >= 0 && chosen < std::ssize(distances) && distances[chosen] <= limit;
    return Expected{static_cast<double>(near ? chosen : best - distances.begin())};
  });
}

std::vector<Buffer> tourBuffers(Sizes sizes) {
  const int n = sizes[0].value;
  const int cityCount = sizes[1].value;
  Random random;
  const auto coordinate = [&](int) { return 1000 * random.uniform(); };
  std::vector<int> order(cityCount);
  std::iota(order.begin(), order.end(), 0);
  const auto city = [&](int i) {
    if (i % cityCount == 0) random.shuffle(std::span(order));
    return order[i % cityCount];
  };
  return {bufferOf("x", cityCount, 0, coordinate), bufferOf("y", cityCount, 0, coordinate),
          bufferOf("tours", elements("tours", n, cityCount), cityCount, city), unwritten(n)};
}

Comparison compareTours(const Launch& launch, const Buffer& output) {
  const int cityCount = launch.sizes[1].value;
  const Buffer& x = launch.buffers[0];
  const Buffer& y = launch.buffers[1];
  const Buffer& tours = launch.buffers[2];
  return compareEach(output, [&](int tour) {
    double length = 0;
    for (int k = 0; k < cityCount; ++k) {
      const auto from = static_cast<int>(tours[tour * cityCount + k]);
      const auto to = static_cast<int>(tours[tour * cityCount + (k + 1) % cityCount]);
      length += std::hypot(x[from] - x[to], y[from] - y[to]);
    }
    return Expected{length, (cityCount + 16) * kRounding * length};  // with room for a fast square root
  });
}

std::vector<Buffer> transposeBuffers(Sizes sizes) {
  const int rows = sizes[0].value;
  const int columns = sizes[1].value;
  const std::size_t count = elements("in", rows, columns);
  return {bufferOf("in", count, columns, [](int i) { return static_cast<float>(i); }),
          unwritten(count, rows)};
}

Comparison compareTranspose(const Launch& launch, const Buffer& output) {
  const int rows = launch.sizes[0].value;
  const int columns = launch.sizes[1].value;
  return compareEach(output,
                     [&](int i) { return Expected{launch.buffers[0][i % rows * columns + i / rows]}; });
}

/// Whole numbers whose sum a float holds. So every order of adding is exact, and one missing element shows.
std::vector<Buffer> sumBuffers(Sizes sizes) {
  const int n = sizes[0].value;
  const int most = std::min(99, (1 << 24) / n);
  Random random;
  return {bufferOf("in", n, 0, [&](int) { return 1.0 + random.below(most); }),
          bufferOf("out", 1, 0, [](int) { return 0.0F; })};
}

Comparison compareSum(const Launch& launch, const Buffer& output) {
  double sum = 0;
  for (int i = 0; i < launch.sizes[0].value; ++i) sum += launch.buffers[0][i];
  return compareEach(output, [&](int) { return Expected{sum}; });
}

}  // namespace

std::span<const Exercise> exercises() {
  constexpr std::string_view kGrid = "(n + block - 1) / block";
  static const std::vector<Exercise> all{
      {{"free", "Free", "__global__ void kernel(const float* in, float* out, int n)",
        "Do what you like. Both arrays have n floats: in[i] is i % 17, and out starts as zeros."},
       {{"n", 4096}},
       kGrid,
       "128",
       freeBuffers},
      {{"fir", "FIR filter",
        "__global__ void kernel(const float* in, const float* taps, float* out, int n, int tapCount)",
        "For each i below n, set out[i] to the sum of taps[k] * in[i + k]. The input has n + tapCount - 1 "
        "samples."},
       {{"n", 2000}, {"tapCount", 33, 1024}},
       kGrid,
       "128",
       firBuffers,
       compareFir,
       "taps",
       "constantTaps",
       measureResponse},
      {{"nearest", "Nearest prototype",
        "__global__ void kernel(const float* samples, const float* prototypes, int* out, int n, "
        "int prototypeCount, int dimensions)",
        "For each of the n samples, set out[i] to the number of the nearest prototype. Each vector is a row "
        "of "
        "floats."},
       {{"n", 500}, {"prototypeCount", 12, 1024}, {"dimensions", 32, 1024}},
       kGrid,
       "128",
       nearestBuffers,
       compareNearest,
       "prototypes",
       "constantPrototypes"},
      {{"tour-lengths", "Tour lengths",
        "__global__ void kernel(const float* x, const float* y, const int* tours, float* out, int n, "
        "int cityCount)",
        "Each of the n rows of tours is an order of the cities. Set out[i] to the length of tour i, with the "
        "way back to its start."},
       {{"n", 300}, {"cityCount", 100, 1024}},
       kGrid,
       "128",
       tourBuffers,
       compareTours},
      {{"transpose", "Transpose",
        "__global__ void kernel(const float* in, float* out, int rows, int columns)",
        "Set out[c * rows + r] to in[r * columns + c], for each row r and column c."},
       {{"rows", 104}, {"columns", 152}},
       "(columns + block.x - 1) / block.x x (rows + block.y - 1) / block.y",
       "32x8",
       transposeBuffers,
       compareTranspose},
      {{"sum", "Sum", "__global__ void kernel(const float* in, float* out, int n)",
        "Add up the n floats of in. The sum goes to out[0], which starts as zero."},
       {{"n", 5000}},
       kGrid,
       "128",
       sumBuffers,
       compareSum}};
  return all;
}

}  // namespace ks::warps
