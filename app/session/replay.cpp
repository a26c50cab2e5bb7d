#include "app/session/replay.h"

namespace ks::app {

Replay::Replay(Runner& runner, RunRecorder& recorder) : runner_(runner), recorder_(recorder) {
  constexpr int kFrameMs = 28;
  frame_.setInterval(kFrameMs);
  connect(&frame_, &QTimer::timeout, this, &Replay::tick);
  connect(&runner, &Runner::stateChanged, this, [this] {
    if (playing() && !frame_.isActive()) sinceFrame_.start();
    playing() ? frame_.start() : frame_.stop();
    if (take_ && !starting_) Q_EMIT changed();
  });
  connect(&runner, &Runner::started, this, [this] {
    if (starting_ || !take_) return;
    take_.reset();
    source_.clear();
    Q_EMIT changed();
  });
  connect(&runner, &Runner::stepWanted, this, [this] {
    std::size_t next = shown_;
    while (next + 1 < take_->moments.size() && !take_->moments[next].update.result) ++next;
    if (next < take_->moments.size()) seek(take_->moments[next].seconds);
  });
}

bool Replay::playing() const {
  return take_ && runner_.replaying() && runner_.state() == Runner::State::Running;
}

void Replay::open(RunRecordPointer take, const QString& source) {
  take_ = std::move(take);
  source_ = source;
  goal_ = take_->moments.size();
  restart();
  moveTo(std::min<std::size_t>(1, goal_), 0);
}

void Replay::close() {
  if (!take_) return;
  runner_.stop();
  take_.reset();
  source_.clear();
  Q_EMIT changed();
}

void Replay::restart() {
  shown_ = 0;
  seconds_ = 0;
  starting_ = true;
  recorder_.expect(take_, source_);
  runner_.startReplay(take_->request, true);
  starting_ = false;
}

std::size_t Replay::momentsUpTo(double seconds) const {
  return std::ranges::upper_bound(take_->moments, seconds, {}, &TimedUpdate::seconds) -
         take_->moments.begin();
}

/// Where the run was told to pause, or else the first picture after it had got there.
std::size_t Replay::momentsUpTo(const std::optional<Until>& until) const {
  const std::vector<TimedUpdate>& moments = take_->moments;
  if (!until) return moments.size();
  if (const auto marked = std::ranges::find(moments, until, &TimedUpdate::reached); marked != moments.end())
    return marked - moments.begin() + 1;
  std::int64_t step = 0;
  bool met = false;
  for (std::size_t index = 0; index < moments.size(); ++index) {
    const Update& update = moments[index].update;
    met = met || workbenchOf(take_->request)->runs.reaches(*until, update.curve, step);
    step += std::ssize(update.curve);
    if (met && update.result) return index + 1;
  }
  return moments.size();
}

void Replay::moveTo(std::size_t moments, double seconds) {
  const RunRecordPointer take = take_;
  if (moments < shown_ || (!runner_.active() && shown_ < take->moments.size())) restart();
  seconds_ = seconds;
  recorder_.notePosition(seconds);
  const RunId id = runner_.id();  // a client may start another run while it is being told of this one
  while (shown_ < moments && runner_.id() == id) runner_.replay(take->moments[shown_++].update);
  if (runner_.id() != id) return;
  if (shown_ >= goal_) goal_ = take->moments.size();
  if (shown_ == take->moments.size())
    take->outcome ? runner_.endReplay(*take->outcome) : runner_.setPaused(true);
  Q_EMIT changed();
}

void Replay::play(const std::optional<Until>& until) {
  if (!take_) return;
  goal_ = momentsUpTo(until);
  if (!runner_.active() || shown_ > goal_ || shown_ == take_->moments.size()) restart();
  runner_.setPaused(false);
}

void Replay::pause() {
  if (take_) runner_.setPaused(true);
}

void Replay::seek(double seconds) {
  if (!take_) return;
  seconds = std::clamp(seconds, 0.0, take_->seconds());
  moveTo(momentsUpTo(seconds), seconds);
}

void Replay::seek(const std::optional<Until>& until) {
  if (!take_) return;
  pause();
  const std::size_t moments = momentsUpTo(until);
  moveTo(moments, moments == 0 ? 0 : take_->moments[moments - 1].seconds);
}

void Replay::tick() {
  if (!playing()) return;
  const double end = goal_ == 0 ? 0 : take_->moments[goal_ - 1].seconds;
  const double now = seconds_ + speed_ * static_cast<double>(sinceFrame_.restart()) / 1e3;
  if (now < end) return moveTo(std::max(shown_, momentsUpTo(now)), now);
  pause();
  moveTo(goal_, end);
  Q_EMIT arrived();
}

}  // namespace ks::app
