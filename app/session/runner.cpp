#include "app/session/runner.h"

#include "app/session/worker.h"

namespace ks::app {

Runner::Runner(Ledger& ledger) : worker_(new Worker(ledger)) {
  constexpr int kFrameMs = 28;
  frame_.setSingleShot(true);
  frame_.setTimerType(Qt::PreciseTimer);
  frame_.setInterval(kFrameMs);
  connect(&frame_, &QTimer::timeout, this, &Runner::deliver);

  worker_->moveToThread(&thread_);
  connect(&thread_, &QThread::finished, worker_, &QObject::deleteLater);
  connect(worker_, &Worker::probed, this, &Runner::probed);
  connect(worker_, &Worker::mailed, this, [this](RunId id) {
    if (id == id_ && !frame_.isActive()) deliver();
  });
  connect(worker_, &Worker::ended, this, [this](const Outcome& outcome) {
    if (outcome.id != id_ || !active()) return;
    deliver();
    if (outcome.id == id_) finish(outcome);  // unless a slot has started another run meanwhile
  });
  connect(worker_, &Worker::arrived, this, [this](RunId id) {
    if (id == id_) deliver();
    if (id == id_ && state_ == State::Running) setState(State::Paused);
    if (id == id_ && state_ == State::Paused) Q_EMIT arrived(until_);
  });
  thread_.setObjectName("worker");
  thread_.start();
}

Runner::~Runner() {
  stop_.request_stop();
  thread_.quit();
  thread_.wait();
}

template <class Call>
void Runner::send(const Call& call) {
  QMetaObject::invokeMethod(
      worker_, [worker = worker_, id = id_, call] { call(*worker, id); }, Qt::QueuedConnection);
}

void Runner::abandon() {
  while (active()) {
    stop_.request_stop();
    send([](Worker& worker, RunId id) { worker.cancel(id); });
    finish({.id = id_, .kind = Outcome::Kind::Cancelled});
  }
}

RunId Runner::startReplay(const Request& request, bool paused) {
  abandon();
  const RunId id = ++id_;
  replaying_ = true;
  setState(paused ? State::Paused : State::Running);
  Q_EMIT started(request);
  return id;
}

void Runner::replay(const Update& update) {
  if (replaying_ && active()) Q_EMIT updated(update);
}

void Runner::endReplay(Outcome outcome) {
  outcome.id = id_;
  if (replaying_ && active()) finish(outcome);
}

RunId Runner::start(const Request& request, bool paused) {
  abandon();
  const RunId id = ++id_;
  replaying_ = false;
  stop_ = {};
  mailbox_ = std::make_shared<Mailbox>([worker = worker_, id] { Q_EMIT worker->mailed(id); });
  send([order = Worker::Order{id, request, mailbox_, stop_.get_token(), paused}](Worker& worker, RunId) {
    worker.start(order);
  });
  setState(paused ? State::Paused : State::Running);
  Q_EMIT started(request);
  return id;
}

void Runner::setPaused(bool paused) {
  if (state_ != (paused ? State::Running : State::Paused)) return;
  send([paused](Worker& worker, RunId id) { worker.setPaused(id, paused); });
  setState(paused ? State::Paused : State::Running);
}

void Runner::step() {
  if (state_ != State::Running && state_ != State::Paused) return;
  send([](Worker& worker, RunId id) { worker.stepOnce(id); });
  setState(State::Paused);
  if (replaying_) Q_EMIT stepWanted();
}

void Runner::command(const Command& command) {
  if (const auto* place = std::any_cast<Until>(&command)) until_ = *place;
  if (active()) send([command](Worker& worker, RunId id) { worker.command(id, command); });
}

void Runner::stop() {
  if (!active()) return;
  if (replaying_) return endReplay({.kind = Outcome::Kind::Cancelled});
  stop_.request_stop();  // reaches a job in the middle of a step; the queued call reaches a paused one
  send([](Worker& worker, RunId id) { worker.cancel(id); });
  setState(State::Stopping);
}

void Runner::probe() {
  send([](Worker& worker, RunId) { worker.probe(); });
}

void Runner::setState(State state) {
  if (std::exchange(state_, state) != state) Q_EMIT stateChanged();
}

void Runner::deliver() {
  const std::optional<Update> update = mailbox_ ? mailbox_->take() : std::nullopt;
  if (!update) return;
  frame_.start();
  Q_EMIT updated(*update);
}

void Runner::finish(const Outcome& outcome) {
  mailbox_.reset();
  frame_.stop();
  setState(State::Idle);
  Q_EMIT finished(outcome);
}

}  // namespace ks::app
