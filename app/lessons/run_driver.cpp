#include "app/lessons/run_driver.h"

#include <QScopedValueRollback>

namespace ks::app {

RunDriver::RunDriver(Stage& stage) : stage_(stage), runner_(stage.session().runner) {
  connect(&runner_, &Runner::started, this, [this] {
    if (!steering_) return;
    id_ = runner_.id();
    log_ = {};
    log_.recorded = take_ != nullptr;
  });
  connect(&runner_, &Runner::updated, this, [this](const Update& update) {
    if (runner_.id() != id_) return;
    touched_ = touched_ || (state_ != State::Going && !steering_ && !update.curve.empty());
    log_.follow(update);
  });
  connect(&runner_, &Runner::finished, this, &RunDriver::finished);
  const auto arrive = [this] {
    if (runner_.id() == id_) end(State::Arrived);
  };
  connect(&runner_, &Runner::arrived, this, arrive);
  connect(&stage.replay(), &Replay::arrived, this, arrive);
}

bool RunDriver::holdsPaused() const {
  return runner_.id() == id_ && runner_.state() == Runner::State::Paused && !touched_;
}

void RunDriver::go(const Order& order, bool hurried) {
  const bool goesOn = order.from && holdsPaused() && take_ == order.take;
  state_ = State::Idle;
  slot_ = slotOf(order.request).value();
  take_ = order.take;
  until_ = order.until;
  touched_ = false;
  {
    const QScopedValueRollback steering(steering_, true);
    if (take_) {
      Replay& replay = stage_.replay();
      if (!goesOn) replay.open(take_, order.source);
      if (!goesOn && order.from) replay.seek(order.from);
      if (!hurried) replay.play(until_);
    } else {
      if (!goesOn) runner_.start(order.request, true);
      if (until_) runner_.command(*until_);
      runner_.command(order.pace);
    }
  }
  state_ = State::Going;
  if (hurried) return hurry();
  runner_.setPaused(false);
}

void RunDriver::hurry() {
  if (state_ != State::Going) return;
  const QScopedValueRollback steering(steering_, true);
  if (take_) {
    stage_.replay().seek(until_);
    end(State::Arrived);
  } else {
    runner_.command(Pace{});
    runner_.setPaused(false);
  }
}

void RunDriver::leave() {
  if (std::exchange(state_, State::Idle) == State::Going && runner_.id() == id_) runner_.stop();
}

void RunDriver::finished(const Outcome& outcome) {
  if (outcome.id != id_) return;
  log_.outcome = outcome;
  if (steering_) return;
  // A take ends as its run did, which may have been replaced while it was paused.
  const bool played =
      take_ && stage_.replay().take() == take_ && stage_.replay().seconds() >= take_->seconds();
  if (outcome.kind == Outcome::Kind::Done || played) return end(State::Arrived);
  end(outcome.kind == Outcome::Kind::Failed ? State::Failed : State::Interrupted);
}

void RunDriver::end(State state) {
  if (state_ != State::Going) return;
  state_ = state;
  Q_EMIT ended();
}

}  // namespace ks::app
