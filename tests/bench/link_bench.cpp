// What a link costs a tour that the window watches: on the worker thread, through a pipe to an engine, and
// through a relay of 20 Mbit/s. Run it on an otherwise idle machine.
//
//   link_bench DEVICE FILE|CITIES [SECONDS [REPEATS [VIEW]]]

#include <fmt/format.h>

#include <QApplication>

#include "app/shell/main_window.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/runtime/random.h"
#include "gpu/runtime/stopwatch.h"
#include "tests/bench/relay.h"
#include "tests/bench/watched_runs.h"
#include "ui/common/theme.h"
#include "ui/tour/scene.h"

using namespace ks;
using namespace ks::app;
using namespace ks::bench;

namespace {

struct Route {
  const char* name;
  bool engine = false;
  std::optional<Relay::Line> line;
};

const std::array<Route, 4> kRoutes{{{"thread"},
                                    {"pipe", true},
                                    {"20 Mbit/s, 50 ms there and back", true, {{20e6, 0.025}}},
                                    {"20 Mbit/s, 50 ms each way", true, {{20e6, 0.05}}}}};

struct Measure {
  double moves = 0;     ///< a second
  double pictures = 0;  ///< a second
  double megabits = 0;  ///< a second, from the engine
  double stallMs = 0;   ///< the longest that the window's thread did not turn to its events
  double stopMs = 0;    ///< the longest
};

/// A window whose runs take a route.
class Rig {
 public:
  Rig(const Route& route, const ui::ViewInfo& view) {
    if (route.engine) {
      const std::filesystem::path beside = QCoreApplication::applicationDirPath().toStdString();
      const std::filesystem::path built = beside.parent_path() / "kernelscope-engine";
      std::unique_ptr<wire::Pipe> pipe =
          wire::spawn({{std::filesystem::exists(built) ? built.string() : wire::enginePath().string()}});
      if (route.line) {
        auto [client, near] = wire::pipePair();
        relay_.emplace(std::move(near), std::exchange(pipe, std::move(client)), *route.line);
      }
      link_ = session_.engines.link(std::move(pipe));
      link_->awaitDevices({});
      session_.engines.use({route.name}, link_);
    }
    window_.emplace(session_);
    window_->setView(view.name);
    window_->resize(1440, 900);
    window_->show();
  }

  /// From the solver's first step to its last.
  Measure watch(const TourRequest& request) {
    Measure sums;
    std::optional<tour::CurvePoint> first;
    Stopwatch sinceTick;
    QTimer tick;
    tick.setTimerType(Qt::PreciseTimer);
    tick.callOnTimeout(
        [&] { sums.stallMs = std::max(sums.stallMs, 1e3 * std::exchange(sinceTick, {}).seconds()); });
    std::int64_t bytesBefore = 0;
    QObject::connect(&session_.runner, &Runner::updated, &tick, [&](const Update& update) {
      sums.pictures += first && update.result ? 1 : 0;
      if (first || update.curve.empty()) return;
      first = update.curve.as<tour::CurvePoint>().back();
      bytesBefore = received();
      sinceTick = {};
      tick.start(4);
    });
    const tour::CurvePoint last = complete(session_.runner, request).lastPoint<tour::CurvePoint>().value();
    const double seconds = last.seconds - first.value().seconds;
    return {(last.proposals - first->proposals) / seconds, sums.pictures / seconds,
            8e-6 * static_cast<double>(received() - bytesBefore) / seconds, sums.stallMs};
  }

  /// From Stop to the outcome, at a random moment of a long run.
  double stopMs(TourRequest request, Random& random) {
    request.settings.values["seconds"] = 1000;
    QEventLoop loop;
    QObject::connect(&session_.runner, &Runner::finished, &loop, &QEventLoop::quit);
    session_.runner.start(request);
    QTimer::singleShot(200 + random.below(1000), &loop, &QEventLoop::quit);
    loop.exec();
    if (!session_.runner.active()) throw Error("the run ended before it could be stopped");
    const Stopwatch waited;
    session_.runner.stop();
    loop.exec();
    return 1e3 * waited.seconds();
  }

 private:
  std::int64_t received() const { return link_ ? link_->traffic().receivedBytes : 0; }

  std::optional<Relay> relay_;
  Session session_;
  std::shared_ptr<wire::Link> link_;
  std::optional<MainWindow> window_;
};

void report(const QStringList& words) {
  const auto* view = std::ranges::find(ui::kViews, words.value(5, "best"), &ui::ViewInfo::name);
  if (view == ui::kViews.end()) throw UsageError("there is no such view");
  const Settings settings{.device = DeviceChoice::parse(words[1].toStdString()),
                          .values = {{"seconds", words.value(3, "5").toDouble()}}};
  const TourRequest request{citiesFrom(words[2]), settings, true, view->watch};
  const int repeats = std::max(1, words.value(4, "5").toInt());
  std::array<std::vector<Measure>, kRoutes.size()> runs;
  Random random;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t route = 0; route < runs.size(); ++route) {
      Rig rig(kRoutes[route], *view);
      Measure& measure = runs[route].emplace_back(rig.watch(request));
      measure.stopMs = std::max(rig.stopMs(request, random), rig.stopMs(request, random));
    }
  }
  fmt::print(
      "{}, {} cities, view {}; {} runs and {} stops each\n\n"
      "| | Moves a second | Speed lost | Pictures a second | Mbit/s | Longest stall | Longest Stop |\n"
      "|---|---|---|---|---|---|---|\n",
      request.problem->name, request.problem->size(), view->name, repeats, 2 * repeats);
  for (std::size_t route = 0; route < runs.size(); ++route) {
    const auto of = [&](double Measure::*figure) { return median(runs[route], figure); };
    const auto most = [&](double Measure::*figure) {
      return std::ranges::max(runs[route], {}, figure).*figure;
    };
    fmt::print("| {} | {:.3g} | {:.1f}% | {:.1f} | {:.1f} | {:.0f} ms | {:.0f} ms |\n", kRoutes[route].name,
               of(&Measure::moves), 100 * (1 - of(&Measure::moves) / median(runs[0], &Measure::moves)),
               of(&Measure::pictures), of(&Measure::megabits), most(&Measure::stallMs),
               most(&Measure::stopMs));
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  try {
    if (argc < 3) throw UsageError("usage: link_bench DEVICE FILE|CITIES [SECONDS [REPEATS [VIEW]]]");
    ui::setDarkTheme(false);
    report(QApplication::arguments());
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
