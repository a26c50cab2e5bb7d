// Measures the figures of docs/performance.md.
//
//   bench tours  DEVICE [METHOD SECONDS INSTANCE...]   gap to the optimum over 5 seeds, cities shuffled
//   bench filter DEVICE [SECONDS]                      the classic bank on stereo noise at 48 kHz
//   bench stop   DEVICE                                the time from Stop to the run's outcome
//
// Instances come from KERNELSCOPE_DATA/tsplib, with their optima in optima.csv there.

#include <fmt/format.h>

#include <QCoreApplication>
#include <QEventLoop>
#include <QFile>

#include "app/jobs/runner.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/reference.h"
#include "gpu/runtime/probe.h"
#include "gpu/runtime/random.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/solver.h"

namespace ks {
namespace {

constexpr int kRate = 48000;

struct Spread {
  double least, median, most;

  explicit Spread(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    least = values.front();
    median = values[values.size() / 2];
    most = values.back();
  }
};

std::optional<double> optimumOf(const QString& folder, const QString& name) {
  QFile optima(folder + "/optima.csv");
  if (!optima.open(QIODevice::ReadOnly)) return std::nullopt;
  for (const QString& line : QString(optima.readAll()).split('\n')) {
    if (line.startsWith(name + ",")) return line.section(',', -1).toDouble();
  }
  return std::nullopt;
}

void benchTour(const DeviceList& devices, Settings settings, const QString& name) {
  const QString folder = qEnvironmentVariable("KERNELSCOPE_DATA") + "/tsplib";
  const std::optional<double> optimum = optimumOf(folder, name);
  if (!optimum) {
    fmt::print("{}: skipped, KERNELSCOPE_DATA/tsplib/optima.csv does not list it\n", name.toStdString());
    return;
  }
  app::Reading reading{folder + "/" + name + ".tsp"};
  tour::Problem problem = *std::get<0>(app::readInput(reading, app::Workbench::Tour));
  const Placement placement = tour::placeRun(problem, settings, devices);
  std::vector<double> gaps;
  tour::CurvePoint last;
  for (int seed = 1; seed <= 5; ++seed) {
    Random(seed).shuffle(std::span(problem.cities));
    settings.values["seed"] = seed;
    Ledger ledger;
    Context context(placement.device, ledger);
    tour::Solver solver(context, problem, *tour::methods()[placement.row].make, settings.values);
    for (; !solver.finished(); context.clearTimings()) last = solver.step();
    gaps.push_back(100 * (solver.snapshot().length / *optimum - 1));
  }
  const Spread gap(gaps);
  fmt::print("{:<9} {:<9} {:.3f} s  gap {:.3f}% ({:.3f} to {:.3f})  {:.3g} proposals/s\n", name.toStdString(),
             tour::methods()[placement.row].info.name, last.seconds, gap.median, gap.least, gap.most,
             last.proposals / last.seconds);
}

filter::Signal stereoNoise(double seconds) {
  filter::Signal signal{"noise", kRate,
                        std::vector(2, std::vector<float>(static_cast<std::size_t>(seconds * kRate)))};
  Random random;
  for (auto& channel : signal.channels) {
    for (float& sample : channel) sample = static_cast<float>(2 * random.uniform() - 1);
  }
  return signal;
}

/// At places spread over the whole channel. NaN is passed on.
double largestDifference(Context& context, const filter::Bank& bank, filter::Engine& engine,
                         std::span<const float> channel) {
  constexpr int kPlaces = 40;
  filter::Reference reference(context, bank);
  std::vector<float> ours(256);
  double largest = 0;
  for (int place = 0; place <= kPlaces; ++place) {
    const std::int64_t first = (std::ssize(channel) - std::ssize(ours)) * place / kPlaces;
    reference.run(channel, {first, std::ssize(ours)});
    for (int band = 0; band < bank.size(); ++band) {
      engine.read(band, first, ours);
      for (std::size_t frame = 0; frame < ours.size(); ++frame) {
        const double difference = std::abs(ours[frame] - reference.output(band)[frame]);
        if (std::isnan(difference) || difference > largest) largest = difference;
      }
    }
  }
  return largest;
}

/// Each channel is one chunk, so the input is on the device beforehand and all ten bands are there
/// afterwards.
void benchFilter(const Device& device, const Method<filter::EngineFactory>& method,
                 const filter::Signal& signal) {
  const filter::Bank bank = filter::designClassicBank(kRate);
  Ledger ledger;
  Context context(device, ledger);
  std::vector<std::unique_ptr<filter::Engine>> engines;
  for (const auto& channel : signal.channels) {
    engines.push_back(method.make(context, bank, {signal.frames(), signal.frames()}));
    engines.back()->load(channel, {0, signal.frames()});
  }
  std::vector<double> times;
  for (const Stopwatch total; times.size() < 4 || (times.size() < 22 && total.seconds() < 2);) {
    context.clearTimings();
    const Stopwatch watch;
    for (const auto& engine : engines) engine->filter();
    times.push_back(1e3 * watch.seconds());
  }
  TimingTable table;
  table.add(context.timings());
  const Spread time({times.begin() + 1, times.end()});  // the first is the warm-up
  fmt::print("{:<7} {:.2f} ms ({:.2f} to {:.2f}, {} runs)  largest difference {:.1e}\n", method.info.name,
             time.median, time.least, time.most, times.size() - 1,
             largestDifference(context, bank, *engines.back(), signal.channels.back()));
  for (const auto& row : table.rows())
    fmt::print("    {:<28} {:9.2f} ms  {:6.0f} GB/s\n", row.name, row.totalMs, row.bytes / row.totalMs / 1e6);
}

/// Stops come at random moments, in the set-up as well as later.
void benchStop(app::Runner& runner, const std::string& title, const app::Request& request) {
  QEventLoop loop;
  QObject::connect(&runner, &app::Runner::finished, &loop, &QEventLoop::quit);
  Random random;
  std::vector<double> times;
  for (int trial = 0; trial < 15; ++trial) {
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
  const Spread time(times);
  fmt::print("{:<32} median {:.1f} ms, longest {:.1f} ms, {} stops\n", title, time.median, time.most,
             times.size());
}

void benchStops(const DeviceChoice& choice, Backend backend) {
  app::Session session;
  QEventLoop loop;
  QObject::connect(&session.runner, &app::Runner::probed, &loop, &QEventLoop::quit);
  session.runner.probe();
  loop.exec();
  for (const auto& method : tour::methods()) {
    if (method.info.backend != backend) continue;
    for (const int cities : {2000, 100'000}) {
      const auto problem = std::make_shared<const tour::Problem>(tour::makeSample("uniform", cities));
      benchStop(session.runner, fmt::format("{}, {} cities", method.info.name, cities),
                app::TourRequest{problem, {choice, std::string(method.info.name)}});
    }
  }
  const auto signal = std::make_shared<const filter::Signal>(stereoNoise(600));
  for (const auto& method : filter::methods()) {
    if (method.info.backend != backend) continue;
    benchStop(session.runner, fmt::format("{}, 600 s of stereo", method.info.name),
              app::FilterRequest{signal, {choice, std::string(method.info.name)}, true, true});
  }
}

void run(const QStringList& arguments) {
  if (arguments.size() < 3) throw UsageError("usage: bench tours|filter|stop DEVICE [...]");
  const DeviceList devices = probeDevices();
  const DeviceChoice choice = DeviceChoice::parse(arguments[2].toStdString());
  const Device& device = choice.resolve(devices);
  fmt::print("{}\n", device.label());

  if (arguments[1] == "tours") {
    const bool given = arguments.size() > 5;
    const double seconds = given ? arguments[4].toDouble() : (device.backend == Backend::Cuda ? 1 : 5);
    const Settings settings{choice, given ? arguments[3].toStdString() : "auto", {{"seconds", seconds}}};
    for (const QString& name :
         given ? arguments.mid(5) : QStringList{"kroA100", "pcb442", "pr1002", "pr2392", "fnl4461"})
      benchTour(devices, settings, name);
  } else if (arguments[1] == "filter") {
    const filter::Signal signal = stereoNoise(std::max(1.0, arguments.value(3, "600").toDouble()));
    for (const auto& method : filter::methods()) {
      if (method.info.backend == device.backend && method.info.name != "reference")
        benchFilter(device, method, signal);
    }
  } else if (arguments[1] == "stop") {
    benchStops(choice, device.backend);
  } else {
    throw UsageError("the benchmarks are tours, filter and stop");
  }
}

}  // namespace
}  // namespace ks

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  try {
    ks::run(QCoreApplication::arguments());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
  }
}
