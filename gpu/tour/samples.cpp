#include "gpu/tour/samples.h"

#include <array>

#include "gpu/runtime/random.h"

namespace ks::tour {
namespace {

constexpr double kWidth = 1300;
constexpr double kHeight = 1000;

City anywhere(Random& random) {
  return {kWidth * random.uniform(), kHeight * random.uniform()};
}

void uniform(std::span<City> cities, Random& random) {
  for (City& city : cities) city = anywhere(random);
}

/// Towns of different sizes, with some countryside between them.
void clustered(std::span<City> cities, Random& random) {
  std::vector<City> towns(1 + static_cast<std::size_t>(std::sqrt(cities.size()) / 2));
  uniform(towns, random);
  for (City& city : cities) {
    do {
      const int town = random.below(static_cast<int>(towns.size()));
      const double spread = (0.10 + 0.04 * (town % 5)) * kHeight / std::sqrt(towns.size());
      const City inTown{towns[town].x + spread * random.normal(), towns[town].y + spread * random.normal()};
      city = random.uniform() < 0.2 ? anywhere(random) : inTown;
    } while (city.x < 0 || city.x > kWidth || city.y < 0 || city.y > kHeight);
  }
}

void grid(std::span<City> cities, Random& /*random*/) {
  constexpr double kPitch = 10;
  const auto columns =
      static_cast<int>(std::ceil(std::sqrt(static_cast<double>(cities.size()) * kWidth / kHeight)));
  for (int index = 0; City & city : cities) {
    const auto [row, column] = std::div(index++, columns);
    city = {kPitch * column, kPitch * row};
  }
}

void circle(std::span<City> cities, Random& /*random*/) {
  for (int index = 0; City & city : cities) {
    const double angle = 2 * std::numbers::pi * index++ / static_cast<double>(cities.size());
    city = {kHeight / 2 * std::cos(angle), kHeight / 2 * std::sin(angle)};
  }
}

constexpr std::array kSamples{SampleInfo{"clustered", "Clustered cities"},
                              SampleInfo{"uniform", "Uniform cities"}, SampleInfo{"grid", "Cities on a grid"},
                              SampleInfo{"circle", "Cities on a circle"}};
constexpr std::array kGenerators{clustered, uniform, grid, circle};

}  // namespace

std::span<const SampleInfo> samples() {
  return kSamples;
}

Problem makeSample(std::string_view name, int cities) {
  const std::size_t index = findSample(kSamples, name);
  Problem problem{std::string(kSamples[index].title), Rule::Euclidean, std::vector<City>(cities)};
  Random random(index);
  kGenerators[index](problem.cities, random);
  random.shuffle(std::span(problem.cities));
  return problem;
}

}  // namespace ks::tour
