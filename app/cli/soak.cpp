#include "app/cli/soak.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QJsonArray>

#include "app/cli/workbench_command.h"
#include "gpu/platform/platform.h"
#include "gpu/runtime/idle_helpers.h"

namespace ks::app {
namespace {

enum { kLedger, kHeap, kResident, kCard, kFiles, kThreads };

/// Small jobs, which take the device's methods in turn.
class Cycler {
 public:
  Cycler(Terminal& terminal, const Invocation& call) : terminal_(terminal), call_(call) {
    device_ = terminal_.run(request(workbenches().front(), "auto", false)).location->device;
  }

  const Device& device() const { return device_; }

  /// Returns the worker's reading after the last job on the device was torn down. The warm-up's cycles are
  /// below 0.
  lab::MemoryReading run(int cycle) {
    constexpr int kStopEvery = 7;  // a prime, so that every method has its turn
    const bool stopped = cycle < 0 ? cycle >= -warmUpCycles() / 2 : (cycle + 1) % kStopEvery == 0;
    lab::MemoryReading reading;
    for (const Workbench* workbench : workbenches()) {
      const std::vector<MethodInfo> methods = methodsOf(*workbench);
      const Request next = request(
          workbench, methods.empty() ? "auto" : methods[std::abs(cycle) % methods.size()].name, stopped);
      reading = (stopped ? terminal_.runAndStop(next) : terminal_.run(next)).memory.value_or(reading);
    }
    return reading;
  }

  /// Enough for every method to have had a short run and a stopped one. They launch different kernels, and
  /// the driver keeps each from its first launch on.
  int warmUpCycles() const {
    std::size_t most = 1;
    for (const Workbench* workbench : workbenches()) most = std::max(most, methodsOf(*workbench).size());
    return 2 * static_cast<int>(most);
  }

 private:
  std::vector<MethodInfo> methodsOf(const Workbench& workbench) const {
    std::vector<MethodInfo> methods = workbench.methods;
    std::erase_if(methods, [this](const MethodInfo& method) { return method.backend != device_.backend; });
    return methods;
  }

  Request request(const Workbench* workbench, std::string_view method, bool stopped) {
    return call_.commandOf(workbench).soakRequest(terminal_, {call_.settings.device, std::string(method)},
                                                  stopped);
  }

  Terminal& terminal_;
  const Invocation& call_;
  Device device_;
};

void read(std::span<Gauge> gauges, const Ledger& ledger, const lab::MemoryReading& afterRun) {
  const auto note = [&](int gauge, auto value) {
    gauges[gauge].readings.push_back(static_cast<double>(value));
  };
  note(kLedger, ledger.liveBytes());
  const platform::Holdings held = platform::holdings();
  if (held.heapBytes) note(kHeap, *held.heapBytes);
  if (const auto resident = platform::residentBytes()) note(kResident, *resident);
  if (afterRun.cardFreeBytes) note(kCard, -static_cast<double>(*afterRun.cardFreeBytes));
  if (held.openFiles) note(kFiles, *held.openFiles);
  if (held.threads) note(kThreads, *held.threads - idleHelpers());
}

}  // namespace

double Gauge::growth() const {
  const auto third = std::max<std::ptrdiff_t>(1, std::ssize(readings) / 3);
  return *std::min_element(readings.end() - third, readings.end()) -
         *std::max_element(readings.begin(), readings.begin() + third);
}

Report runSoak(Terminal& terminal, const Ledger& ledger, const Invocation& call,
               const std::function<void()>& afterCycle) {
  std::array gauges{Gauge{"ledger_bytes", "Engines' buffers, bytes", 0},
                    Gauge{"heap_bytes", "Heap in use, bytes", 32 << 10},
                    Gauge{"resident_bytes", "Resident size, bytes", 4 << 20},
                    Gauge{"card_bytes", "Card's memory in use, bytes", 2 << 20},
                    Gauge{"open_files", "Open files", 0},
                    Gauge{"threads", "Threads", 0}};
  // Written to now, so that the readings themselves are not what grows.
  for (Gauge& gauge : gauges) {
    gauge.readings.assign(call.cycles + 1, 1);
    gauge.readings.clear();
  }

  const Stopwatch watch;
  Cycler cycler(terminal, call);
  int cycles = -cycler.warmUpCycles();
  try {
    while (cycles < call.cycles) {
      const lab::MemoryReading afterRun = cycler.run(cycles);
      if (afterCycle) afterCycle();
      if (++cycles >= 0) read(gauges, ledger, afterRun);
    }
  } catch (const Cancelled&) {
    if (cycles < 1) throw;
  }
  for (double& reading : gauges[kCard].readings) reading += static_cast<double>(cycler.device().memoryBytes);

  Report report{.text =
                    fmt::format("{} cycles of all workbenches on {}, after {} to warm up, in {:.1f} s\n\n",
                                cycles, cycler.device().label(), cycler.warmUpCycles(), watch.seconds())};
  report.text += fmt::format("{:<30}{:>12}{:>12}{:>10}{:>10}\n", "", "First", "Last", "Growth", "Allowed");
  QJsonObject figures;
  std::vector<std::string> grown;
  for (const Gauge& gauge : gauges) {
    if (gauge.readings.empty()) continue;
    const bool grew = gauge.grew() || (&gauge == &gauges[kLedger] && std::ranges::max(gauge.readings) > 0);
    if (grew) grown.emplace_back(gauge.key);
    figures[gauge.key] = QJsonObject{{"first", gauge.readings.front()},
                                     {"last", gauge.readings.back()},
                                     {"growth", gauge.growth()},
                                     {"allowed", gauge.tolerance},
                                     {"grew", grew}};
    report.text +=
        fmt::format("{:<30}{:>12.0f}{:>12.0f}{:>10.0f}{:>10.0f}{}\n", gauge.title, gauge.readings.front(),
                    gauge.readings.back(), gauge.growth(), gauge.tolerance, grew ? "  grew" : "");
  }
  report.json = {{"cycles", cycles},
                 {"device", cycler.device().label().c_str()},
                 {"seconds", watch.seconds()},
                 {"passed", grown.empty()},
                 {"gauges", figures}};
  if (grown.empty()) {
    report.text += "\nNothing grew.\n";
  } else {
    report.failure = fmt::format("the soak failed: {} grew", fmt::join(grown, " and "));
  }
  return report;
}

}  // namespace ks::app
