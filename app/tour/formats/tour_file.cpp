#include "app/tour/formats/tour_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/io/text.h"
#include "app/tour/formats/tsplib.h"

namespace ks::app {
namespace {

/// What a `.tour` file calls each city.
std::vector<int> cityNumbers(const tour::Problem& problem) {
  std::vector<int> positions(problem.size());
  std::iota(positions.begin(), positions.end(), 1);
  if (problem.rule == tour::Rule::Euclidean || problem.rule == tour::Rule::GreatCircle) return positions;
  std::vector<int> numbers;
  numbers.reserve(problem.names.size());
  for (const std::string& name : problem.names) numbers.push_back(parseCount(name).value_or(0));
  std::vector<int> sorted = numbers;
  std::sort(sorted.begin(), sorted.end());
  return sorted == positions ? numbers : positions;
}

struct TourEntry {
  int number;
  std::int64_t line;
};

/// The first tour, if there are several.
std::vector<TourEntry> readEntries(const Reading& reading, std::string_view text) {
  std::vector<TourEntry> entries;
  bool inSection = !isTsplib(text);
  for (std::int64_t line = 1; !text.empty(); ++line) {
    if (line % 4096 == 0) throwIfStopped(reading.stop);
    std::string_view words = takeLine(text);
    if (words.starts_with('#')) continue;
    if (!inSection) {
      const auto [key, value] = splitKeyword(words);
      inSection = key == "TOUR_SECTION";
      words = inSection ? value : "";
    }
    for (std::string_view word = takeWord(words); !word.empty(); word = takeWord(words)) {
      if (word == "-1" || upperCase(word) == "EOF") return entries;
      const std::optional<int> number = parseCount(word);
      if (!number) reading.fail(line, quote(word) + " is not a city's number, as a .tour file would have");
      if (std::ssize(entries) > tour::kMaxCities)
        reading.fail(line, fmt::format("the limit is {} cities", tour::kMaxCities));
      entries.push_back({*number, line});
    }
  }
  return entries;
}

/// A tour that breaks the problem's conditions can be shorter than the optimum.
void warnOfBrokenConditions(Reading& reading, const tour::Problem& problem, std::span<const int> order) {
  const tour::Route& route = problem.route;
  const auto runs = [&route](int first, int last) {
    return route.start.value_or(first) == first && route.end.value_or(last) == last;
  };
  if (route.open && !runs(order.front(), order.back()) &&
      !(problem.isSymmetric() && runs(order.back(), order.front())))
    reading.warn("this tour does not have the start or end that the route asks for.");

  std::vector<int> next(order.size(), -1);
  for (std::size_t at = 0; at + (route.open ? 1 : 0) < order.size(); ++at)
    next[order[at]] = order[(at + 1) % order.size()];
  for (const auto [from, to] : problem.fixedEdges) {
    if (next[from] == to || (problem.isSymmetric() && next[to] == from)) continue;
    reading.warn(
        fmt::format("this tour lacks the fixed edge from {} to {}.", problem.label(from), problem.label(to)));
    return;
  }
}

}  // namespace

KnownTour readTourFile(Reading& reading, std::string_view text, const tour::Problem& problem) {
  std::vector<TourEntry> entries = readEntries(reading, text);
  const int size = problem.size();
  if (entries.empty()) reading.fail("there is no tour: TOUR_SECTION is missing or empty");
  if (std::ssize(entries) == size + 1) {
    if (entries.front().number == entries.back().number) {
      entries.pop_back();  // the way home
    } else if (entries.front().number == size && !isTsplib(text)) {
      entries.erase(entries.begin());  // the count
    }
  }
  if (std::ssize(entries) != size)
    reading.fail(fmt::format("this tour has {} cities, but {} has {}", entries.size(), problem.name, size));

  std::vector<int> cityAt(size);
  for (int city = 0; const int number : cityNumbers(problem)) cityAt[number - 1] = city++;
  const int first = std::ranges::min(entries, {}, &TourEntry::number).number == 0 ? 0 : 1;
  KnownTour known{reading.fileName()};
  for (const auto [number, line] : entries) {
    if (number - first >= size)
      reading.fail(
          line, fmt::format("there is no city {}: they run from {} to {}", number, first, size - 1 + first));
    const int city = std::exchange(cityAt[number - first], -1);
    if (city < 0) reading.fail(line, fmt::format("city {} is visited twice", number));
    known.order.push_back(city);
  }
  known.length = problem.length(known.order);
  warnOfBrokenConditions(reading, problem, known.order);
  return known;
}

std::string tourFile(const tour::Problem& problem, std::span<const int> order) {
  std::string text = fmt::format(
      "NAME : {}\nCOMMENT : Length {}{}\nTYPE : TOUR\nDIMENSION : {}\nTOUR_SECTION\n", oneLine(problem.name),
      problem.length(order), problem.route.open ? ", as an open path" : "", problem.size());
  const std::vector<int> numbers = cityNumbers(problem);
  for (const int city : order) text.append(std::to_string(numbers[city])).push_back('\n');
  return text + "-1\nEOF\n";
}

}  // namespace ks::app
