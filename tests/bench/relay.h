#pragma once

#include <array>
#include <thread>

#include "gpu/jobs/task_queue.h"
#include "gpu/wire/process.h"

namespace ks::bench {

/// Stands between two pipes as a network does: each way, bytes leave at a fixed rate and arrive after a
/// delay. Its queue has no limit, which is the worst case for an answer that has to wait behind pictures.
class Relay {
 public:
  struct Line {
    double bitsPerSecond = 0;
    double oneWaySeconds = 0;
  };

  Relay(std::unique_ptr<wire::Pipe> near, std::unique_ptr<wire::Pipe> far, Line line)
      : near_(std::move(near)),
        far_(std::move(far)),
        line_(line),
        there_([this] { carry(*near_, *far_); }),
        back_([this] { carry(*far_, *near_); }) {}
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  ~Relay() {
    near_->interrupt();
    far_->interrupt();
  }

 private:
  using Clock = TaskQueue::Clock;

  static Clock::duration span(double seconds) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  }

  void carry(wire::Pipe& from, wire::Pipe& to) const {
    TaskQueue arrivals;
    std::array<std::byte, 4096> block{};
    Clock::time_point freeAt;
    while (const std::optional<std::size_t> count = from.read(block, std::chrono::seconds(1))) {
      freeAt = std::max(freeAt, Clock::now()) + span(8.0 * static_cast<double>(*count) / line_.bitsPerSecond);
      arrivals.post([&to, bytes = std::vector(block.begin(), block.begin() + *count)] { to.write(bytes); },
                    freeAt + span(line_.oneWaySeconds));
    }
  }

  std::unique_ptr<wire::Pipe> near_;
  std::unique_ptr<wire::Pipe> far_;
  Line line_;
  std::jthread there_;
  std::jthread back_;
};

}  // namespace ks::bench
