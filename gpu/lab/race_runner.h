#pragma once

#include "gpu/lab/workload.h"

namespace ks::lab {

/// Which methods run, where, and for how long.
struct RaceOptions {
  Device cpu;
  std::optional<Device> card;
  std::string whyNoCard;
  std::vector<std::string> methods;  ///< empty for all
  int repeats = 5;
  double patienceSeconds = 0.4;

  // The subject's kernels are either raced by `raceApart`, each in a subject of its own, or are all that
  // races.
  std::function<Rung(const Subject&)> raceApart;  ///< throws Error with the reason why it did not run
  bool kernelsOnly = false;
};

/// Runs the rungs on a workload one after the other, some milliseconds at a time. A rung's clock runs only
/// during its steps.
class RaceRunner {
 public:
  /// The rungs' timings are recorded in `context` too, on its clock. Throws Error if no rung is left to run.
  RaceRunner(Context& context, Contest contest, const Subject& subject, RaceOptions options);

  /// Returns false after the last step.
  bool step();
  const Race& race() const { return race_; }
  bool settingUp() const { return !trial_; }  ///< whether the next step is a rung's first
  double progress() const;
  std::string stage() const;  ///< such as "vector on the CPU"

 private:
  template <class Body>
  void onTheClock(const Body& body);
  void stepRung();
  const warps::Kernel* ownKernel() const;  ///< null while a built-in method has its turn
  void beginRung();
  void raceApart();
  void beginLap();
  void stride();
  void keepFrame(bool last);
  void putMedianLapFirst();
  void endRung();

  Context& context_;
  Subject subject_;
  RaceOptions options_;
  std::unique_ptr<Workload> workload_;
  std::vector<MethodVariant> variants_;
  Race race_;

  std::optional<Context> rungContext_;
  std::unique_ptr<Trial> trial_;
  Rung rung_;
  int lapNumber_ = 0;  ///< 0 is the warm-up
  Lap lap_;
  double kernelMs_ = 0;
  double done_ = 0;
  std::vector<std::vector<Frame>> lapFrames_;
  double framedLength_ = 0;
};

}  // namespace ks::lab
