#include "app/tour/formats/city_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/io/file.h"
#include "app/io/rows.h"
#include "app/io/text.h"
#include "app/tour/formats/other_columns.h"

namespace ks::app {
namespace {

using tour::Rule;

std::string weightType(Rule rule, bool solid) {
  if (rule == Rule::Explicit) return "EXPLICIT";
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
      fmt::format("NAME : {}\nTYPE : {}\nDIMENSION : {}\nEDGE_WEIGHT_TYPE : {}\n",
                  QString::fromStdString(problem.name).simplified().toStdString(),
                  problem.isSymmetric() ? "TSP" : "ATSP", problem.size(), weightType(problem.rule, solid));
  const auto out = std::back_inserter(text);
  if (problem.matrix) {
    text += "EDGE_WEIGHT_FORMAT : FULL_MATRIX\nDISPLAY_DATA_TYPE : TWOD_DISPLAY\nEDGE_WEIGHT_SECTION\n";
    for (int from = 0; from < problem.size(); ++from) {
      for (int to = 0; to < problem.size(); ++to) fmt::format_to(out, "{} ", problem.distance(from, to));
      text.back() = '\n';
    }
  }
  text += problem.matrix ? "DISPLAY_DATA_SECTION\n" : "NODE_COORD_SECTION\n";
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
  // TSPLIB has no place for names, and other programs pass over comments.
  for (int number = 1; const std::string& name : problem.names) {
    if (!name.empty()) fmt::format_to(out, "COMMENT : NODE_NAME {} {}\n", number, oneLine(name));
    ++number;
  }
  return text + "EOF\n";
}

std::string tableOfCities(const tour::Problem& problem) {
  const OtherColumns others(problem.attributes, {"name"});
  std::string text = (problem.isGeographic() ? "name,lat,lon" : "name,x,y") + csvTail(others.titles());
  for (int city = 0; city < problem.size(); ++city) {
    auto [first, second, third] = problem.cities[city];
    if (problem.isGeographic()) first = std::exchange(second, std::remainder(first, 360));
    text +=
        fmt::format("{},{},{}{}", csvCell(problem.label(city)), first, second, csvTail(others.cellsOf(city)));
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
  if (!path.endsWith(citySuffix(problem), Qt::CaseInsensitive)) {
    throw UsageError(fmt::format("{}: these cities keep their distances only in a file that ends in {}",
                                 path.toStdString(), citySuffix(problem)));
  }
  saveFile(path, isExact(problem.rule) ? tableOfCities(problem) : tsplibProblem(problem));
}

}  // namespace ks::app
