#pragma once

#include "gpu/lab/course.h"

namespace ks::lab {

/// Who runs, where, and for how long.
struct Rules {
  Device cpu;
  std::optional<Device> card;
  std::string whyNoCard;
  std::vector<std::string> methods;  ///< empty for all
  int repeats = 5;
  double patienceSeconds = 0.4;
};

/// Takes the rungs over a course one after the other, some milliseconds at a time. A rung's clock runs only
/// during its steps.
class Referee {
 public:
  /// The rungs' timings are recorded in `context` too, on its clock. Throws Error if no rung is left to run.
  Referee(Context& context, Contest contest, const Subject& subject, Rules rules);

  /// Returns false after the last step.
  bool step();
  const Race& race() const { return race_; }
  double progress() const;
  std::string stage() const;  ///< such as "vector on the CPU"

 private:
  template <class Body>
  void onTheClock(const Body& body);
  void stepRung();
  void beginRung();
  void beginLap();
  void stride();
  void keepFrame(bool last);
  void endRung();

  Context& context_;
  Rules rules_;
  std::unique_ptr<Course> course_;
  std::vector<Entrant> entrants_;
  Race race_;

  std::optional<Context> rungContext_;
  std::unique_ptr<Racer> racer_;
  Rung rung_;
  int lapNumber_ = 0;  ///< 0 is the warm-up
  Lap lap_;
  double kernelMs_ = 0;
  double done_ = 0;
  double framedLength_ = 0;
};

}  // namespace ks::lab
