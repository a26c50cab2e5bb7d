#include "app/session/runner.h"

#include "gpu/jobs/worker.h"

namespace ks::app {
namespace {

// The least time between two updates. A run on the CPU may share its cores with the painting.
constexpr int kFrameMs = 28;
constexpr int kFrameBesideCardMs = 16;

}  // namespace

template <class Call>
void Runner::later(const Call& call) {
  QMetaObject::invokeMethod(this, call, Qt::QueuedConnection);
}

template <class Call>
void Runner::send(const Call& call) {
  if (transport_ != nullptr) call(*transport_, id_);
}

Runner::Runner(Ledger& ledger) : thread_(std::make_unique<Worker>(ledger, listener())) {
  frame_.setSingleShot(true);
  frame_.setTimerType(Qt::PreciseTimer);
  frame_.setInterval(kFrameMs);
  connect(&frame_, &QTimer::timeout, this, &Runner::deliver);
}

Runner::Runner(Engines& engines) : Runner(engines.ledger()) {
  engines_ = &engines;
}

Runner::~Runner() {
  stop_.request_stop();
}

Transport::Listener Runner::listener() {
  const auto arrive = [this](RunId id) {
    if (id == id_) deliver();
    if (id == id_ && state_ == State::Running) setState(State::Paused);
    if (id == id_ && state_ == State::Paused) Q_EMIT arrived(until_);
  };
  const auto tell = [this](const DeviceList& devices) {
    const bool onServer = engines_ != nullptr && engines_->server();
    if (devices.cpu.remote == onServer) Q_EMIT probed(devices);
  };
  return {[this, arrive](RunId id) { later([=] { arrive(id); }); },
          [this](const Outcome& outcome) { later([this, outcome] { end(outcome); }); },
          [this, tell](const DeviceList& devices) { later([=] { tell(devices); }); }};
}

Transport& Runner::transportThrough(const std::shared_ptr<wire::Link>& link) {
  if (!link) return *thread_;
  if (link != link_) {
    if (transport_ == overLink_.get()) transport_ = nullptr;  // that link is closed, which ends its run
    overLink_ = link->transport(listener());
    link_ = link;
  }
  return *overLink_;
}

void Runner::end(Outcome outcome) {
  const bool current = outcome.id == id_ && active();
  if (current) deliver();
  if (engines_ != nullptr && (current || outcome.lost == Outcome::Loss::Card))
    engines_->learn(outcome, transport_ == thread_.get() ? nullptr : link_.get());
  if (outcome.id == id_ && active()) finish(outcome);  // unless a slot has started another run meanwhile
}

void Runner::abandon() {
  while (active()) {
    stop_.request_stop();
    send([](Transport& transport, RunId id) { transport.cancel(id); });
    finish({.id = id_, .kind = Outcome::Kind::Cancelled});
  }
}

RunId Runner::startReplay(const Request& request, bool paused) {
  abandon();
  const RunId id = ++id_;
  replaying_ = true;
  transport_ = nullptr;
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
  mailbox_ = std::make_shared<Mailbox>([this, id] {
    later([this, id] {
      if (id == id_ && !frame_.isActive()) deliver();
    });
  });
  transport_ = &transportThrough(engines_ != nullptr ? engines_->linkFor(request) : nullptr);
  transport_->start({id, request, mailbox_, stop_.get_token(), paused});
  setState(paused ? State::Paused : State::Running);
  Q_EMIT started(request);
  return id;
}

void Runner::setPaused(bool paused) {
  if (state_ != (paused ? State::Running : State::Paused)) return;
  send([paused](Transport& transport, RunId id) { transport.setPaused(id, paused); });
  setState(paused ? State::Paused : State::Running);
}

void Runner::step() {
  if (state_ != State::Running && state_ != State::Paused) return;
  send([](Transport& transport, RunId id) { transport.stepOnce(id); });
  setState(State::Paused);
  if (replaying_) Q_EMIT stepWanted();
}

void Runner::command(const Command& command) {
  if (const auto* place = std::any_cast<Until>(&command)) until_ = *place;
  if (active()) send([command](Transport& transport, RunId id) { transport.command(id, command); });
}

void Runner::stop() {
  if (!active()) return;
  if (replaying_) return endReplay({.kind = Outcome::Kind::Cancelled});
  stop_.request_stop();  // reaches a job in the middle of a step; the queued call reaches a paused one
  send([](Transport& transport, RunId id) { transport.cancel(id); });
  setState(State::Stopping);
}

void Runner::probe() {
  transportThrough(engines_ != nullptr ? engines_->linkForProbe() : nullptr).probe();
}

void Runner::setState(State state) {
  if (std::exchange(state_, state) != state) Q_EMIT stateChanged();
}

void Runner::deliver() {
  const std::optional<Update> update = mailbox_ ? mailbox_->take() : std::nullopt;
  if (!update) return;
  if (update->location)
    frame_.setInterval(update->location->device.backend == Backend::Cuda ? kFrameBesideCardMs : kFrameMs);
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
