#include <fmt/format.h>

#include <QEventLoop>

#include "app/lvq/formats/vector_samples.h"
#include "app/session/runner.h"
#include "gpu/filter/methods.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/lvq/methods.h"
#include "gpu/runtime/random.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/samples.h"
#include "tests/bench/bench.h"

namespace ks::bench {
namespace {

/// Stops come at random moments, in the set-up as well as later.
void benchStop(app::Runner& runner, const std::string& title, int trials, const Request& request) {
  QEventLoop loop;
  QObject::connect(&runner, &app::Runner::finished, &loop, &QEventLoop::quit);
  Random random;
  std::vector<double> times;
  for (int trial = 0; trial < trials; ++trial) {
    runner.start(request);
    QTimer delay;
    QObject::connect(&delay, &QTimer::timeout, &loop, &QEventLoop::quit);
    delay.start(random.below(40 * (1 + trial)));
    loop.exec();
    delay.stop();
    if (!runner.active()) continue;
    const Stopwatch watch;
    runner.stop();
    loop.exec();
    times.push_back(1e3 * watch.seconds());
  }
  if (times.empty()) throw Error(title + ": every run ended before it could be stopped");
  const Spread time = Spread::of(times);
  fmt::print("{:<32} median {:.1f} ms, longest {:.1f} ms, {} stops\n", title, time.median, time.high,
             times.size());
}

}  // namespace

void benchStops(const DeviceChoice& choice, Backend backend, int trials) {
  app::Session session;
  QEventLoop loop;
  QObject::connect(&session.runner, &app::Runner::probed, &loop, &QEventLoop::quit);
  session.runner.probe();
  loop.exec();
  for (const auto& method : tour::methods()) {
    if (method.info.backend != backend) continue;
    for (const int cities : {2000, 100'000}) {
      const auto problem = std::make_shared<const tour::Problem>(tour::makeSample("uniform", cities));
      benchStop(session.runner, fmt::format("{}, {} cities", method.info.name, cities), trials,
                TourRequest{problem, {choice, std::string(method.info.name)}});
    }
  }
  const auto signal = std::make_shared<const filter::Signal>(stereoNoise(600));
  for (const auto& method : filter::methods()) {
    if (method.info.backend != backend) continue;
    benchStop(session.runner, fmt::format("{}, 600 s of stereo", method.info.name), trials,
              FilterRequest{signal, {choice, std::string(method.info.name)}, {}, true, true});
  }
  app::Reading reading;
  const auto digits = std::make_shared<const lvq::Dataset>(app::makeVectorSample("digits", reading));
  for (const auto& method : lvq::methods()) {
    if (method.info.backend != backend) continue;
    for (const lvq::Algorithm algorithm : {lvq::Algorithm::Glvq, lvq::Algorithm::Lvq1}) {
      Settings settings{choice, std::string(method.info.name), {{"prototypes", 500}, {"epochs", 10'000}}};
      lvq::kAlgorithm.set(settings.values, static_cast<int>(algorithm));
      benchStop(session.runner, fmt::format("{}, {} on digits", method.info.name, describe(algorithm).title),
                trials, TrainRequest{digits, settings, true});
    }
  }
}

}  // namespace ks::bench
