// From a key in the Warps editor to the painted pictures of the new kernel, for every starter. That takes in
// clang, the run and the trace. Run it on an otherwise idle machine.
//
//   edit_bench [REPEATS]
//
// The window is offscreen unless QT_QPA_PLATFORM says otherwise.

#include <fmt/format.h>

#include <QApplication>
#include <QKeyEvent>

#include "app/shell/main_window.h"
#include "app/warps/window/warps_controller.h"
#include "app/warps/workbench.h"
#include "gpu/runtime/stopwatch.h"
#include "ui/common/theme.h"

using namespace ks;
using namespace ks::app;

namespace {

void waitUntil(const std::function<bool()>& done) {
  QEventLoop loop;
  QTimer poll;
  poll.setTimerType(Qt::PreciseTimer);
  poll.callOnTimeout([&] {
    if (done()) loop.quit();
  });
  poll.start(1);
  loop.exec();
}

/// In milliseconds since the key.
struct Delay {
  double compiled = 0;
  double ran = 0;
  double painted = 0;
};

}  // namespace

int main(int argc, char** argv) {
  if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  const int repeats = std::max(1, QApplication::arguments().value(1, "5").toInt());
  ui::setDarkTheme(false);
  fmt::print("{:22} {:>9} {:>9} {:>9} {:>9}\n", "median ms", "compiled", "ran", "painted", "slowest");
  for (const warps::Starter& starter : warps::starters()) {
    Session session;
    MainWindow window(session);
    window.resize(1280, 720);
    window.show();
    ui::WarpsPage& page = *dynamic_cast<WarpsController&>(window.controller(warpsWorkbench())).page();
    const auto settled = [&] { return page.latest() && !session.runner.active() && !window.stage().busy(); };
    window.files().open({.sample = std::string(starter.name), .workbench = warpsWorkbench()});
    waitUntil(settled);
    page.editor().setFocus();
    page.editor().moveCursor(QTextCursor::End);

    std::vector<Delay> delays;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      Delay& delay = delays.emplace_back();
      const Stopwatch clock;
      const QObject listener;
      QObject::connect(&session.runner, &Runner::started, &listener,
                       [&] { delay.compiled = 1e3 * clock.seconds(); });
      QObject::connect(&session.runner, &Runner::finished, &listener,
                       [&] { delay.ran = 1e3 * clock.seconds(); });
      QKeyEvent space(QEvent::KeyPress, Qt::Key_Space, {}, " ");  // so that each source is a new one
      QApplication::sendEvent(&page.editor(), &space);
      waitUntil(settled);
      ui::Throttle::flushAll();
      page.repaint();
      delay.painted = 1e3 * clock.seconds();
      if (page.latest().result->passed()) continue;
      fmt::print(stderr, "{} has not run correctly\n", starter.name);
      return 1;
    }
    std::ranges::sort(delays, {}, &Delay::painted);
    const Delay& median = delays[delays.size() / 2];
    fmt::print("{:22} {:9.0f} {:9.0f} {:9.0f} {:9.0f}\n", starter.name, median.compiled, median.ran,
               median.painted, delays.back().painted);
  }
}
