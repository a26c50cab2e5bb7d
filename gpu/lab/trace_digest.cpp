#include "gpu/lab/trace_digest.h"

namespace ks::lab {

void Cover::append(const Cover& later) {
  if (later.busy == 0) return;
  if (busy == 0) extent = {later.extent.from, later.extent.from};
  addGap({extent.to, later.extent.from});
  gaps += later.gaps;
  if (later.longestGap.length() > longestGap.length()) longestGap = later.longestGap;
  busy += later.busy;
  extent.to = later.extent.to;
}

void CardPeriods::beginLane(const LaneId& lane) {
  endLane();
  if (lane.onCpu()) return;
  current_ = lane.copies() ? &copies_ : &streams_;
  laneStart_ = std::ssize(*current_);
}

void CardPeriods::endLane() {
  if (current_ != nullptr)
    std::ranges::inplace_merge(*current_, current_->begin() + laneStart_, {}, &Period::from);
  current_ = nullptr;
}

Digest::Digest(const Trace& trace, const Period& period, bool withEarlier) : kernels(trace.kernels().size()) {
  CardPeriods card;
  for (const Lane& lane : trace.lanes()) {
    const Period unfolded{std::max(period.from, lane.foldedUntil()), period.to};
    Cover cover;
    card.beginLane(lane.id());
    lane.visit(period, [&](const Event& event) {
      cover.add(event.period().within(unfolded));
      card.add(event.period());
      if (event.start < period.from && !withEarlier) return;
      Calls& calls = kernels[event.kernel];
      calls.times.add(event.duration());
      calls.durations.push_back(event.duration());
    });
    lanes.emplace_back(lane.id(), cover);
  }
  const Period computing{std::max(period.from, trace.past().cardComputes.busyUntil()), period.to};
  const Period working{std::max(period.from, trace.past().cardWorks.busyUntil()), period.to};
  card.visit([&](const Period& busy) { cardComputes.add(busy.within(computing)); },
             [&](const Period& busy) { cardWorks.add(busy.within(working)); });
}

void Digest::compact() {
  for (Calls& calls : kernels) {
    if (calls.durations.empty()) continue;
    const int first = durationClass(calls.times.least);
    std::vector<int> counts(durationClass(calls.times.most) - first + 1);
    for (const Nanos duration : std::exchange(calls.durations, {})) ++counts[durationClass(duration) - first];
    for (int index = 0; index < std::ssize(counts); ++index)
      if (counts[index] > 0) calls.classes.emplace_back(first + index, counts[index]);
  }
}

}  // namespace ks::lab
