// What a million events cost the timeline: to add, and to draw with their statistics.
//
//   timeline_bench [FOLDER]    also saves pictures of the panel there

#include <fmt/format.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QMouseEvent>
#include <ctime>
#include <functional>

#include "gpu/runtime/random.h"
#include "ui/common/theme.h"
#include "ui/profile/timeline_panel.h"
#include "ui/profile/timeline_view.h"

using namespace ks;

namespace {

/// Made-up steps of a run, whose timings come in the order of a real one.
class Steps {
 public:
  explicit Steps(bool onCard) : onCard_(onCard) {}

  std::vector<Timing> next(std::size_t events) {
    std::vector<Timing> timings;
    const auto add = [&](const Name& name, Activity activity, int lane, double start, double ms,
                         Transfer transfer = Transfer::None) {
      const double duration = ms * std::exp(0.12 * random_.normal());
      timings.push_back({{name, 4e6, 9e7}, activity, {132, 256}, start, duration, lane, transfer});
      return start + duration;
    };
    const Activity work = onCard_ ? Activity::Kernel : Activity::CpuStage;
    while (timings.size() < events) {
      const double start = nowMs_;
      const double decoded = add("decode", Activity::CpuStage, kDecoderLane, start, 0.2);
      if (onCard_) add("copy samples in", Activity::Copy, 1, decoded, 0.12, Transfer::ToCard);
      nowMs_ = add("plan the chunk", Activity::CpuStage, kWorkerLane, start, 0.04);
      if (onCard_) add("summarise input", work, 1, nowMs_ + 0.03, 0.06);
      for (int round = 0; round < 3; ++round) {
        nowMs_ = add("forward FFT", work, 0, nowMs_ + 0.004, 0.03);
        nowMs_ =
            add("product, inverse FFT, levels", work, 0, nowMs_ + 0.002, 0.1 + 0.05 * std::sin(start / 4e3));
        nowMs_ = add("summarise bands", work, 0, nowMs_ + 0.002, 0.008);
      }
      if (onCard_)
        nowMs_ = add("copy levels out", Activity::Copy, 0, nowMs_ + 0.01, 0.05, Transfer::FromCard);
      timings.push_back({{"step"}, Activity::CpuStage, {1, 1}, start, nowMs_ - start, kStepLane});
      nowMs_ += ++steps_ % 9000 == 0 ? 1500 : 0.09;
    }
    return timings;
  }

 private:
  bool onCard_;
  double nowMs_ = 0;
  int steps_ = 0;
  Random random_;
};

double cpuMs() {
  return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// Returns the CPU's nanoseconds for each event.
double fill(lab::Trace& trace, Steps& steps, int batches) {
  double ms = 0;
  std::size_t events = 0;
  for (int batch = 0; batch < batches; ++batch) {
    const std::vector<Timing> timings = steps.next(5000);
    const double start = cpuMs();
    trace.add(timings);
    ms += cpuMs() - start;
    events += timings.size();
  }
  return 1e6 * ms / static_cast<double>(events);
}

void timeFrames(const char* name, QWidget& window, int frames, const std::function<void(int)>& change) {
  std::vector<double> wall;
  std::vector<double> cpu;
  for (int frame = 0; frame < frames; ++frame) {
    QElapsedTimer timer;
    timer.start();
    const double start = cpuMs();
    change(frame);
    window.repaint();
    cpu.push_back(cpuMs() - start);
    wall.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
  }
  std::ranges::sort(wall);
  std::ranges::sort(cpu);
  fmt::print("{:<12} CPU median {:5.1f} ms, worst {:5.1f}; wall median {:5.1f} ms, worst {:5.1f}\n", name,
             cpu[frames / 2], cpu.back(), wall[frames / 2], wall.back());
}

void sendMouse(QWidget& view, QEvent::Type type, int x) {
  QMouseEvent event(type, QPointF(x, 60), QPointF(x, 60), Qt::LeftButton, Qt::LeftButton, Qt::NoModifier);
  QApplication::sendEvent(&view, &event);
}

void savePictures(ui::TimelinePanel& panel, const lab::Trace& folded, const QString& folder) {
  const auto save = [&](const lab::Trace& trace, bool dark, const QSize& size, double fromMs, double toMs,
                        const char* name) {
    ui::setDarkTheme(dark);
    panel.setPalette(QPalette(ui::theme().card));
    panel.resize(size);
    panel.setTrace(&trace);
    panel.showRange(fromMs, toMs);
    if (!trace.lanes().back().id().onCpu() && dark) {
      QWidget& view = *panel.findChild<ui::TimelineView*>();
      sendMouse(view, QEvent::MouseButtonPress, 450);
      sendMouse(view, QEvent::MouseMove, 940);
    }
    panel.grab().save(folder + "/" + name + ".png");
    panel.setTrace(nullptr);
  };
  lab::Trace onCpu;
  onCpu.setDevices(folded.cpu(), folded.cpu());
  onCpu.add(Steps(false).next(2000));
  const double endMs = lab::toMs(folded.whole().to);
  save(folded, false, {1400, 420}, 0, endMs, "whole");
  save(folded, true, {1400, 420}, endMs - 2, endMs, "close");
  save(folded, false, {1240, 250}, endMs - 3, endMs, "low");
  save(onCpu, true, {1240, 330}, 0, 40, "cpu");
  save(folded, false, {1900, 900}, endMs - 1.5, endMs, "large");
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  ui::setDarkTheme(false);
  lab::Trace trace;
  trace.setDevices({Backend::Cuda, 0, "made-up card"}, {Backend::Cpu, 0, "made-up processor", 8});
  Steps steps(true);
  fmt::print("add, while it grows: {:.0f} ns an event\n", fill(trace, steps, 205));

  ui::TimelinePanel panel;
  panel.resize(1400, 420);
  panel.show();
  QApplication::processEvents();
  auto& view = *panel.findChild<ui::TimelineView*>();
  const double endMs = lab::toMs(trace.whole().to);
  fmt::print("{} events in {:.1f} MB\n", trace.size(), static_cast<double>(trace.memoryBytes()) / 1e6);
  timeFrames("first sight", panel, 1, [&](int) { panel.setTrace(&trace); });
  timeFrames("whole run", panel, 60, [&](int) { panel.fit(); });
  timeFrames("zooming", panel, 100, [&](int) { view.range().zoom(1.2); });
  timeFrames("panning", panel, 100,
             [&](int frame) { panel.showRange(endMs * frame / 500, endMs * (frame + 400) / 500); });
  panel.fit();
  sendMouse(view, QEvent::MouseButtonPress, 150);
  timeFrames("selecting", panel, 100,
             [&](int frame) { sendMouse(view, QEvent::MouseMove, 160 + 12 * frame); });
  panel.setTrace(&trace);
  std::vector<std::vector<Timing>> batches(100);
  for (auto& batch : batches) batch = steps.next(10'000);
  timeFrames("appending", panel, 100, [&](int frame) {
    trace.add(batches[frame]);
    panel.fit();  // which, unlike traceChanged, is not throttled
  });
  fmt::print("add, while it folds: {:.0f} ns an event\n", fill(trace, steps, 200));
  fmt::print("{} events and {} folded in {:.1f} MB\n", trace.size(), trace.folded(),
             static_cast<double>(trace.memoryBytes()) / 1e6);
  if (argc > 1) savePictures(panel, trace, argv[1]);
}
