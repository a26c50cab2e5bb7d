// What the window costs: frames a second while a run updates the map, and while it is panned and zoomed, and
// the solver's speed with and without the window. Run it on an otherwise idle machine.
//
//   window_bench FILE|CITIES [METHOD [SECONDS [REPEATS [VIEW [DEVICE]]]]]
//
// The window is offscreen unless QT_QPA_PLATFORM says otherwise.

#include <fmt/format.h>

#include <QApplication>
#include <QWheelEvent>
#include <ctime>

#include "app/shell/main_window.h"
#include "app/tour/window/tour_editor.h"
#include "gpu/jobs/tour_jobs.h"
#include "tests/bench/watched_runs.h"

using namespace ks;
using namespace ks::app;
using namespace ks::bench;

namespace {

enum class Mode { NoWindow, Watch, Pan, Zoom };
constexpr std::array kModeNames{"no window", "watching", "panning", "zooming"};

struct Measure {
  double moves = 0;  ///< a second
  double length = 0;
  double frames = 0;    ///< a second
  double pictures = 0;  ///< a second, from the solver
  double tours = 0;     ///< a second: those pictures in which the best tour is a new one
  double guiShare = 0;  ///< of one core
};

double threadSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// One of 60 events a second, as from a hand on a mouse.
void handle(ui::TourCanvas& canvas, Mode mode, int tick) {
  const QPointF middle = QRectF(canvas.rect()).center();
  if (mode == Mode::Zoom) {
    QWheelEvent wheel(middle, middle, {}, {0, tick / 60 % 2 == 0 ? 30 : -30}, {}, {}, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&canvas, &wheel);
  } else if (mode == Mode::Pan) {
    const QPointF at = middle + 60 * QPointF(std::cos(tick / 10.0), std::sin(tick / 10.0));
    QMouseEvent mouse(tick == 0 ? QEvent::MouseButtonPress : QEvent::MouseMove, at, at,
                      tick == 0 ? Qt::LeftButton : Qt::NoButton, Qt::LeftButton, {});
    QApplication::sendEvent(&canvas, &mouse);
  }
}

/// From the solver's first step to its last.
Measure measure(TourRequest request, Mode mode, ui::View view) {
  Session session;
  std::optional<MainWindow> window;
  ui::TourCanvas* canvas = nullptr;
  if (mode != Mode::NoWindow) {
    window.emplace(session);
    window->setView(ui::kViews[static_cast<int>(view)].name);
    window->resize(1440, 900);
    window->show();
    canvas = window->findChild<ui::TourCanvas*>();
    request.watched = true;
    request.watch = ui::kViews[static_cast<int>(view)].watch;
  }
  QTimer hand;
  hand.setTimerType(Qt::PreciseTimer);
  hand.callOnTimeout([&, tick = 0]() mutable { handle(*canvas, mode, tick++); });

  std::optional<tour::CurvePoint> first;
  Measure start;
  Measure sums;
  QObject::connect(&session.runner, &Runner::updated, &hand, [&](const Update& update) {
    if (const auto tour = update.result.as<tour::Snapshot>()) {
      ++sums.pictures;
      sums.tours += std::exchange(sums.length, tour->length) != tour->length ? 1 : 0;
    }
    if (update.curve.empty()) return;
    sums.frames = canvas != nullptr ? static_cast<double>(canvas->framesDrawn()) : 0;
    sums.guiShare = threadSeconds();
    if (first) return;
    first = update.curve.as<tour::CurvePoint>().back();
    start = sums;
    if (mode == Mode::Pan || mode == Mode::Zoom) hand.start(16);
  });
  const RunLog log = complete(session.runner, request);
  const tour::CurvePoint last = log.lastPoint<tour::CurvePoint>().value();
  const double seconds = last.seconds - first.value().seconds;
  return {(last.proposals - first->proposals) / seconds, log.snapshot<tour::Snapshot>()->length,
          (sums.frames - start.frames) / seconds,        (sums.pictures - start.pictures) / seconds,
          (sums.tours - start.tours) / seconds,          (sums.guiShare - start.guiShare) / seconds};
}

void report(const QStringList& words) {
  const Settings settings{.device = DeviceChoice::parse(words.value(6, "auto").toStdString()),
                          .method = words.value(2, "auto").toStdString(),
                          .values = {{"seconds", words.value(3, "10").toDouble()}}};
  const int repeats = std::max(1, words.value(4, "3").toInt());
  const auto* view = std::ranges::find(ui::kViews, words.value(5, "best"), &ui::ViewInfo::name);
  if (view == ui::kViews.end()) throw UsageError("there is no such view");

  const TourRequest request{citiesFrom(words[1]), settings};
  std::array<std::vector<Measure>, kModeNames.size()> runs;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t mode = 0; mode < runs.size(); ++mode)
      runs[mode].push_back(
          measure(request, static_cast<Mode>(mode), static_cast<ui::View>(view - ui::kViews.begin())));
  }

  fmt::print("{}, {} cities, method {}, view {}; medians of {} runs\n\n", request.problem->name,
             request.problem->size(), settings.method, view->name, repeats);
  fmt::print(
      "| | Frames a second | Snapshots a second | New tours a second | Window's share of a core | Moves a "
      "second | Speed lost | "
      "Length |\n"
      "|---|---|---|---|---|---|---|---|\n");
  for (std::size_t mode = 0; mode < runs.size(); ++mode) {
    const auto of = [&](double Measure::*figure) { return median(runs[mode], figure); };
    fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} | {:.1f}% | {:.3g} | {:.1f}% | {:.0f} |\n", kModeNames[mode],
               of(&Measure::frames), of(&Measure::pictures), of(&Measure::tours),
               100 * of(&Measure::guiShare), of(&Measure::moves),
               100 * (1 - of(&Measure::moves) / median(runs[0], &Measure::moves)), of(&Measure::length));
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  try {
    if (argc < 2)
      throw UsageError("usage: window_bench FILE|CITIES [METHOD [SECONDS [REPEATS [VIEW [DEVICE]]]]]");
    ui::setDarkTheme(false);
    report(QApplication::arguments());
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
