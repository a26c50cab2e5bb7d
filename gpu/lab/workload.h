#pragma once

#include "gpu/lab/subject.h"
#include "gpu/runtime/context.h"
#include "gpu/runtime/method.h"

namespace ks::lab {

/// A method, and the way in which a race runs it.
struct MethodVariant {
  MethodInfo info;
  std::size_t row = 0;  ///< in its workbench's Registry
  bool oneThread = false;
};

/// One rung, set up to do a workload's job again and again.
class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  virtual ~Trial() = default;

  /// Goes back to the start, off the clock. Lap 0 is the warm-up.
  virtual void start(int lap) = 0;

  /// Does some milliseconds of the job, and returns the share that is done.
  virtual double step() = 0;

  // The rest is asked off the clock.

  /// For tours: the best so far.
  virtual std::optional<double> length() const { return std::nullopt; }
  virtual std::vector<int> order() const { return {}; }

  /// Adds what only the trial knows to a lap that has ended.
  virtual void annotate(Lap& /*lap*/) {}

  /// See Rung::difference. Asked once, after the last lap.
  virtual std::optional<double> difference() { return std::nullopt; }
};

/// One job that all the rungs of a workbench can do.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// Fills in the contest, the input, the job, and what playing it back needs.
  virtual void describe(Race& race) const = 0;
  virtual std::vector<MethodVariant> variants() const = 0;

  /// The workload must outlive the trial. Throws Error if that rung cannot do this job.
  virtual std::unique_ptr<Trial> makeTrial(Context& context, const MethodVariant& variant) = 0;

  /// The same for a user's kernel, on a card. The kernel must outlive the trial too.
  virtual std::unique_ptr<Trial> makeOwnTrial(Context& /*context*/, const warps::Kernel& /*kernel*/) {
    throw Error("this race takes no kernel of your own");
  }

  /// A user's kernel whose Trial::difference is greater is wrong.
  virtual double tolerance() const { return 0; }
};

/// A registry's methods in the reverse of its order: from the CPU's simplest to the card's best.
std::vector<MethodVariant> simplestFirst(std::span<const MethodInfo> methods);

/// "60,000 samples", "1 sample".
std::string counted(double count, std::string_view noun, std::string_view plural = {});

// `context` holds what the rungs share, and must outlive the workload.
std::unique_ptr<Workload> makeTourWorkload(const Subject& subject);
std::unique_ptr<Workload> makeFilterWorkload(Context& context, const Subject& subject);
std::unique_ptr<Workload> makeSearchWorkload(Context& context, const Subject& subject);
std::unique_ptr<Workload> makeTrainingWorkload(const Subject& subject);

std::unique_ptr<Workload> makeWorkload(Context& context, Contest contest, const Subject& subject);

}  // namespace ks::lab
