#include "gpu/filter/feeder.h"

namespace ks::filter {

Feeder::Feeder(Context& context, const Signal& signal, Shape shape)
    : context_(context),
      signal_(signal),
      shape_(shape),
      stride_(std::min(shape.chunkFrames, signal.frames()) + std::int64_t{2} * shape.halo),
      reader_(signal) {
  if (!signal.stream) return;
  // A card copies pinned memory by itself, while the kernels run.
  const Memory kind = context.device().backend == Backend::Cuda ? Memory::Pinned : Memory::Host;
  windows_.emplace(context, "decoded audio", kind,
                   sizeof(float) * kWindows * stride_ * signal.channelCount());
  decoder_ = std::jthread([this](const std::stop_token& stop) { decodeAhead(stop); });
}

void Feeder::start(Range frames) {
  const std::scoped_lock lock(mutex_);
  frames_ = frames;
  chunks_ = divideUp(frames.count, shape_.chunkFrames);
  chunk_ = decoded_ = awaited_ = 0;
  changed_.notify_all();
}

double Feeder::progress() const {
  return (static_cast<double>(chunk_) + static_cast<double>(channel_) / signal_.channelCount()) /
         static_cast<double>(chunks_);
}

std::optional<Feed> Feeder::following() {
  if (const int next = channel_ + shape_.channelsAtOnce; next < signal_.channelCount())
    return feedAt(chunk_, next);
  if (chunk_ + 1 < chunks_) return feedAt(chunk_ + 1, 0);
  return std::nullopt;
}

void Feeder::advance() {
  channel_ += shape_.channelsAtOnce;
  if (channel_ < signal_.channelCount()) return;
  channel_ = 0;
  const std::scoped_lock lock(mutex_);
  ++chunk_;
  changed_.notify_all();
}

Range Feeder::chunkAt(std::int64_t index) const {
  return Range{frames_.first + index * shape_.chunkFrames, shape_.chunkFrames}.overlap(frames_);
}

float* Feeder::window(std::int64_t chunk) const {
  return static_cast<float*>(windows_->address()) + chunk % kWindows * stride_ * signal_.channelCount();
}

Feed Feeder::feedAt(std::int64_t chunk, int channel) {
  const Range frames = chunkAt(chunk);
  if (windows_) await(chunk);
  const auto samples = [&](int index) -> std::span<const float> {
    if (!windows_) return signal_.channels[index];
    return {window(chunk) + index * stride_,
            static_cast<std::size_t>(frames.count + std::int64_t{2} * shape_.halo)};
  };
  Feed feed{samples(channel), frames, windows_ ? frames.first - shape_.halo : -shape_.origin};
  if (shape_.channelsAtOnce > 1 && channel + 1 < signal_.channelCount()) feed.partner = samples(channel + 1);
  return feed;
}

void Feeder::await(std::int64_t chunk) {
  std::unique_lock lock(mutex_);
  while (!changed_.wait_for(lock, std::chrono::milliseconds(2), [&] { return decoded_ > chunk || failure_; }))
    context_.checkStop();
  if (decoded_ <= chunk) std::rethrow_exception(failure_);
  for (; awaited_ <= chunk; ++awaited_) {
    const Timed& timed = timed_[awaited_ % kWindows];
    const auto samples = static_cast<double>(chunkAt(awaited_).count * signal_.channelCount());
    context_.record({{"decode audio", sizeof(float) * samples},
                     Activity::CpuStage,
                     {1, 1},
                     std::max(0.0, context_.nowMs() - 1e3 * timed.since.seconds()),
                     1e3 * timed.seconds,
                     kDecoderLane});
  }
}

void Feeder::decodeAhead(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return decoded_ < std::min(chunks_, chunk_ + kWindows); })) {
    const std::int64_t chunk = decoded_;
    lock.unlock();
    const Stopwatch watch;
    std::exception_ptr failure;
    try {
      decode(chunk, stop);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    changed_.notify_all();
    failure_ = failure;
    if (failure) return;
    timed_[decoded_++ % kWindows] = {watch, watch.seconds()};
  }
}

//! @card "decode audio" cpu aside
//! Reads and decodes the next chunk of the file on a thread of its own, while earlier chunks are filtered.
//! The file is read in order, by one core, so a fast engine may end up waiting for it.
// What two windows have in common is copied, so the file is read once and in order.
void Feeder::decode(std::int64_t chunk, const std::stop_token& stop) {
  const Range frames = chunkAt(chunk);
  const std::int64_t shared = chunk == 0 ? 0 : std::int64_t{2} * shape_.halo;
  for (int channel = 0; channel < signal_.channelCount() && chunk > 0; ++channel)
    std::copy_n(window(chunk - 1) + channel * stride_ + shape_.chunkFrames, shared,
                window(chunk) + channel * stride_);

  const std::int64_t slice = (1 << 16) / signal_.channelCount();
  const std::int64_t length = frames.count + std::int64_t{2} * shape_.halo;
  for (std::int64_t at = shared; at < length; at += slice) {
    throwIfStopped(stop);
    reader_.read({shape_.origin + frames.first - shape_.halo + at, std::min(slice, length - at)},
                 window(chunk) + at, stride_);
  }
}

}  // namespace ks::filter
