#include "gpu/lab/trace.h"

#include <cstring>
#include <utility>

#include "gpu/lab/trace_digest.h"

namespace ks::lab {
namespace {

using Kind = TracedKernel::Kind;
using Role = LaneId::Role;

constexpr std::int64_t kSlabs = 256;  // in a full trace

Kind kindOf(const Timing& timing) {
  if (timing.activity == Activity::CpuStage) return timing.lane == kStepLane ? Kind::Step : Kind::Stage;
  if (timing.activity == Activity::Copy) return Kind::Copy;
  return timing.activity == Activity::Kernel ? Kind::Kernel : Kind::Library;
}

LaneId laneIdOf(const Timing& timing) {
  if (timing.activity == Activity::CpuStage)
    return {timing.lane == kStepLane ? Role::Steps
                                     : (timing.lane == kDecoderLane ? Role::Decoder : Role::Worker)};
  if (timing.transfer == Transfer::None) return {Role::Stream, timing.lane};
  return {timing.transfer == Transfer::ToCard ? Role::ToCard : Role::FromCard};
}

EventDetail detailOf(const Timing& timing) {
  EventDetail detail{timing.work.bytes, timing.work.operations};
  detail.blocks = std::clamp<std::int64_t>(timing.shape.blocks, 0, 0xFFFF'FFFF);
  detail.threads = std::clamp(timing.shape.threads, 0, 0xFFF);
  detail.sharedBytes = std::min<std::size_t>(timing.shape.sharedBytes, 0xF'FFFF);
  return detail;
}

void addUncounted(Summary& summary, const Period& busy) {
  summary.addBusy({std::max(busy.from, summary.busyUntil()), busy.to});
}

}  // namespace

const char* TracedKernel::kindName() const {
  return std::array{"kernel", "library", "copy", "stage", "step"}[static_cast<int>(kind)];
}

Trace::Trace(std::int64_t capacity) : capacity_(std::max<std::int64_t>(capacity, 1)) {}

void Trace::clear() {
  Trace fresh(capacity_);
  fresh.setDevices(device_, cpu_);
  fresh.clearings_ = clearings_ + 1;
  *this = std::move(fresh);
}

void Trace::setDevices(const Device& device, const Device& cpu) {
  device_ = device;
  cpu_ = cpu;
}

std::size_t Trace::memoryBytes() const {
  std::size_t bytes = past_.cardComputes.memoryBytes() + past_.cardWorks.memoryBytes();
  for (const Lane& lane : lanes_) bytes += lane.memoryBytes();
  for (const auto& classes : past_.classes) bytes += classes.capacity() * sizeof(std::int64_t);
  return bytes + slabs_.capacity() * sizeof(Slab);
}

std::uint16_t Trace::kernelOf(const Timing& timing) {
  const Key key{std::bit_cast<decltype(Key::name)>(timing.work.name), kindOf(timing)};
  const auto matches = [&key](const Key& known) {
    return known.kind == key.kind && std::memcmp(known.name.data(), key.name.data(), sizeof key.name) == 0;
  };
  auto hash = static_cast<std::uint64_t>(key.kind);
  for (const std::uint64_t word : key.name) hash = (hash ^ word) * 0x9E37'79B9'7F4A'7C15;
  std::uint16_t& guess = guesses_[(hash >> 54) % guesses_.size()];
  if (guess < keys_.size() && matches(keys_[guess])) return guess;

  // Names are literals, so there are far fewer than an Event can number.
  guess = std::ranges::find_if(keys_, matches) - keys_.begin();
  if (guess == keys_.size()) {
    const auto rank = std::ranges::count_if(kernels_, [](const TracedKernel& known) {
      return !known.isStep() && known.transfer == Transfer::None;
    });
    keys_.push_back(key);
    kernels_.push_back(
        {std::string(timing.work.name.view()), key.kind, timing.transfer, static_cast<int>(rank)});
  }
  return guess;
}

Lane& Trace::laneOf(const Timing& timing) {
  const LaneId id = laneIdOf(timing);
  for (Lane& lane : lanes_)
    if (lane.id() == id) return lane;
  return *lanes_.emplace(std::ranges::lower_bound(lanes_, id, {}, &Lane::id), id);
}

void Trace::add(std::span<const Timing> timings) {
  const std::int64_t slabSize = std::max<std::int64_t>(capacity_ / kSlabs, 1);
  Period changed{std::numeric_limits<Nanos>::max(), 0};
  for (const Timing& timing : timings) {
    Event event{toNanos(timing.startMs)};
    event.nanos =
        std::clamp<Nanos>(toNanos(timing.startMs + timing.durationMs) - event.start, 1, kLongestEvent);
    event.kernel = kernelOf(timing);
    Lane& lane = laneOf(timing);
    changed = {std::min(changed.from, event.start), std::max(changed.to, event.end())};
    end_ = std::max(end_, event.end());

    if (event.start < past_.horizon) {
      fold(lane, event);
      if (lane.id().role == Role::Stream) addUncounted(past_.cardComputes, event.period());
      if (!lane.id().onCpu()) addUncounted(past_.cardWorks, event.period());
      continue;
    }
    if (slabs_.empty()) slabs_.push_back({past_.horizon});
    if (++inLastSlab_ > slabSize && event.start > slabs_.back().from) {
      slabs_.push_back({event.start});
      inLastSlab_ = 1;
    }
    lane.insert(event, detailOf(timing));
    lastStart_ = std::max(lastStart_, event.start);
    ++size_;
    while (size_ > capacity_) foldOldestSlab();
  }
  dropDigests(changed);
}

void Trace::dropDigests(const Period& changed) {
  auto slab = std::ranges::upper_bound(slabs_, changed.from, {}, &Slab::from);
  if (slab != slabs_.begin()) --slab;
  for (; slab != slabs_.end() && slab->from < changed.to; ++slab) slab->digest.reset();
}

void Trace::fold(Lane& lane, const Event& event) {
  lane.summarise(event);
  const std::size_t kernel = event.kernel;
  if (kernel >= past_.classes.size())
    past_.classes.resize(kernel + 1, std::vector<std::int64_t>(kDurationClasses));
  ++past_.classes[kernel][durationClass(event.duration())];
  ++folded_;
}

void Trace::foldOldestSlab() {
  slabs_.erase(slabs_.begin());
  past_.horizon = slabs_.empty() ? lastStart_ + 1 : slabs_.front().from;
  CardPeriods card;
  Nanos reach = 0;
  for (Lane& lane : lanes_) {
    const std::int64_t count = lane.firstFrom(past_.horizon);
    card.beginLane(lane.id());
    for (std::int64_t index = 0; index < count; ++index) {
      fold(lane, lane.event(index));
      card.add(lane.event(index).period());
    }
    lane.dropFirst(count);
    size_ -= count;
    reach = std::max(reach, lane.foldedUntil());
  }
  card.visit([this](const Period& busy) { addUncounted(past_.cardComputes, busy); },
             [this](const Period& busy) { addUncounted(past_.cardWorks, busy); });
  dropDigests({past_.horizon, reach});
}

}  // namespace ks::lab
