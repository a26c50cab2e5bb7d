#include <fmt/format.h>

#include <QJsonArray>

#include "app/cli/commands.h"

namespace ks::app {

Report tourReport(const tour::Problem& problem, const RunLog& log) {
  const auto best = log.snapshot<tour::Snapshot>();
  QJsonArray order;
  for (const int city : best->order) order.append(city + 1);
  const QJsonValue length =
      problem.hasWholeLengths() ? QJsonValue(static_cast<qint64>(best->length)) : best->length;
  const double proposals = log.lastPoint.value().proposals;
  return {{{"cities", problem.size()},
           {"length", length},
           {"tour", order},
           {"steps", qint64{log.steps}},
           {"proposals", proposals}},
          fmt::format("{}: {} cities\nLength {:.{}g} ({})\n{:.3g} moves proposed in {} steps\n", problem.name,
                      problem.size(), best->length, problem.hasWholeLengths() ? 19 : 10,
                      describe(problem.rule), proposals, log.steps)};
}

}  // namespace ks::app
