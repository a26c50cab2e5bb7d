#include <fmt/format.h>

#include "tests/bench/bench.h"
#include "tests/bench/lab_jobs.h"

namespace ks::bench {
namespace {

constexpr double kLapSeconds = 0.04;

/// One engine, which is either timed as the program times it, or not at all.
class Arm {
 public:
  Arm(const Device& device, lab::Workload& workload, const lab::MethodVariant& variant, bool timed)
      : context_(device, ledger_) {
    if (!timed) context_.stopTiming();
    trial_ = workload.makeTrial(context_, variant);
  }

  /// The rate of one lap, in steps a second; for tours, which size their steps by the clock, in moves. A
  /// short job is repeated, and a long one broken off. If `steps` is 0, it becomes the number that fill a
  /// lap.
  double lap(bool tours, int& steps) {
    double seconds = 0;
    double moves = 0;
    int taken = 0;
    const auto over = [&](double elapsed) {
      return steps > 0 && !tours ? taken == steps : elapsed > kLapSeconds;
    };
    while (!over(seconds)) {
      trial_->start(1);
      context_.clearTimings();
      context_.clock() = Stopwatch();
      for (double done = 0; done < 1 && (tours || !over(seconds + context_.clock().seconds())); ++taken) {
        done = trial_->step();
        mailbox_.assign(context_.timings().begin(), context_.timings().end());
        context_.clearTimings();
        events_ += static_cast<double>(mailbox_.size());
      }
      seconds += context_.clock().seconds();
      lab::Lap record{{lab::Mark()}};
      trial_->annotate(record);
      moves += record.moves;
    }
    steps = taken;
    seconds_ += seconds;
    return (tours ? moves : taken) / seconds;
  }

  double eventsPerSecond() const { return events_ / seconds_; }

 private:
  Ledger ledger_;
  Context context_;
  std::unique_ptr<lab::Trial> trial_;
  std::vector<Timing> mailbox_;
  double events_ = 0;
  double seconds_ = 0;
};

/// The two arms take turns, and turns at going first, so that neither gains from the device's drift.
void benchCost(const Device& device, const LabJob& job, lab::Workload& workload,
               const lab::MethodVariant& variant, int pairs) {
  const bool tours = job.contest == lab::Contest::Tours;
  std::array arms{Arm(device, workload, variant, false), Arm(device, workload, variant, true)};
  int steps = 0;
  for (Arm& arm : arms) arm.lap(tours, steps = 0);
  std::vector<double> costs;
  for (int pair = 0; pair < pairs; ++pair) {
    std::array<double, 2> rates{};
    for (const int arm : {pair % 2, 1 - pair % 2}) rates[arm] = arms[arm].lap(tours, steps);
    costs.push_back(100 * (1 - rates[1] / rates[0]));
  }
  std::ranges::sort(costs);
  fmt::print("{:<7} {:<10} {:>12.0f} {:>7.2f}%  {:.2f} to {:.2f}\n", job.title, variant.info.name,
             arms[1].eventsPerSecond(), Spread::of(costs).median, costs[pairs / 4],
             costs[pairs - 1 - pairs / 4]);
  std::fflush(stdout);
}

}  // namespace

void benchTiming(const Device& device, const Names& only, int pairs) {
  fmt::print("{:<7} {:<10} {:>12} {:>8}  {}\n", "Job", "Method", "Events/s", "Cost", "Quartiles");
  Ledger ledger;
  Context shared(device, ledger);
  for (const LabJob& job : labJobs()) {
    if (!only.empty() && std::ranges::count(only, job.title) == 0) continue;
    const std::unique_ptr<lab::Workload> workload = makeWorkload(shared, job.contest, job.subject);
    for (const lab::MethodVariant& variant : workload->variants()) {
      if (variant.info.backend == device.backend && !variant.oneThread)
        benchCost(device, job, *workload, variant, pairs);
    }
  }
}

}  // namespace ks::bench
