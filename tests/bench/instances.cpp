#include "tests/bench/instances.h"

#include <fmt/format.h>

#include <QFile>
#include <QStringList>
#include <map>
#include <numeric>

#include "app/io/reading.h"
#include "app/session/input_reader.h"
#include "app/tour/workbench.h"
#include "gpu/runtime/random.h"

namespace ks::bench {
namespace {

// clang-format off
constexpr std::array kCases{
    Case{"small",     "pcb442",          {0.2, 0},   {5, 0.02}},
    Case{"small",     "pr1002",          {0.2, 0},   {5, 0.02}},
    Case{"medium",    "pr2392",          {1, 0.005}, {10, 0.1}},
    Case{"medium",    "pcb3038",         {1, 0.005}, {10}},
    Case{"medium",    "fl3795",          {1, 0.005}, {10}},
    Case{"medium",    "rl5915",          {1, 0.005}, {10}},
    Case{"large",     "fnl4461",         {5, 0.01},  {10, 0.5}},
    Case{"large",     "usa13509",        {5, 0.01},  {10, 0.14}},
    Case{"large",     "d18512",          {5, 0.01},  {10, 0.1}},
    Case{"huge",      "ch71009",         {10},       {10, 0.225}},
    Case{"huge",      "pla85900",        {10, 0.02}, {10, 0.18}},
    Case{"huge",      "sra104815",       {10, 0.02}, {10, 0.56}},
    Case{"huge",      "ara238025",       {10, 0.07}, {10, 1}},
    Case{"annealing", "pla85900",        {10, 1},    {}, "cells"},
    Case{"million",   "uniform:1000000", {30, 0.5},  {5, 6}},
    Case{"geo",       "ulysses22",       {2, 0.1},   {5, 0.5}},
    Case{"geo",       "gr666",           {2, 0.1},   {5, 0.5}},
    Case{"matrix",    "bays29",          {2, 0.1},   {5, 0.5}},
    Case{"matrix",    "brazil58",        {2, 0.1},   {5, 0.5}},
    Case{"matrix",    "si175",           {2, 0.1},   {5, 0.5}},
    Case{"directed",  "br17",            {2, 0.1},   {5, 0.5}},
    Case{"directed",  "ftv33",           {2, 0.1},   {5, 0.5}},
    Case{"directed",  "ftv170",          {2, 0.1},   {5, 0.5}}};
// clang-format on

/// The shortest tours known, from the University of Waterloo's TSP pages.
const std::map<std::string, double> kLargeInstances{
    {"ch71009", 4'566'506}, {"sra104815", 251'342}, {"ara238025", 578'761}};

/// In a square. The constant is Johnson, McGeoch and Rothberg's (1996), for very many cities.
Instance uniformInstance(const std::string& name, int cities) {
  constexpr double kSide = 1e6;
  if (cities < 1 || cities > tour::kMaxCities)
    throw UsageError(fmt::format("{}: the number of cities must be from 1 to {}", name, tour::kMaxCities));
  Instance instance{name, {name}, 0.7124 * std::sqrt(cities) * kSide};
  instance.problem.cities.resize(cities);
  Random random;
  for (tour::City& city : instance.problem.cities)
    city = {kSide * random.uniform(), kSide * random.uniform()};
  return instance;
}

std::optional<double> optimumOf(const QString& folder, const QString& name) {
  QFile optima(folder + "optima.csv");
  if (!optima.open(QIODevice::ReadOnly)) return std::nullopt;
  for (const QString& line : QString(optima.readAll()).split('\n')) {
    if (line.startsWith(name + ",")) return line.section(',', -1).toDouble();
  }
  return std::nullopt;
}

}  // namespace

tour::Problem Instance::shuffled(int seed) const {
  std::vector<int> sources(problem.size());
  std::iota(sources.begin(), sources.end(), 0);
  Random(seed).shuffle(std::span(sources));

  tour::Problem result{problem.name, problem.rule};
  std::vector<int> places(problem.size());
  for (const int source : sources) {
    places[source] = result.size();
    result.cities.push_back(problem.cities[source]);
  }
  for (const auto [from, to] : problem.fixedEdges) result.fixedEdges.push_back({places[from], places[to]});
  if (problem.matrix) {
    std::vector<double> weights;
    weights.reserve(sources.size() * sources.size());
    for (const int from : sources) {
      for (const int to : sources) weights.push_back(problem.distance(from, to));
    }
    result.matrix = std::make_shared<const tour::Matrix>(problem.size(), std::move(weights));
  }
  return result;
}

std::optional<Instance> loadInstance(const std::string& name) {
  const QString text = QString::fromStdString(name);
  if (text.startsWith("uniform:")) return uniformInstance(name, text.section(':', 1).toInt());
  const bool large = kLargeInstances.contains(name);
  const QString folder = qEnvironmentVariable("KERNELSCOPE_DATA") + (large ? "/large/" : "/tsplib/");
  const std::optional<double> optimum = large ? kLargeInstances.at(name) : optimumOf(folder, text);
  app::Reading reading{folder + text +
                       (large ? ".tsp.gz" : (QFile::exists(folder + text + ".atsp") ? ".atsp" : ".tsp"))};
  if (!optimum || !QFile::exists(reading.path)) {
    fmt::print("{}: skipped, KERNELSCOPE_DATA does not have it and its optimum\n", name);
    return std::nullopt;
  }
  Instance instance{name,
                    *app::tourWorkbench()->reader.read({.path = reading.path}, reading).as<tour::Problem>(),
                    *optimum};
  // TSPLIB's optima leave out the fixed edges.
  for (const auto [from, to] : instance.problem.fixedEdges)
    instance.reference += instance.problem.distance(from, to);
  return instance;
}

std::span<const Case> allCases() {
  return kCases;
}

std::vector<Case> chooseCases(std::span<const std::string> only) {
  const auto isNamed = [](const Case& line, const std::string& name) {
    return name == line.row || name == line.instance;
  };
  for (const std::string& name : only) {
    if (std::none_of(kCases.begin(), kCases.end(), [&](const Case& line) { return isNamed(line, name); }))
      throw UsageError(fmt::format("the table has no row or instance '{}'", name));
  }
  std::vector<Case> chosen;
  for (const Case& line : kCases) {
    if (only.empty() ||
        std::any_of(only.begin(), only.end(), [&](const auto& name) { return isNamed(line, name); }))
      chosen.push_back(line);
  }
  return chosen;
}

}  // namespace ks::bench
