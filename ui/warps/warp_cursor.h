#pragma once

#include <optional>

#include "ui/warps/warp_scene.h"

namespace ks::ui {

/// Finds places in a run. A move that leaves the trace waits for another, and the old scene stays meanwhile.
class WarpCursor {
 public:
  enum class Stride { Instruction, Line, Access, Event };

  void setResult(std::shared_ptr<const warps::Result> result, const warps::Kernel& kernel);
  void setTrace(std::shared_ptr<const warps::Trace> trace);

  void goTo(const warps::Moment& moment);
  void goToLine(int line);
  void goToWarp(int block, int warp);  ///< at about the same place
  void setLane(int lane);

  void advance(Stride stride, int direction);
  bool canAdvance(Stride stride, int direction) const;

  const WarpScene& scene() const { return scene_; }
  const warps::Result* result() const { return coming_.result.get(); }  ///< the latest, if it ran
  bool waiting() const { return goal_.has_value(); }
  warps::Moment moment() const;

  /// The moment whose trace is needed, unless that has been asked for.
  std::optional<warps::Moment> takeRequest();

 private:
  /// A step in terms that outlive an edit: the `nth` of its kind on its line.
  struct Place {
    int line = 0;
    warps::Step::Kind kind = warps::Step::Kind::Compute;
    int nth = 0;
  };

  struct Goal {
    enum class Aim { Moment, Opening, Line, Place, Onward };

    Aim aim = Aim::Moment;
    warps::Moment moment;  ///< that the trace must hold
    Place place;           ///< for Line and Place; for Onward, the line that was left
    Stride stride = Stride::Instruction;
    int direction = 1;
    bool redirected = false;  ///< from a warp that never runs the line
  };

  void pursue(Goal goal);
  void arrive(const Goal& goal);
  void arriveAtLine(const Goal& goal);
  void open(const Goal& goal);
  Goal goalToStay() const;
  std::optional<int> findNext(Stride stride, int direction) const;
  std::optional<int> findFrom(int first, Stride stride, int direction, int lineLeft) const;
  bool hasMore(int direction) const;

  WarpScene scene_;
  WarpScene coming_;  ///< the latest result, without a trace
  std::optional<Goal> goal_;
  std::optional<Goal> parked_;  ///< while the source does not run
  std::optional<warps::Moment> asked_;
  std::vector<warps::Fault> faults_;  ///< of the last result that ran
};

}  // namespace ks::ui
