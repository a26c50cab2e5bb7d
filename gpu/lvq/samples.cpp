#include "gpu/lvq/samples.h"

#include <algorithm>
#include <array>

#include "gpu/runtime/error.h"
#include "gpu/runtime/parallel.h"
#include "gpu/runtime/random.h"

namespace ks::lvq {
namespace {

constexpr double kPi = std::numbers::pi;

double between(Random& random, double low, double high) {
  return low + (high - low) * random.uniform();
}

/// The classes take turns. `draw(label, random)` gives one row.
template <class Draw>
Dataset tabulate(int rows, std::vector<std::string> features, std::vector<std::string> classes,
                 const Draw& draw) {
  Dataset dataset{.schema = {static_cast<int>(features.size()), {}, std::move(features), std::move(classes)}};
  Random random(rows);
  dataset.labels.resize(rows);
  for (int row = 0; row < rows; ++row) {
    dataset.labels[row] = row % dataset.schema.classes();
    const auto values = draw(dataset.labels[row], random);
    dataset.numbers.insert(dataset.numbers.end(), values.begin(), values.end());
  }
  return dataset;
}

std::array<double, 2> scattered(double x, double y, double spread, Random& random) {
  return {x + spread * random.normal(), y + spread * random.normal()};
}

constexpr int kSide = 28;
constexpr int kPixels = kSide * kSide;
constexpr float kMiddle = (kSide - 1) / 2.0F;
constexpr int kWaves = 4;

using Picture = std::array<float, kPixels>;
using Waves = std::array<float, kWaves>;

/// Where each pixel looks on a glyph. Lengths are in glyph heights, from its middle.
struct Distortion {
  explicit Distortion(Random& random) {
    const double turn = 0.11 * random.normal();
    const double slant = 0.08 + 0.15 * random.normal();
    const double narrowing = std::exp(0.02 + 0.14 * random.normal());
    map[0] = {static_cast<float>(narrowing * (std::cos(turn) + slant * std::sin(turn))),
              static_cast<float>(narrowing * (slant * std::cos(turn) - std::sin(turn)))};
    map[1] = {static_cast<float>(std::sin(turn)), static_cast<float>(std::cos(turn))};
    boldness = static_cast<float>(between(random, -0.012, 0.04));
    taper = static_cast<float>(0.02 * random.normal());
    for (auto& axis : ripples) {
      for (int down = 0; down < kWaves; ++down) {
        for (int across = 0; across < kWaves; ++across)
          axis[down][across] = static_cast<float>(0.085 * random.normal() / (1 + down + across));
      }
      axis[0][0] = 0;
    }
  }

