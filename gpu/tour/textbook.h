#pragma once

#include "gpu/tour/textbook_chain.h"

namespace ks::tour {

/// The rounds and the cooling of the `textbook` method, on any device.
///
/// With a cooling rate or an iteration limit, the schedule sets its own length. With neither, the rounds
/// share the run's budget equally, and the rate is whatever brings each to the final temperature.
class Textbook : public Engine {
 public:
  StepReport step(const Slice& slice) final;

  bool setsOwnLength() const final { return roundIterations_.has_value(); }

 protected:
  /// What one step may cost on each chain, in iterations, and how many swaps cost as much as an iteration.
  struct Pace {
    double iterations;
    double swapsPerIteration;
  };

  Textbook(Context& context, const SearchSpace& space, const Values& values, Pace pace);

  static int chainsIn(const Values& values, const SearchSpace& space);

  /// Gives every chain the tour `best()`.
  virtual void restartChains() = 0;

  /// Runs every chain, offers the shortest, and returns the most swaps that one chain made.
  virtual std::int64_t annealChains(const Cooling& cooling) = 0;

 private:
  double temperatureAt(double shareOfRound) const;

  Pace pace_;
  int size_;
  int rounds_;
  double meanSpacing_;
  double start_;
  double final_;
  double rate_ = 1;
  std::optional<double> roundIterations_;  ///< only when the schedule sets its own length

  int round_ = -1;
  double iterationsDone_ = 0;  ///< in this round
  double swapsPerIteration_ = 0;
};

}  // namespace ks::tour
