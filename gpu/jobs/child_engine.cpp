#include "gpu/jobs/child_engine.h"

#include <fmt/format.h>

#include <condition_variable>

#include "gpu/wire/link.h"
#include "gpu/wire/process.h"

namespace ks {
namespace {

/// For the stages that run none of the user's code.
constexpr double kOtherStageSeconds = 120;

/// Where the link's thread leaves word for the waiting one.
class Doorbell {
 public:
  void ring(std::optional<Outcome> outcome = {}) {
    const std::scoped_lock lock(mutex_);
    rung_ = true;
    if (outcome) outcome_ = std::move(outcome);
    changed_.notify_one();
  }

  /// Returns whether it has rung in time.
  bool await(double seconds, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, std::chrono::duration<double>(seconds), [this] { return rung_; });
    throwIfStopped(stop);
    return std::exchange(rung_, false);
  }

  std::optional<Outcome> outcome() {
    const std::scoped_lock lock(mutex_);
    return outcome_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool rung_ = false;
  std::optional<Outcome> outcome_;
};

}  // namespace

ChildEngine::ChildEngine(std::stop_token stop)
    : stop_(std::move(stop)),
      link_(
          std::make_unique<wire::Link>(wire::spawn({{wire::enginePath().string()}}), wire::Link::Options())) {
  link_->awaitDevices(stop_);
}

ChildEngine::~ChildEngine() = default;

Shared ChildEngine::run(const Request& request, const Deadline& deadline,
                        const std::function<void(Update)>& onNews) {
  Doorbell bell;
  const auto mailbox = std::make_shared<Mailbox>([&bell] { bell.ring(); });
  const std::unique_ptr<Transport> transport = link_->transport(
      {[](RunId) {}, [&bell](const Outcome& outcome) { bell.ring(outcome); }, [](const DeviceList&) {}});
  transport->start({1, request, mailbox, stop_});

  Shared result;
  std::optional<Outcome> outcome;
  for (double seconds = kOtherStageSeconds; !outcome;) {
    if (!bell.await(seconds, stop_)) throw Error(fmt::format("it did not end within {:g} s", seconds));
    outcome = bell.outcome();
    std::optional<Update> update = mailbox->take();
    if (!update) continue;
    if (update->progress)
      seconds = update->progress->stage == deadline.stage ? deadline.seconds : kOtherStageSeconds;
    if (update->result) result = std::exchange(update->result, {});
    onNews(std::move(*update));
  }
  if (outcome->kind == Outcome::Kind::Cancelled) throw Cancelled();
  if (outcome->kind == Outcome::Kind::Failed) throw Error(outcome->message);
  return result;
}

}  // namespace ks
