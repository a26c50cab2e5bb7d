#pragma once

#include "gpu/warps/card/card_launch.h"
#include "gpu/warps/card_run.h"

namespace ks::warps {

/// Checks a kernel at its exercise's real size, warms the card up, and times the kernel, in short steps. The
/// context keeps the timings of only those launches that count.
class CardTimer {
 public:
  /// The kernel does `operationsPerTerm` times the product of its sizes. Throws Refusal or Error.
  CardTimer(Context& context, const Kernel& kernel, double operationsPerTerm,
            CardLaunchFactory& make = makeCardLaunch);

  /// Returns false after the last.
  bool step();

  /// Whether the next step runs the user's code, once or for a few milliseconds.
  bool launching() const { return phase_ != Phase::Check; }

  double progress() const;
  const CardRun& run() const { return run_; }

 private:
  enum class Phase { First, Check, WarmUp, Timed };

  bool check();
  std::vector<double> launch(int times);
  int launchesIn(double ms, int least) const;

  Context& context_;
  const Kernel& kernel_;
  CardLaunchFactory& make_;
  Launch launch_;
  Buffer output_;
  std::unique_ptr<CardLaunch> card_;
  Phase phase_ = Phase::First;
  double lastMs_ = 0;
  double warmMs_ = 0;
  int repeats_ = 0;
  CardRun run_;
};

/// The product of the sizes.
double termsOf(const std::vector<Size>& sizes);

}  // namespace ks::warps
