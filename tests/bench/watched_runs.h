// What the benchmarks of the window have in common.
#pragma once

#include <QEventLoop>

#include "app/session/run_log.h"
#include "app/session/runner.h"
#include "app/tour/options.h"
#include "gpu/tour/problem.h"

namespace ks::bench {

/// Throws Error unless the run is done.
inline app::RunLog complete(app::Runner& runner, const Request& request) {
  app::RunLog log;
  QEventLoop loop;
  QObject::connect(&runner, &app::Runner::updated, &loop, [&](const Update& update) { log.add(update); });
  QObject::connect(&runner, &app::Runner::finished, &loop, [&](const Outcome& outcome) {
    log.outcome = outcome;
    loop.quit();
  });
  runner.start(request);
  loop.exec();
  if (log.outcome->kind != Outcome::Kind::Done) throw Error(log.outcome->message);
  return log;
}

/// `source` is a file, or a number of uniform cities.
inline std::shared_ptr<const tour::Problem> citiesFrom(const QString& source) {
  bool generated = false;
  const int cities = source.toInt(&generated);
  app::LoadRequest request = generated ? app::LoadRequest{.sample = "uniform"} : app::LoadRequest{source};
  if (generated) request.set(app::kCitiesOption, std::to_string(cities));
  app::Session session;
  return complete(session.loader, request).result.as<app::Loaded>()->input.as<tour::Problem>();
}

template <class Measure>
double median(std::vector<Measure> runs, double Measure::*figure) {
  std::ranges::sort(runs, {}, figure);
  return runs[runs.size() / 2].*figure;
}

}  // namespace ks::bench
