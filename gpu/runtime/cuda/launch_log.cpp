#include "gpu/runtime/cuda/launch_log.h"

#include <limits>

#include "gpu/runtime/cuda/check.h"

namespace ks::cuda {
namespace {

/// Stamps lie in pages: a line of starts and then the lines of ends, with a column for each launch.
constexpr std::size_t kPage = std::size_t{1 + Stamps::kEnds} * Stamps::kPerLine;

std::size_t placeOf(int kernel) {
  return kernel / Stamps::kPerLine * kPage + kernel % Stamps::kPerLine;
}

}  // namespace

void LaunchLog::Destroy::operator()(cudaEvent_t event) const noexcept {
  checkQuietly(cudaEventDestroy(event), "destroying an event");
}

LaunchLog::LaunchLog(Context& context, cudaStream_t stream)
    : context_(context),
      stream_(stream),
      lane_(context.takeStreamNumber()),
      stamps_(context, "time stamps", kMostEntries / Stamps::kPerLine * kPage),
      hostStamps_(context, "time stamps", stamps_.size()) {
  entries_.reserve(kMostEntries);
  events_.reserve(2 * kMostEntries);
  // Time only goes on, so a later launch's ends overwrite an earlier one's, and this is needed only once.
  check(cudaMemsetAsync(stamps_.data(), 0, hostStamps_.view().size_bytes(), stream), "clearing time stamps");
}

Stamps LaunchLog::nextStamps(const Shape& shape, const Footprint& footprint) const {
  const std::int64_t twoWaves = std::int64_t{2} * footprint.residentBlocks * context_.device().processors;
  return {stamps_.data() + placeOf(kernels_),
          static_cast<unsigned>(std::max<std::int64_t>(0, shape.blocks - twoWaves))};
}

void LaunchLog::addKernel(const Timing& timing) {
  entries_.push_back({timing, kernels_++});
  entries_.back().timing.startMs = context_.nowMs();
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
  // Work that is queued straight after other such work begins at that one's last event.
  constexpr double kStraightAfterMs = 0.002;
  const double now = context_.nowMs();
  const bool follows =
      !entries_.empty() && entries_.back().lastEvent >= 0 && now - lastEventMs_ < kStraightAfterMs;
  entries_.push_back({.timing = timing, .firstEvent = follows ? entries_.back().lastEvent : recordEvent()});
  entries_.back().timing.startMs = now;
}

void LaunchLog::endOther() {
  entries_.back().lastEvent = recordEvent();
  lastEventMs_ = context_.nowMs();
}

void LaunchLog::fetchStamps() {
  if (kernels_ == 0) return;
  const std::size_t bytes = divideUp(kernels_, Stamps::kPerLine) * kPage * sizeof(Stamps::Nanoseconds);
  check(cudaMemcpyAsync(hostStamps_.data(), stamps_.data(), bytes, cudaMemcpyDeviceToHost, stream_),
        "running a kernel");
}

/// From the start of the first kernel since the last wait.
double LaunchLog::stampMs(int kernel, bool end) const {
  const Stamps::Nanoseconds* column = &hostStamps_[placeOf(kernel)];
  Stamps::Nanoseconds time = column[0];
  for (std::size_t line = 1; end && line <= Stamps::kEnds; ++line)
    time = std::max(time, column[line * Stamps::kPerLine]);
  return 1e-6 * static_cast<double>(time - hostStamps_[0]);
}

void LaunchLog::measure(Entry& entry) const {
  entry.timing.lane = lane_;
  if (entry.kernel >= 0) {
    entry.timing.durationMs = stampMs(entry.kernel, true) - stampMs(entry.kernel, false);
  } else if (entry.lastEvent >= 0) {
    float milliseconds = 0;
    check(
        cudaEventElapsedTime(&milliseconds, events_[entry.firstEvent].get(), events_[entry.lastEvent].get()),
        "reading an event");
    entry.timing.durationMs = milliseconds;
  }
}

// Durations, and the gaps between kernels, are the card's. What ties them to the run's clock is that work
// starts when it is queued or when the work before it ends, and that all of it had ended when the wait did.
void LaunchLog::settle() {
  double latest = context_.nowMs();
  double idleFrom = 0;
  double offset = -std::numeric_limits<double>::infinity();
  for (Entry& entry : entries_) {
    measure(entry);
    Timing& timing = entry.timing;
    if (entry.kernel == 0) offset = timing.startMs;
    timing.startMs =
        std::max(idleFrom, entry.kernel < 0 ? timing.startMs : offset + stampMs(entry.kernel, false));
    if (entry.kernel >= 0) offset = timing.startMs - stampMs(entry.kernel, false);
    idleFrom = timing.startMs + timing.durationMs;
  }
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry)
    latest = entry->timing.startMs = std::min(entry->timing.startMs, latest - entry->timing.durationMs);
  for (const Entry& entry : entries_) context_.record(entry.timing);
  entries_.clear();
  kernels_ = usedEvents_ = 0;
}

}  // namespace ks::cuda
