#include "gpu/runtime/cuda/launch_log.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "gpu/runtime/cuda/check.h"

namespace ks::cuda {
namespace {

double msBetween(Stamps::Nanoseconds from, Stamps::Nanoseconds to) {
  return 1e-6 * static_cast<double>(static_cast<std::int64_t>(to - from));
}

}  // namespace

void LaunchLog::Destroy::operator()(cudaEvent_t event) const noexcept {
  checkQuietly(cudaEventDestroy(event), "destroying an event");
}

LaunchLog::LaunchLog(Context& context, cudaStream_t stream)
    : context_(context),
      stream_(stream),
      lane_(context.takeStreamNumber()),
      stamps_(context, "time stamps", Stamps::placeOf(StampReport::kColumns)),
      times_(context, "time stamps", std::size_t{1 + CopyRange::kMostBlocks} * StampReport::kColumns) {
  entries_.reserve(StampReport::kColumns);
  events_.reserve(std::size_t{2} * StampReport::kColumns);
  // Time only goes on, so a later launch's ends overwrite an earlier one's, and this is needed only once.
  check(cudaMemsetAsync(stamps_.data(), 0, stamps_.size() * sizeof(Stamps::Nanoseconds), stream),
        "clearing time stamps");
}

LaunchLog::Entry& LaunchLog::add(const Timing& timing, Clock clock) {
  const bool onCardsClock = clock != Clock::Events && size() > 0 && entries_.back().clock != Clock::Events;
  Entry& entry = entries_.emplace_back(Entry{timing, clock});
  if (!onCardsClock) entry.timing.startMs = context_.nowMs();
  return entry;
}

Stamps LaunchLog::nextStamps(const Shape& shape, const Footprint& footprint) const {
  const std::int64_t twoWaves = std::int64_t{2} * footprint.residentBlocks * context_.device().processors;
  return {stamps_.data() + Stamps::placeOf(size()),
          static_cast<unsigned>(std::max<std::int64_t>(0, shape.blocks - twoWaves))};
}

StampReport LaunchLog::nextReport() const {
  return {times_.data(), stamps_.data(), reported_, size()};
}

void LaunchLog::addCopy(const Timing& timing, const CopyRange& range) {
  add(timing, range.bytes > 0 ? Clock::Stamps : Clock::Mark).ends = range.blocks();
  reported_ = size();
}

void LaunchLog::mark() {
  check(launchCopy(stream_, {}, nextReport()), "fetching time stamps");
  addCopy({}, {});
}

int LaunchLog::recordEvent() {
  if (usedEvents_ == std::ssize(events_)) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "creating an event");
    events_.emplace_back(event);
  }
  check(cudaEventRecord(events_[usedEvents_].get(), stream_), "recording an event");
  return usedEvents_++;
}

void LaunchLog::beginOther(const Timing& timing) {
  if (timing.activity != Activity::Copy) {
    if (entries_.empty() || !entries_.back().stamped()) mark();
    add(timing, Clock::Neighbours);
    return;
  }
  if (!entries_.empty() && entries_.back().clock == Clock::Neighbours) mark();

  // A copy that is queued straight after another begins at that one's last event.
  constexpr double kStraightAfterMs = 0.002;
  const bool follows = !entries_.empty() && entries_.back().lastEvent >= 0 &&
                       context_.nowMs() - lastEventMs_ < kStraightAfterMs;
  const int firstEvent = follows ? entries_.back().lastEvent : recordEvent();
  if (reported_ == size()) ++reported_;
  add(timing, Clock::Events).firstEvent = firstEvent;
}

void LaunchLog::endOther() {
  if (entries_.back().clock != Clock::Events) return;
  entries_.back().lastEvent = recordEvent();
  lastEventMs_ = context_.nowMs();
}

void LaunchLog::close() {
  if (reported_ < size()) mark();
}

Stamps::Nanoseconds LaunchLog::startOf(int entry) const {
  return entries_[entry].clock == Clock::Neighbours ? endOf(entry - 1) : times_[entry];
}

Stamps::Nanoseconds LaunchLog::endOf(int entry) const {
  if (entries_[entry].clock == Clock::Neighbours) return times_[entry + 1];
  Stamps::Nanoseconds time = times_[entry];
  for (std::size_t row = 1; std::cmp_less_equal(row, entries_[entry].ends); ++row)
    time = std::max(time, times_[row * StampReport::kColumns + entry]);
  return time;
}

double LaunchLog::durationOf(int index) const {
  const Entry& entry = entries_[index];
  if (entry.clock != Clock::Events) return msBetween(startOf(index), endOf(index));
  float milliseconds = 0;
  if (entry.lastEvent >= 0)
    check(
        cudaEventElapsedTime(&milliseconds, events_[entry.firstEvent].get(), events_[entry.lastEvent].get()),
        "reading an event");
  return milliseconds;
}

// Durations, and the gaps between stamps, are the card's. What ties them to the run's clock is that work
// starts when it is queued or when the work before it ends, and that all of it had ended when the wait did.
void LaunchLog::settle() {
  if (entries_.empty()) return;
  double latest = context_.nowMs();
  double idleFrom = 0;
  for (int index = 0; index < size(); ++index) {
    Timing& timing = entries_[index].timing;
    if (index > 0 && entries_[index].clock != Clock::Events && entries_[index - 1].clock != Clock::Events)
      timing.startMs = idleFrom + msBetween(endOf(index - 1), startOf(index));
    timing.startMs = std::max(idleFrom, timing.startMs);
    timing.durationMs = durationOf(index);
    timing.lane = lane_;
    idleFrom = timing.startMs + timing.durationMs;
  }
  for (Entry& entry : std::views::reverse(entries_))
    latest = entry.timing.startMs = std::min(entry.timing.startMs, latest - entry.timing.durationMs);
  for (const Entry& entry : entries_) {
    if (entry.clock != Clock::Mark) context_.record(entry.timing);
  }
  entries_.clear();
  reported_ = usedEvents_ = 0;
}

}  // namespace ks::cuda
