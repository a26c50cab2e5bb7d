#pragma once

#include <memory>
#include <optional>

#include "gpu/runtime/device.h"
#include "gpu/runtime/timing.h"
#include "gpu/tour/problem.h"

namespace ks::lab {

/// What the rungs of a race are asked to do.
enum class Contest {
  Tours,      ///< find a short tour, each in the same time
  Filtering,  ///< split a signal into bands, and measure their levels
  Search,     ///< find every sample's nearest prototype
  Training,   ///< train a classifier and score it
  None,       ///< of a workbench that has no race and no sweep
};

/// A tour race is timed to the first tour that is at most this much longer than the best that any rung finds.
inline constexpr double kTourTolerance = 0.05;

struct Spread {
  double median = 0;
  double low = 0;
  double high = 0;

  static Spread of(std::vector<double> values);  ///< all zero for none
};

/// A moment of a lap.
struct Mark {
  double ms = 0;
  double kernelMs = 0;  ///< of those: in a card's kernels, or in the CPU's stages
  double value = 0;     ///< the share of the whole job that is done; for tours, the best length
};

/// One timed repeat of the job.
struct Lap {
  std::vector<Mark> marks;        ///< thinned; the last is its end
  std::optional<double> quality;  ///< the tour's length, or the classifier's accuracy
  double moves = 0;               ///< proposed, for tours
  int compared = 0;               ///< winners held against the reference's, for a search
  double calls = 0;               ///< launches, copies and allocations, or CPU stages
  double residentMs = 0;          ///< its time without the copies that begin and end each step
};

/// The best tour at one moment.
struct Frame {
  double ms = 0;
  std::shared_ptr<const std::vector<int>> order;
};

/// One method on one device, and how it did.
struct Rung {
  std::string method;
  bool oneThread = false;  ///< it was kept to one core
  std::string summary;
  Device device;
  std::string unavailable;  ///< why it could not run; empty if it did

  double share = 1;  ///< of the job that a lap covers: under 1 if it was too slow for all
  double setUpMs = 0;
  double setUpCopyMs = 0;  ///< of that: putting the data on a card, which counts as a transfer
  std::vector<Lap> laps;
  std::vector<Frame> frames;  ///< of the first lap; none for a very large problem
  TimingTable kernels;        ///< of all laps

  // For the whole job: extrapolated, and to be labelled so, if `share` is under 1.
  Spread ms;        ///< from the input in main memory to the result there
  Spread kernelMs;  ///< the same without transfers, launches and waits
  bool arrived =
      true;  ///< false if most laps of a tour race ended short of the target; the times are then theirs
  std::optional<double> speedUp;  ///< over the slowest rung that arrived

  std::optional<Spread> quality;
  std::optional<Spread> movesPerSecond;

  /// From the reference: the largest error of a sample, or the share of winners that differ, or the share by
  /// which the median tour is longer than the race's best.
  std::optional<double> difference;

  bool ran() const { return unavailable.empty(); }
  std::string title() const { return oneThread ? method + ", one core" : method; }
  bool is(const Rung& other) const { return title() == other.title() && device.id() == other.device.id(); }
};

struct Race {
  Contest contest = Contest::Tours;
  std::string input;  ///< its name
  std::string job;    ///< such as "10 bands with 48,756 taps, on 12 s of 2 channels"
  Device cpu;
  std::optional<Device> card;
  std::string whyNoCard;

  std::vector<Rung>
      rungs;  ///< those done so far: the CPU's and then the card's, each from the foot of its ladder
  int entrants = 0;
  std::optional<double> targetLength;

  // For playing it back.
  std::shared_ptr<const tour::Problem> problem;
  std::vector<float> outline;  ///< the audio's peaks from start to end, from 0 to 1
  std::vector<int> classes;    ///< of some of the samples, from first to last

  bool complete() const { return std::ssize(rungs) == entrants; }
};

/// Works out each rung's times, speed-up and quality from its laps. A tour race's all depend on the best
/// tour.
void score(Race& race);

/// What a lap had done by then: nothing before its first tour, and between marks a share that grows evenly. A
/// part of the job goes on at its pace.
std::optional<double> valueAt(const Race& race, const Rung& rung, double ms);

}  // namespace ks::lab
