#include "gpu/lab/trace_lane.h"

namespace ks::lab {

static_assert(sizeof(Event) + sizeof(EventDetail) == 40);

std::string LaneId::name() const {
  constexpr std::array kNames{"Worker's steps", "Worker", "Decoder", "Stream ", "To card", "From card"};
  return kNames[static_cast<int>(role)] + (role == Role::Stream ? std::to_string(stream) : "");
}

std::int64_t Lane::firstFrom(Nanos time) const {
  std::int64_t low = 0;
  for (std::int64_t high = size(); low < high;) {
    const std::int64_t middle = (low + high) / 2;
    if (event(middle).start < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::int64_t Lane::eventAt(Nanos time, Nanos tolerance) const {
  const Event* best = nullptr;
  Nanos nearest = tolerance;
  visit({time - tolerance, time + tolerance + 1}, [&](const Event& one) {
    const auto distance = std::max<Nanos>({one.start - time, time - (one.end() - 1), 0});
    if (distance > nearest) return;
    nearest = distance;
    best = &one;
  });
  if (best == nullptr) return -1;
  std::int64_t index = firstFrom(best->start);
  while (&event(index) != best) ++index;
  return index;
}

Period Lane::gapAt(Nanos time, const Period& bounds) const {
  const std::int64_t next = firstFrom(time + 1);
  Period gap{foldedUntil_, next < size() ? event(next).start : bounds.to};
  if (next > 0) {
    const Nanos last = event(next - 1).start;
    visit({last, last + 1}, [&gap](const Event& one) { gap.from = std::max(gap.from, one.end()); });
  }
  gap = gap.within(bounds);
  return gap.from <= time && time < gap.to ? gap : Period{};
}

std::size_t Lane::memoryBytes() const {
  std::size_t bytes = blocks_.size() * kBlockSize * (sizeof(Event) + sizeof(EventDetail));
  for (const Summary& summary : summaries_) bytes += summary.memoryBytes();
  return bytes;
}

void Lane::put(std::size_t place, const Event& event, const EventDetail& detail) {
  Block& block = blocks_[place / kBlockSize];
  if (slot(place) == block.events.size()) {
    block.events.push_back(event);
    block.details.push_back(detail);
  } else {
    block.events[slot(place)] = event;
    block.details[slot(place)] = detail;
  }
  block.reach = std::max(block.reach, event.end());
}

void Lane::insert(const Event& event, const EventDetail& detail) {
  if (slot(end_) == 0) {
    Block& block = blocks_.emplace_back();
    block.events.reserve(kBlockSize);
    block.details.reserve(kBlockSize);
  }
  std::int64_t place = end_++;
  for (; place > first_; --place) {
    const Block& block = blockOf(place - 1);
    const Event& before = block.events[slot(place - 1)];
    if (before.start < event.start || (before.start == event.start && before.nanos >= event.nanos)) break;
    put(place, before, block.details[slot(place - 1)]);
  }
  put(place, event, detail);
}

void Lane::summarise(const Event& event) {
  const std::size_t kernel = event.kernel;
  if (kernel >= summaries_.size()) summaries_.resize(kernel + 1);
  summaries_[kernel].addCall(event.period());
  summaries_[kernel].addBusy({std::max(event.start, foldedUntil_), event.end()});
  foldedUntil_ = std::max(foldedUntil_, event.end());
}

void Lane::dropFirst(std::int64_t count) {
  first_ += count;
  const auto spent = static_cast<std::int64_t>(first_ / kBlockSize);
  const auto places = static_cast<std::int64_t>(spent * kBlockSize);
  blocks_.erase(blocks_.begin(), blocks_.begin() + spent);
  first_ -= places;
  end_ -= places;
}

}  // namespace ks::lab
