#pragma once

#include "app/lessons/facts.h"
#include "app/lessons/stage.h"
#include "app/session/run_rules.h"
#include "gpu/jobs/request.h"

namespace ks::app {

/// Takes one run to one place, live or from a take, in the session that the window shows.
class RunDriver : public QObject {
  Q_OBJECT

 public:
  enum class State { Idle, Going, Arrived, Interrupted, Failed };

  struct Order {
    Request request;
    std::optional<Until> until;
    std::optional<Until> from;  ///< where the same run was last paused, if it is to go on from there
    Pace pace;
    RunRecordPointer take;  ///< null for a live run
    QString source;
  };

  explicit RunDriver(Stage& stage);

  void go(const Order& order, bool hurried);

  /// A take jumps to its goal, and a live run goes as fast as it can.
  void hurry();

  /// Stops waiting. A run that is under way is stopped too.
  void leave();

  State state() const { return state_; }
  const LessonLog& log() const { return log_; }
  Slot slot() const { return slot_; }

 Q_SIGNALS:
  void ended();

 private:
  bool holdsPaused() const;
  void finished(const Outcome& outcome);
  void end(State state);

  Stage& stage_;
  Runner& runner_;
  State state_ = State::Idle;
  LessonLog log_;
  Slot slot_ = Slot::Run;
  RunId id_ = 0;
  RunRecordPointer take_;
  std::optional<Until> until_;
  bool steering_ = false;  ///< what the runner now reports is our own doing
  bool touched_ = false;   ///< somebody else has moved the run since it arrived
};

}  // namespace ks::app
