#include <fmt/format.h>

#include "tests/bench/bench.h"
#include "tests/bench/lab_jobs.h"

namespace ks::bench {
namespace {

constexpr double kLapSeconds = 0.04;

/// One engine, which is either timed as the program times it, or not at all.
class Arm {
 public:
  Arm(const Device& device, lab::Course& course, const lab::Entrant& entrant, bool timed)
      : context_(device, ledger_) {
    if (!timed) context_.stopTiming();
    racer_ = course.enter(context_, entrant);
  }

  /// The rate of one lap: moves a second for tours, and else shares of the job a second. A job that is short
  /// is repeated, and one that is long is broken off.
  double lap(bool tours) {
    double seconds = 0;
    double amount = 0;
    while (seconds < kLapSeconds) {
      racer_->start(1);
      context_.clock() = Stopwatch();
      double done = 0;
      while (done < 1 && (tours || seconds + context_.clock().seconds() < kLapSeconds)) {
        done = racer_->step();
        mailbox_.assign(context_.timings().begin(), context_.timings().end());
        context_.clearTimings();
        events_ += static_cast<double>(mailbox_.size());
      }
      seconds += context_.clock().seconds();
      lab::Lap record{{lab::Mark()}};
      if (tours) racer_->sign(record);
      amount += tours ? record.moves : done;
    }
    seconds_ += seconds;
    return amount / seconds;
  }

  double eventsPerSecond() const { return events_ / seconds_; }

 private:
  Ledger ledger_;
  Context context_;
  std::unique_ptr<lab::Racer> racer_;
  std::vector<Timing> mailbox_;
  double events_ = 0;
  double seconds_ = 0;
};

/// The two arms take turns, and turns at going first, so that neither gains from the device's drift.
void benchCost(const Device& device, const LabJob& job, lab::Course& course, const lab::Entrant& entrant,
               int pairs) {
  const bool tours = job.contest == lab::Contest::Tours;
  std::array arms{Arm(device, course, entrant, false), Arm(device, course, entrant, true)};
  for (Arm& arm : arms) arm.lap(tours);
  std::vector<double> costs;
  for (int pair = 0; pair < pairs; ++pair) {
    std::array<double, 2> rates{};
    for (const int arm : {pair % 2, 1 - pair % 2}) rates[arm] = arms[arm].lap(tours);
    costs.push_back(100 * (1 - rates[1] / rates[0]));
  }
  std::ranges::sort(costs);
  fmt::print("{:<7} {:<10} {:>12.0f} {:>7.2f}%  {:.2f} to {:.2f}\n", job.title, entrant.info.name,
             arms[1].eventsPerSecond(), Spread(costs).median, costs[pairs / 4], costs[pairs - 1 - pairs / 4]);
  std::fflush(stdout);
}

}  // namespace

void benchTiming(const Device& device, const Names& only, int pairs) {
  fmt::print("{:<7} {:<10} {:>12} {:>8}  {}\n", "Job", "Method", "Events/s", "Cost", "Quartiles");
  Ledger ledger;
  Context shared(device, ledger);
  for (const LabJob& job : labJobs()) {
    if (!only.empty() && std::ranges::count(only, job.title) == 0) continue;
    const std::unique_ptr<lab::Course> course = makeCourse(shared, job.contest, job.subject);
    for (const lab::Entrant& entrant : course->entrants()) {
      if (entrant.info.backend == device.backend && !entrant.oneThread)
        benchCost(device, job, *course, entrant, pairs);
    }
  }
}

}  // namespace ks::bench
