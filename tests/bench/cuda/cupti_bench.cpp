// Our kernel times against CUPTI's, for the very same launches. Fails if a kernel of over 100 µs is 5% off.

#include <cupti.h>
#include <fmt/format.h>

#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "gpu/runtime/probe.h"
#include "tests/bench/bench.h"
#include "tests/bench/lab_jobs.h"

namespace ks::bench {
namespace {

#if CUPTI_API_VERSION >= 130000
using KernelRecord = CUpti_ActivityKernel10;
#else
using KernelRecord = CUpti_ActivityKernel9;
#endif

constexpr std::size_t kBufferBytes = 8 << 20;

/// Launches of one shape come in the same order in both logs.
using Key = std::tuple<std::int64_t, int, std::size_t>;

constexpr Key kLibrary{};

struct Launch {
  Key key;
  bool copy;
  std::uint64_t start;
  std::uint64_t end;
};

std::mutex mutex;
std::map<std::uint32_t, Launch> launches;  // by CUPTI's number of the call

void check(CUptiResult result) {
  const char* message = "";
  cuptiGetResultString(result, &message);
  if (result != CUPTI_SUCCESS) throw Error(message);
}

void lendBuffer(std::uint8_t** buffer, std::size_t* size, std::size_t* mostRecords) {
  *buffer = new std::uint8_t[kBufferBytes];
  *size = kBufferBytes;
  *mostRecords = 0;
}

void readBuffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t /*size*/,
                std::size_t used) {
  const std::scoped_lock lock(mutex);
  for (CUpti_Activity* record = nullptr;
       cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
    const auto& kernel = *reinterpret_cast<const KernelRecord*>(record);
    const std::string_view name = kernel.name;
    launches[kernel.correlationId] = {name.find("Stamps") == std::string_view::npos
                                          ? kLibrary
                                          : Key{kernel.gridX, kernel.blockX, kernel.dynamicSharedMemory},
                                      name.find("copyBytes") != std::string_view::npos, kernel.start,
                                      kernel.end};
  }
  delete[] buffer;
}

std::map<Key, std::deque<double>> takeLaunches() {
  check(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  const std::scoped_lock lock(mutex);
  std::map<Key, std::deque<double>> byShape;
  bool inLibrary = false;  // one call of cuFFT may launch several kernels
  for (const auto& [call, launch] : std::exchange(launches, {})) {
    if (launch.copy) continue;
    std::deque<double>& times = byShape[launch.key];
    if (!inLibrary || launch.key != kLibrary) times.push_back(0);
    times.back() += 1e-3 * static_cast<double>(launch.end - launch.start);
    inLibrary = launch.key == kLibrary;
  }
  return byShape;
}

struct Pairs {
  std::vector<double> theirs;
  std::vector<double> differences;
  std::vector<double> percents;

  void add(double ours, double cupti) {
    theirs.push_back(cupti);
    differences.push_back(ours - cupti);
    percents.push_back(100 * (ours / cupti - 1));
  }

  void print(const std::string& title) const {
    const Spread percent = Spread::of(percents);
    fmt::print("{:<50} {:>7} {:>10.1f} {:>8.2f} {:>7.2f}%  {:.2f} to {:.2f}\n", title, theirs.size(),
               Spread::of(theirs).median, Spread::of(differences).median, percent.median, percent.low,
               percent.high);
  }
};

constexpr std::array kClasses{"under 10 us", "10 to 100 us", "100 us to 1 ms", "over 1 ms"};

void compare(const std::string& title, std::span<const Timing> timings, std::span<Pairs> classes) {
  auto theirs = takeLaunches();
  std::map<std::string_view, Pairs> kernels;
  for (const Timing& timing : timings) {
    const bool library = timing.activity == Activity::LibraryCall;
    if (timing.activity != Activity::Kernel && !library) continue;
    std::deque<double>& queue =
        theirs[library ? kLibrary : Key{timing.shape.blocks, timing.shape.threads, timing.shape.sharedBytes}];
    if (queue.empty()) throw Error(fmt::format("CUPTI missed a launch of {}", timing.work.name.view()));
    const double cupti = queue.front();
    queue.pop_front();
    kernels[timing.work.name.view()].add(1e3 * timing.durationMs, cupti);
    if (!library || cupti >= 100)
      classes[std::clamp(static_cast<int>(std::log10(cupti)), 0, 3)].add(1e3 * timing.durationMs, cupti);
  }
  for (const auto& [name, pairs] : kernels) pairs.print(fmt::format("{}: {}", title, name));
}

bool run() {
  const DeviceList devices = probeDevices();
  const Device& card = DeviceChoice::parse("cuda").resolve(devices);
  check(cuptiActivityRegisterCallbacks(lendBuffer, readBuffer));
  check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  fmt::print("{}\n{:<50} {:>7} {:>10} {:>8} {:>8}  {}\n", card.label(), "Medians", "Calls", "CUPTI us",
             "Ours, +", "In %", "Range");

  Ledger ledger;
  Context shared(devices.cpu, ledger);
  std::array<Pairs, kClasses.size()> classes;
  for (const LabJob& job : labJobs()) {
    const std::unique_ptr<lab::Workload> workload = makeWorkload(shared, job.contest, job.subject);
    for (const lab::MethodVariant& variant : workload->variants()) {
      if (variant.info.backend != Backend::Cuda) continue;
      Context context(card, ledger);
      const std::unique_ptr<lab::Trial> trial = workload->makeTrial(context, variant);
      for (int lap = 0; lap < 5; ++lap) {
        trial->start(lap);
        context.clock() = Stopwatch();
        for (double done = 0; done < 1 && context.nowMs() < 150;) done = trial->step();
      }
      compare(fmt::format("{} {}", job.title, variant.info.name), context.timings(), classes);
    }
  }
  fmt::print("\n");
  for (std::size_t index = 0; index < classes.size(); ++index) classes[index].print(kClasses[index]);
  return std::ranges::all_of(std::span(classes).subspan(2), [](const Pairs& pairs) {
    return std::ranges::all_of(pairs.percents, [](double percent) { return std::abs(percent) < 5; });
  });
}

}  // namespace
}  // namespace ks::bench

int main() {
  try {
    if (ks::bench::run()) return 0;
    std::fflush(stdout);
    std::fprintf(stderr, "cupti_bench: a launch of over 100 us is more than 5%% off\n");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cupti_bench: %s\n", error.what());
  }
  return 1;
}
