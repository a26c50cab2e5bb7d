#pragma once

#include <compare>
#include <string>
#include <vector>

#include "gpu/lab/trace_summary.h"
#include "gpu/runtime/timing.h"

namespace ks::lab {

/// The part of an event that drawing and statistics read. The rest lies apart, so that they read less.
struct Event {
  Nanos start;
  std::uint64_t nanos : kDurationBits;
  std::uint64_t kernel : 16;  ///< its place in Trace::kernels

  Nanos duration() const { return static_cast<Nanos>(nanos); }
  Nanos end() const { return start + duration(); }
  Period period() const { return {start, end()}; }
};

struct EventDetail {
  double bytes;
  double operations;
  std::uint32_t blocks;
  std::uint32_t threads : 12;
  std::uint32_t sharedBytes : 20;

  Shape shape() const { return {blocks, static_cast<int>(threads), sharedBytes}; }
};

/// Lanes are listed in this order.
struct LaneId {
  enum class Role { Steps, Worker, Decoder, Stream, ToCard, FromCard };

  Role role = Role::Worker;
  int stream = 0;

  bool onCpu() const { return role < Role::Stream; }
  bool copies() const { return role > Role::Stream; }
  std::string name() const;  ///< "Worker", "Stream 1", "To card"
  auto operator<=>(const LaneId&) const = default;
};

/// The events of one thread, stream or direction of copying, by their starts. An event comes before those
/// that it contains.
class Lane {
 public:
  explicit Lane(const LaneId& id) : id_(id) {}

  const LaneId& id() const { return id_; }
  std::int64_t size() const { return end_ - first_; }
  const Event& event(std::int64_t index) const {
    return blockOf(first_ + index).events[slot(first_ + index)];
  }
  const EventDetail& detail(std::int64_t index) const {
    return blockOf(first_ + index).details[slot(first_ + index)];
  }

  /// The index of the first event that starts at `time` or later; size() if none does.
  std::int64_t firstFrom(Nanos time) const;

  /// Calls `visitor(event)`, in order, for those that start before the period's end and end after its start.
  template <class Visit>
  void visit(const Period period, Visit&& visitor) const {
    std::int64_t skipped = first_;
    for (const Block& block : blocks_) {
      if (block.reach > period.from) {
        for (const Event& one : std::span(block.events).subspan(skipped)) {
          if (one.start >= period.to) return;
          if (one.end() > period.from) visitor(one);
        }
      }
      skipped = 0;
    }
  }

  /// The index of the innermost event at `time`, or else of the nearest within `tolerance`, or else -1.
  std::int64_t eventAt(Nanos time, Nanos tolerance) const;

  /// The part of `bounds` about `time` in which the lane has no event. Empty if it has one at `time`.
  Period gapAt(Nanos time, const Period& bounds) const;

  /// The folded events, by kernel. Time in which events nest or overlap is busy for the first of them.
  const std::vector<Summary>& summaries() const { return summaries_; }
  Nanos foldedUntil() const { return foldedUntil_; }  ///< the latest end of a folded event

  std::size_t memoryBytes() const;

  void insert(const Event& event, const EventDetail& detail);
  void summarise(const Event& event);
  void dropFirst(std::int64_t count);

 private:
  static constexpr std::size_t kBlockSize = 1024;

  struct Block {
    std::vector<Event> events;
    std::vector<EventDetail> details;
    Nanos reach = 0;  ///< none of its events ends later
  };

  static std::size_t slot(std::size_t place) { return place % kBlockSize; }
  const Block& blockOf(std::size_t place) const { return blocks_[place / kBlockSize]; }
  void put(std::size_t place, const Event& event, const EventDetail& detail);

  LaneId id_;
  std::vector<Block> blocks_;
  std::int64_t first_ = 0;  ///< places count from the start of the first block
  std::int64_t end_ = 0;
  std::vector<Summary> summaries_;
  Nanos foldedUntil_ = 0;
};

}  // namespace ks::lab
