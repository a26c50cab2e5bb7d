#include "app/tour/formats/route_choice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QString>

#include "app/io/text.h"
#include "app/tour/formats/fixed_edges.h"

namespace ks::app {
namespace {

/// Without case or accents, so that "sao paulo" finds its city.
QString folded(const std::string& name) {
  QString text = QString::fromStdString(name).normalized(QString::NormalizationForm_KD).toCaseFolded();
  return text.removeIf([](QChar letter) { return letter.category() == QChar::Mark_NonSpacing; });
}

std::vector<int> citiesNamed(const tour::Problem& problem, const std::string& name) {
  std::vector<int> found;
  const auto collect = [&](const auto& matches) {
    for (int city = 0; city < std::ssize(problem.names); ++city) {
      if (matches(problem.names[city])) found.push_back(city);
    }
  };
  collect([&name](const std::string& other) { return other == name; });
  if (found.empty() && !parseCount(name))
    collect([wanted = folded(name)](const std::string& other) { return folded(other) == wanted; });
  return found;
}

std::optional<int> findCity(const tour::Problem& problem, const char* flag, const std::string& words,
                            std::vector<std::string>& warnings) {
  if (words.empty()) return std::nullopt;
  std::vector<int> named = citiesNamed(problem, std::string(trim(words)));
  if (const auto position = parseCount(trim(words));
      position && *position >= 1 && *position <= problem.size()) {
    if (!named.empty() && named.front() != *position - 1) {
      warnings.push_back(
          fmt::format("{0} {1} was taken as a position in the file; the city named {1} is at position {2}.",
                      flag, *position, named.front() + 1));
    }
    return *position - 1;
  }
  if (named.size() == 1) return named.front();
  if (named.empty()) {
    throw UsageError(fmt::format("{}: there is no city {} in {}; give {}a position from 1 to {}", flag,
                                 quote(words), problem.name, problem.names.empty() ? "" : "a name or ",
                                 problem.size()));
  }
  constexpr std::size_t kMostListed = 8;
  const std::size_t count = named.size();
  named.resize(std::min(count, kMostListed));
  for (int& city : named) ++city;
  throw UsageError(fmt::format("{}: {} cities are named {}; give the position of one: {}{}", flag, count,
                               quote(words), fmt::join(named, ", "), count > kMostListed ? ", …" : ""));
}

}  // namespace

tour::Route findRoute(const tour::Problem& problem, const RouteChoice& choice,
                      std::vector<std::string>& warnings) {
  tour::Route route{choice.open, findCity(problem, "--start", choice.start, warnings),
                    findCity(problem, "--end", choice.end, warnings)};
  if (route.end == route.start && (!choice.open || problem.size() == 1)) route.end.reset();
  if (route.end) route.open = true;
  checkRoute(problem, route);
  return route;
}

void checkRoute(const tour::Problem& problem, const tour::Route& route) {
  if (!route.open) return;
  if (route.start && route.start == route.end && problem.size() > 1)
    throw UsageError("an open route cannot end at its start");
  if (problem.fixedEdges.empty()) return;

  // A path is a tour through one more city, which joins its end to its start.
  const int beyond = problem.size();
  FixedEdges edges(beyond + 1, !problem.isSymmetric());
  const auto require = [&](tour::Edge edge, const std::string& otherwise) {
    const FixedEdges::Verdict verdict = edges.add(edge);
    if (verdict == FixedEdges::Verdict::Added || verdict == FixedEdges::Verdict::Known) return;
    throw UsageError(fmt::format("the fixed edges of {} {}", problem.name, otherwise));
  };
  for (const tour::Edge edge : problem.fixedEdges)
    require(edge, "form a closed tour, so the route cannot be open");
  if (route.start)
    require({beyond, *route.start}, "allow no route that starts at city " + problem.label(*route.start));
  if (route.end) {
    require({*route.end, beyond},
            fmt::format("allow no route {}to city {}",
                        route.start ? fmt::format("from city {} ", problem.label(*route.start)) : "",
                        problem.label(*route.end)));
  }
}

}  // namespace ks::app
