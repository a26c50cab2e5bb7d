#include "app/tour/cli/tour_report.h"

#include <fmt/format.h>

#include <QJsonArray>

#include "app/tour/formats/tour_export.h"
#include "gpu/tour/lower_bound.h"
#include "gpu/tour/snapshot.h"

namespace ks::app {
namespace {

QJsonValue lengthValue(const tour::Problem& problem, double length) {
  return problem.hasWholeLengths() && length == std::floor(length) ? QJsonValue(static_cast<qint64>(length))
                                                                   : length;
}

std::string lengthText(const tour::Problem& problem, double length) {
  return fmt::format("{:.{}g}", length, problem.hasWholeLengths() && length == std::floor(length) ? 19 : 10);
}

/// None where the base is 0, unless the length is too.
std::optional<double> percentAbove(double length, double base) {
  if (std::abs(length - base) <= 1e-13 * base) return 0;  // one tour, summed from another city
  return base > 0 ? std::optional(100 * (length - base) / base) : std::nullopt;
}

template <class Value>
QJsonValue orNull(const std::optional<Value>& value) {
  return value ? QJsonValue(*value) : QJsonValue();
}

void addBound(Report& report, const tour::Problem& problem, const Values& values,
              const tour::Snapshot& best) {
  const std::optional<double> gap =
      best.lowerBound ? percentAbove(best.length, *best.lowerBound) : std::nullopt;
  report.json["lower_bound"] = best.lowerBound ? lengthValue(problem, *best.lowerBound) : QJsonValue();
  report.json["max_gap_percent"] = orNull(gap);
  const tour::MissingBound missing = tour::missingBound(problem, values);
  report.json["no_bound_reason"] = best.lowerBound ? QJsonValue() : missing.key;
  if (!gap) {
    report.text += best.lowerBound ? "Lower bound 0\n" : fmt::format("No lower bound: {}\n", missing.why);
    return;
  }
  report.text +=
      fmt::format("Lower bound {}: {}\n", lengthText(problem, *best.lowerBound),
                  *gap > 0 ? fmt::format("at most {:.3g}% above the optimum", *gap) : "this is optimal");
}

void addComparison(Report& report, const tour::Problem& problem, double length, const KnownTour& rival) {
  const std::optional<double> gap = percentAbove(length, rival.length);
  report.json["compare"] = QJsonObject{{"file", QString::fromStdString(rival.name)},
                                       {"length", lengthValue(problem, rival.length)},
                                       {"gap_percent", orNull(gap)}};
  std::string verdict = gap ? "just as long" : "longer";
  if (gap && *gap != 0) verdict = fmt::format("{:.3g}% {}", std::abs(*gap), *gap > 0 ? "longer" : "shorter");
  report.text += fmt::format("{} has length {}: this result is {}\n", rival.name,
                             lengthText(problem, rival.length), verdict);
}

void addRoute(Report& report, const tour::Problem& problem, const std::vector<int>& order) {
  const tour::Route& route = problem.route;
  const auto position = [](std::optional<int> city) { return city ? QJsonValue(*city + 1) : QJsonValue(); };
  report.json["route"] =
      QJsonObject{{"open", route.open}, {"start", position(route.start)}, {"end", position(route.end)}};
  if (route.open) {
    report.text +=
        fmt::format("Open path from {} to {}\n", problem.label(order.front()), problem.label(order.back()));
  } else if (route.start) {
    report.text += fmt::format("Round trip from {}\n", problem.label(order.front()));
  }
  if (problem.names.empty()) return;

  QJsonArray names;
  for (const int city : order) names.append(QString::fromStdString(problem.label(city)));
  report.json["names"] = names;
  constexpr std::size_t kMostListed = 30;
  for (std::size_t at = 0; at < std::min(order.size(), kMostListed); ++at)
    report.text += fmt::format("{} {}", at == 0 ? "Order:" : " →", problem.label(order[at]));
  report.text += order.size() > kMostListed ? " → … (--out FILE.csv lists them all)\n" : "\n";
}

void addPhases(Report& report, const tour::Problem& problem, const tour::Snapshot& best) {
  QJsonArray phases;
  report.text += fmt::format("\n{:<16} {:>9} {:>18}\n", "Phase", "Seconds", "Gain");
  for (const tour::PhaseTotal& total : best.phases) {
    phases.append(
        QJsonObject{{"name", describe(total.phase)}, {"seconds", total.seconds}, {"gain", total.gain}});
    report.text += fmt::format("{:<16} {:>9.3f} {:>18}\n", describe(total.phase), total.seconds,
                               lengthText(problem, total.gain));
  }
  report.json["phases"] = phases;
}

}  // namespace

Report tourReport(const tour::Problem& problem, const Values& values, const RunLog& log,
                  const KnownTour* rival) {
  const auto best = log.snapshot<tour::Snapshot>();
  QJsonArray order;
  for (const int city : best->order) order.append(city + 1);
  const double proposals = log.lastPoint<tour::CurvePoint>().value_or(tour::CurvePoint()).proposals;
  Report report{
      {{"cities", problem.size()},
       {"length", lengthValue(problem, best->length)},
       {"tour", order},
       {"steps", qint64{log.points}},
       {"proposals", proposals}},
      fmt::format("{}: {}\nLength {} ({})\n", problem.name, countOf(problem.size(), "city", "cities"),
                  lengthText(problem, best->length), describe(problem.rule))};
  addBound(report, problem, values, *best);
  if (rival != nullptr) addComparison(report, problem, best->length, *rival);
  addRoute(report, problem, best->order);
  report.text += fmt::format("{:.3g} moves proposed in {}\n", proposals, countOf(log.points, "step"));
  addPhases(report, problem, *best);
  return report;
}

}  // namespace ks::app
