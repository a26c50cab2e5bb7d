#include "gpu/wire/outbox.h"

#include <numeric>

namespace ks::wire {
namespace {

// 20 Mbit/s for 50 ms. More would only queue on such a link, in front of the answer to Stop.
constexpr std::int64_t kMostBytesOnTheWay = 128 << 10;
constexpr std::size_t kMostOnTheWay = 32;
constexpr std::chrono::milliseconds kInterval{15};

/// Only a link that is too slow for a run's timings lets so many gather. Their sums stay exact.
void foldBacklog(Update& update) {
  constexpr std::ptrdiff_t kBacklog = 50'000;
  constexpr std::ptrdiff_t kKept = 2000;
  if (std::ssize(update.steps) > kBacklog)
    update.steps.erase(update.steps.begin(), update.steps.end() - kKept);
  if (std::ssize(update.timings) <= kBacklog) return;
  TimingTable sums;
  sums.add(std::span(update.timings).first(update.timings.size() - kKept));
  update.folded = sums.rows();
  update.timings.erase(update.timings.begin(), update.timings.end() - kKept);
}

}  // namespace

std::shared_ptr<Mailbox> Outbox::open(RunKey run) {
  auto mailbox = std::make_shared<Mailbox>([this] { end_.inOrder([this] { sendWhatIsDue(); }); });
  end_.inOrder([this, run, mailbox] {
    std::erase_if(mailboxes_, [run](const auto& entry) { return entry.first.worker == run.worker; });
    mailboxes_[run] = mailbox;
  });
  return mailbox;
}

void Outbox::acknowledge() {
  end_.inOrder([this] {
    if (!onTheWay_.empty()) onTheWay_.pop_front();
    sendWhatIsDue();
  });
}

void Outbox::arrive(RunKey run) {
  end_.inOrder([this, run] {
    sendNews(run);
    end_.send(message::Arrived{run});
  });
}

void Outbox::finish(RunKey run, const Outcome& outcome) {
  end_.inOrder([this, run, outcome] {
    sendNews(run);
    mailboxes_.erase(run);
    end_.send(message::Ended{run, outcome});
  });
}

void Outbox::sendWhatIsDue() {
  if (scheduled_ || onTheWay_.size() >= kMostOnTheWay ||
      std::reduce(onTheWay_.begin(), onTheWay_.end()) >= kMostBytesOnTheWay)
    return;
  if (TaskQueue::Clock::now() >= due_) {
    for (const auto& [run, mailbox] : mailboxes_) sendNews(run);
    return;
  }
  scheduled_ = true;
  const auto again = [this] {
    scheduled_ = false;
    sendWhatIsDue();
  };
  end_.inOrder(again, due_);
}

void Outbox::sendNews(RunKey run) {
  const auto mailbox = mailboxes_.find(run);
  std::optional<Update> update = mailbox == mailboxes_.end() ? std::nullopt : mailbox->second->take();
  if (!update) return;
  foldBacklog(*update);
  const std::int64_t before = end_.channel().sentBytes();
  end_.send(message::News{run, std::move(*update)});
  onTheWay_.push_back(end_.channel().sentBytes() - before);
  due_ = TaskQueue::Clock::now() + kInterval;
}

}  // namespace ks::wire
