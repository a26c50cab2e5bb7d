#include "app/tour/formats/city_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/io/file.h"
#include "app/io/rows.h"

namespace ks::app {
namespace {

using tour::Rule;

std::string weightType(Rule rule, bool solid) {
  if (rule == Rule::Att) return "ATT";
  if (rule == Rule::Geo) return "GEO";
  if (rule == Rule::CeiledEuclidean) return "CEIL_2D";
  return fmt::format("{}_{}D", rule == Rule::Manhattan ? "MAN" : (rule == Rule::Maximum ? "MAX" : "EUC"),
                     solid ? 3 : 2);
}

std::string tsplibProblem(const tour::Problem& problem) {
  const bool solid =
      std::any_of(problem.cities.begin(), problem.cities.end(), [](auto city) { return city.z != 0; });
  std::string text =
      fmt::format("NAME : {}\nTYPE : TSP\nDIMENSION : {}\nEDGE_WEIGHT_TYPE : {}\nNODE_COORD_SECTION\n",
                  QString::fromStdString(problem.name).simplified().toStdString(), problem.size(),
                  weightType(problem.rule, solid));
  const auto out = std::back_inserter(text);
  for (int city = 0; city < problem.size(); ++city) {
    auto [first, second, third] = problem.cities[city];
    if (problem.rule == Rule::Geo) std::swap(first, second);  // latitude comes first
    fmt::format_to(out, "{} {} {}{}\n", city + 1, first, second, solid ? fmt::format(" {}", third) : "");
  }
  if (!problem.fixedEdges.empty()) {
    text += "FIXED_EDGES_SECTION\n";
    for (const auto [from, to] : problem.fixedEdges) fmt::format_to(out, "{} {}\n", from + 1, to + 1);
    text += "-1\n";
  }
  return text + "EOF\n";
}

std::string tableOfCities(const tour::Problem& problem) {
  std::string text = problem.isGeographic() ? "name,lat,lon\n" : "name,x,y\n";
  for (int city = 0; city < problem.size(); ++city) {
    auto [first, second, third] = problem.cities[city];
    if (problem.isGeographic()) first = std::exchange(second, std::remainder(first, 360));
    text += fmt::format("{},{},{}\n", csvCell(problem.label(city)), first, second);
  }
  return markedForSpreadsheets(std::move(text));
}

bool isExact(Rule rule) {
  return rule == Rule::Euclidean || rule == Rule::GreatCircle;
}

}  // namespace

const char* citySuffix(const tour::Problem& problem) {
  return isExact(problem.rule) ? ".csv" : ".tsp";
}

void writeCities(const QString& path, const tour::Problem& problem) {
  if (problem.matrix) throw Error("cities that come from a matrix have no coordinates to save");
  if (!path.endsWith(citySuffix(problem), Qt::CaseInsensitive)) {
    throw UsageError(fmt::format("{}: these cities keep their distances only in a file that ends in {}",
                                 path.toStdString(), citySuffix(problem)));
  }
  saveFile(path, isExact(problem.rule) ? tableOfCities(problem) : tsplibProblem(problem));
}

}  // namespace ks::app