  std::array<std::array<float, 2>, 2> map{};           ///< rotation, slant and width
  std::array<std::array<Waves, kWaves>, 2> ripples{};  ///< the elastic warp: cosine series for x and y
  float boldness = 0;                                  ///< how far the outline moves outwards
  float taper = 0;                                     ///< how that grows from top to bottom
};

/// The part of the distorted glyph that a picture shows.
struct Frame {
  float x = 0;
  float y = 0;
  float pixel = 0;  ///< the side of one
};

Waves wavesAt(float place) {
  Waves waves{1, std::cos(static_cast<float>(kPi) * (place / 1.5F + 0.5F))};
  for (int wave = 2; wave < kWaves; ++wave) waves[wave] = 2 * waves[1] * waves[wave - 1] - waves[wave - 2];
  return waves;
}

float dot(const Waves& one, const Waves& other) {
  float sum = 0;
  for (int wave = 0; wave < kWaves; ++wave) sum += one[wave] * other[wave];
  return sum;
}

/// In cells, between which it interpolates.
float depthAt(const Glyph& glyph, float across, float down) {
  if (across < 0 || down < 0 || across >= glyph.columns - 1 || down >= glyph.rows - 1) return -glyph.height;
  const auto column = static_cast<int>(across);
  const auto row = static_cast<int>(down);
  const int cell = row * glyph.columns + column;
  const auto along = [&](int left) {
    return glyph.depths[left] + (across - column) * (glyph.depths[left + 1] - glyph.depths[left]);
  };
  const float upper = along(cell);
  return upper + (down - row) * (along(cell + glyph.columns) - upper);
}

Picture render(const Glyph& glyph, const Distortion& distortion, const Frame& frame) {
  // For each of the glyph's axes, the places that a row of pixels looks at are a sum of these lines.
  using Line = std::array<float, kSide>;
  std::array<std::array<Line, kWaves>, 2> lines{};
  const std::array middle{(glyph.columns - 1) / 2.0F, (glyph.rows - 1) / 2.0F};
  for (int column = 0; column < kSide; ++column) {
    const float across = frame.x + (column - kMiddle) * frame.pixel;
    const Waves waves = wavesAt(across);
    for (const int axis : {0, 1}) {
      for (int wave = 0; wave < kWaves; ++wave)
        lines[axis][wave][column] = glyph.height * dot(distortion.ripples[axis][wave], waves);
      lines[axis][0][column] += glyph.height * distortion.map[axis][0] * across + middle[axis];
    }
  }

  Picture picture{};
  const float sharpness = 0.8F / frame.pixel;
  for (int row = 0; row < kSide; ++row) {
    const float down = frame.y + (row - kMiddle) * frame.pixel;
    const Waves waves = wavesAt(down);
    std::array<Line, 2> places{};
    for (const int axis : {0, 1}) {
      places[axis].fill(glyph.height * distortion.map[axis][1] * down);
      for (int wave = 0; wave < kWaves; ++wave) {
        for (int column = 0; column < kSide; ++column)
          places[axis][column] += waves[wave] * lines[axis][wave][column];
      }
    }
    const float onOutline = 0.5F + sharpness * (distortion.boldness + distortion.taper * down);
    const float slope = sharpness / glyph.height;
    for (int column = 0; column < kSide; ++column) {
      const float depth = depthAt(glyph, places[0][column], places[1][column]);
      picture[row * kSide + column] = std::clamp(onOutline + slope * depth, 0.0F, 1.0F);
    }
  }
  return picture;
}

/// The frame in which what `picture` shows spans `pixels`, around its centre of mass.
Frame fitted(const Picture& picture, const Frame& frame, float pixels) {
  float mass = 0;
  std::array<float, 2> moment{};
  std::array<int, 2> first{kSide, kSide};
  std::array<int, 2> last{};
  for (int index = 0; index < kPixels; ++index) {
    if (picture[index] < 0.1F) continue;
    const std::array place{index % kSide, index / kSide};
    mass += picture[index];
    for (const int axis : {0, 1}) {
      moment[axis] += picture[index] * (place[axis] - kMiddle);
      first[axis] = std::min(first[axis], place[axis]);
      last[axis] = std::max(last[axis], place[axis]);
    }
  }
  if (mass == 0) return frame;
  const float span = std::max(last[0] - first[0], last[1] - first[1]) + 0.5F;
  return {frame.x + moment[0] / mass * frame.pixel, frame.y + moment[1] / mass * frame.pixel,
          frame.pixel * span / pixels};
}

}  // namespace

Dataset makeBlobs() {
  struct Blob {
    double x, y, length, width, angle;
  };
  static constexpr std::array kBlobs{Blob{-3.4, 1.5, 1.25, 0.55, 0.6}, Blob{0.1, 0.2, 0.8, 0.75, 0},
                                     Blob{3.3, 1.9, 1.3, 0.5, -0.45}, Blob{-2.3, -2.2, 1.2, 0.5, -0.25},
                                     Blob{3.0, -1.6, 1.1, 0.65, 0.7}};
  return tabulate(1500, {"x", "y"}, {"A", "B", "C", "D", "E"}, [](int label, Random& random) {
    const Blob& blob = kBlobs[label];
    const double along = blob.length * random.normal();
    const double across = blob.width * random.normal();
    return std::array{blob.x + along * std::cos(blob.angle) - across * std::sin(blob.angle),
                      blob.y + along * std::sin(blob.angle) + across * std::cos(blob.angle)};
  });
}

Dataset makeMoons() {
  return tabulate(1200, {"x", "y"}, {"Upper", "Lower"}, [](int label, Random& random) {
    const double angle = between(random, 0, kPi);
    const double side = label == 0 ? 1 : -1;
    return scattered(side * (std::cos(angle) - 0.5), side * (std::sin(angle) - 0.25), 0.16, random);
  });
}

Dataset makeSpirals() {
  return tabulate(1800, {"x", "y"}, {"A", "B", "C"}, [](int label, Random& random) {
    const double radius = std::sqrt(between(random, 0.012, 1));  // evenly along the arm
    const double angle = 2 * kPi * (radius + label / 3.0);
    return scattered(radius * std::cos(angle), radius * std::sin(angle), 0.07, random);
  });
}

Dataset makeFruit() {
  struct Kind {
    double width, shape, hue, sugar, acid;
  };
  static constexpr std::array kKinds{Kind{74, 0.92, 48, 12.6, 0.0052}, Kind{67, 1.22, 66, 12.2, 0.0034},
                                     Kind{71, 0.98, 34, 11.0, 0.0062}, Kind{76, 1.10, 58, 10.6, 0.0080}};
  return tabulate(2000,
                  {"Mass (g)", "Width (mm)", "Height (mm)", "Hue (°)", "Sugar (°Bx)", "Acid (g/g)",
                   "Crate number", "Hour picked", "Air pressure (Pa)"},
                  {"Apple", "Pear", "Peach", "Quince"}, [](int label, Random& random) {
                    const Kind& kind = kKinds[label];
                    const double ripeness = random.normal();
                    const double width = kind.width * std::exp(0.1 * random.normal());
                    const double height = width * kind.shape * std::exp(0.05 * random.normal());
                    const auto read = [&](double value, double error, double perUnit) {
                      return std::round((value + error * random.normal()) * perUnit) / perUnit;
                    };
                    return std::array{read(4.7e-4 * width * width * height, 9, 1),
                                      read(width, 0, 10),
                                      read(height, 0, 10),
                                      read(kind.hue - 8 * ripeness, 8, 1),
                                      read(kind.sugar + 1.1 * ripeness, 0.6, 10),
                                      read(kind.acid * std::exp(-0.12 * ripeness), 0.0008, 1e5),
                                      1.0 + random.below(5000),
                                      6.0 + random.below(13),
                                      read(101'300, 800, 0.1)};
                  });
}

Dataset makeDigits(std::span<const Glyph> glyphs, const std::stop_token& stop) {
  constexpr int kRows = 10'000;
  Dataset dataset{
      .schema = {kPixels, {kSide, kSide, 1}, {}, {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}},
      .bytes = std::vector<std::uint8_t>(std::size_t{kRows} * kPixels),
      .labels = std::vector<int>(kRows)};
  std::array<std::vector<const Glyph*>, 10> ways;
  for (const Glyph& glyph : glyphs) ways.at(glyph.digit).push_back(&glyph);
  if (std::ranges::any_of(ways, [](const auto& some) { return some.empty(); }))
    throw Error("the font lacks one of the ten digits");

  parallelFor(kRows, [&](std::int64_t row, int /*thread*/) {
    throwIfStopped(stop);
    Random random(kRows, row);
    const auto digit = static_cast<int>(row % 10);
    const Glyph& glyph = *ways[digit][random.below(static_cast<int>(ways[digit].size()))];
    const Distortion distortion(random);
    const Frame wide{.pixel = 1.7F / kSide};
    const Frame frame =
        fitted(render(glyph, distortion, wide), wide, static_cast<float>(between(random, 18, 20.5)));
    std::ranges::transform(render(glyph, distortion, frame), &dataset.bytes[row * kPixels],
                           [](float ink) { return static_cast<std::uint8_t>(255.9F * ink); });
    dataset.labels[row] = digit;
  });
  return dataset;
}

}  // namespace ks::lvq
