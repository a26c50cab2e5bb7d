#include "gpu/tour/samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "gpu/platform/platform.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/random.h"
#include "gpu/tour/stipple.h"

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

/// A sign, `degreeDigits` of degrees, two digits of minutes and perhaps two of seconds, as in ISO 6709.
std::optional<double> zoneAngle(std::string_view text, std::size_t degreeDigits) {
  const bool hasSeconds = text.size() == degreeDigits + 5;
  if (!hasSeconds && text.size() != degreeDigits + 3) return std::nullopt;
  unsigned digits = 0;
  if (std::from_chars(text.data() + 1, text.data() + text.size(), digits).ptr != text.data() + text.size())
    return std::nullopt;
  if (!hasSeconds) digits *= 100;
  const unsigned seconds = digits / 10000 * 3600 + digits / 100 % 100 * 60 + digits % 100;
  return (text.front() == '-' ? -1.0 : 1.0) * seconds / 3600;
}

/// The city that each time zone is named after.
std::vector<std::pair<City, std::string>> zoneCities() {
  const char* chosen = std::getenv("TZDIR");
  const std::string folder =
      chosen != nullptr && *chosen != '\0' ? chosen : platform::timeZoneFolder().string();
  std::ifstream table(folder + "/zone.tab");  // the longer of the two
  if (!table) table.open(folder + "/zone1970.tab");

  std::vector<std::pair<City, std::string>> cities;
  for (std::string line; std::getline(table, line);) {
    std::string countries;
    std::string position;
    std::string zone;
    if (line.starts_with('#') || !(std::istringstream(line) >> countries >> position >> zone)) continue;
    const std::size_t split = std::min(position.find_first_of("+-", 1), position.size());
    const std::optional<double> latitude = zoneAngle(position.substr(0, split), 2);
    const std::optional<double> longitude = zoneAngle(position.substr(split), 3);
    std::replace(zone.begin(), zone.end(), '_', ' ');
    if (latitude && longitude)
      cities.emplace_back(City{*longitude, *latitude}, zone.substr(zone.rfind('/') + 1));
  }
  if (cities.empty())
    throw Error(fmt::format(
        "the world sample needs the time zones in {}/zone.tab; install the tzdata package", folder));
  return cities;
}

Problem world(std::optional<int> count, Random& random, const std::stop_token& /*stop*/) {
  std::vector<std::pair<City, std::string>> cities = zoneCities();
  if (count > std::ssize(cities))
    throw UsageError(fmt::format("the world sample has only {} cities", cities.size()));
  random.shuffle(std::span(cities));
  if (count) cities.resize(*count);
  Problem problem{.rule = Rule::GreatCircle};
  for (auto& [city, name] : cities) {
    problem.cities.push_back(city);
    problem.names.push_back(std::move(name));
  }
  return problem;
}

Problem stippled(std::optional<int> count, Random& random, const std::stop_token& stop) {
  Problem problem{.cities = stipple(samplePicture(), count.value_or(kDefaultStippleCities), stop),
                  .drawing = true};
  random.shuffle(std::span(problem.cities));
  return problem;
}

template <void (*Place)(std::span<City>, Random&)>
Problem placed(std::optional<int> count, Random& random, const std::stop_token& /*stop*/) {
  Problem problem{.cities = std::vector<City>(count.value_or(kDefaultSampleCities))};
  Place(problem.cities, random);
  random.shuffle(std::span(problem.cities));
  return problem;
}

constexpr std::array kSamples{
    SampleInfo{"clustered", "Clustered cities"}, SampleInfo{"uniform", "Uniform cities"},
    SampleInfo{"grid", "Cities on a grid"},      SampleInfo{"circle", "Cities on a circle"},
    SampleInfo{"world", "World cities"},         SampleInfo{"stipple", "One-line drawing"}};
constexpr std::array<decltype(&world), kSamples.size()> kGenerators{
    placed<clustered>, placed<uniform>, placed<grid>, placed<circle>, world, stippled};

}  // namespace

std::span<const SampleInfo> samples() {
  return kSamples;
}

Problem makeSample(std::string_view name, std::optional<int> cities, const std::stop_token& stop) {
  const std::size_t index = findSample(kSamples, name);
  Random random(index);
  Problem problem = kGenerators[index](cities, random, stop);
  problem.name = kSamples[index].title;
  return problem;
}

}  // namespace ks::tour
