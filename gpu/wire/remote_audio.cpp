#include "gpu/wire/remote_audio.h"

#include "gpu/filter/checks.h"

namespace ks::wire {
namespace {

constexpr std::int64_t kBlockSamples = 1 << 16;
constexpr int kBlocksAhead = 4;  // they cover a slow link's delay, and Stop has to wait behind them
constexpr std::size_t kMostCachedBytes = std::size_t{2} << 30;
constexpr std::size_t kMostReaders = 64;

}  // namespace

class AudioPuller::Reader final : public filter::FrameReader {
 public:
  Reader(AudioPuller& puller, PartId signal, int channels, std::int64_t frames, std::stop_token stop)
      : puller_(puller),
        channels_(channels),
        frames_(frames),
        blockFrames_(kBlockSamples / channels),
        stop_(std::move(stop)) {
    const std::scoped_lock lock(puller.mutex_);
    number_ = ++puller.lastReader_;
    inbox_ = &puller.inboxes_[number_];
    inbox_->signal = signal;
  }

  ~Reader() override {
    const std::scoped_lock lock(puller_.mutex_);
    puller_.inboxes_.erase(number_);
    puller_.end_.postUrgent(message::CloseReader{number_});
  }

  void read(filter::Range range, float* rows, std::int64_t stride) override {
    const bool inOrder = std::exchange(next_, range.end()) == range.first;
    for (std::int64_t first = range.first - range.first % blockFrames_; first < range.end();
         first += blockFrames_) {
      const filter::Range held = blockAt(first);
      const Block block = await(first, inOrder ? frames_ : range.end());
      if (std::ssize(*block) != held.count * channels_)
        throw Error("the client sent a wrong number of frames");
      const filter::Range wanted = held.overlap(range);
      for (int channel = 0; channel < channels_; ++channel) {
        std::copy_n(block->begin() + channel * held.count + wanted.first - first, wanted.count,
                    rows + channel * stride + wanted.first - range.first);
      }
    }
  }

  std::vector<std::string> warnings() const override {
    const std::scoped_lock lock(puller_.mutex_);
    return inbox_->warnings;
  }

 private:
  filter::Range blockAt(std::int64_t first) const {
    return filter::Range{first, blockFrames_}.overlap({0, frames_});
  }

  /// Also asks for the next few blocks before `end`.
  Block await(std::int64_t first, std::int64_t end) {
    std::unique_lock lock(puller_.mutex_);
    end = std::min(end, first + (1 + kBlocksAhead) * blockFrames_);
    Blocks& blocks = inbox_->blocks;
    std::erase_if(blocks, [&](const auto& entry) {
      return entry.first < first || entry.first > first + kBlocksAhead * blockFrames_;
    });
    for (std::int64_t at = first; at < end; at += blockFrames_) {
      if (blocks.contains(at)) continue;
      const bool cached = puller_.cached_ == inbox_->signal && puller_.cache_.contains(at);
      blocks[at] = cached ? puller_.cache_[at] : nullptr;
      if (!cached) puller_.end_.postUrgent(message::Pull{number_, inbox_->signal, blockAt(at)});
    }
    if (!puller_.came_.wait(lock, stop_, [&] { return blocks[first] || inbox_->failure; })) throw Cancelled();
    if (!blocks[first]) throw Error(*inbox_->failure);
    return blocks[first];
  }

  AudioPuller& puller_;
  int channels_;
  std::int64_t frames_;
  std::int64_t blockFrames_;
  std::stop_token stop_;
  std::int64_t number_ = 0;
  Inbox* inbox_ = nullptr;
  std::int64_t next_ = -1;
};

std::shared_ptr<const filter::Signal> AudioPuller::bind(const std::shared_ptr<const filter::Signal>& signal,
                                                        const std::stop_token& stop) {
  if (!signal->stream) return signal;
  const PartId id = end_.parts().idOfReceived(signal);
  const std::scoped_lock lock(mutex_);
  if (std::exchange(cached_, id) != id) {
    cache_.clear();
    cachedBytes_ = 0;
  }
  filter::Signal bound = *signal;
  bound.stream->open = [this, id, channels = signal->channelCount(), frames = signal->frames(), stop] {
    return std::make_unique<Reader>(*this, id, channels, frames, stop);
  };
  return share(std::move(bound));
}

// A damaged block is not kept, so that the next run reads it again and is warned again. When the cache is
// full it stays as it is, since each pass starts at the front.
void AudioPuller::take(message::Frames frames) {
  checkPart("frames", [&] { filter::checkSamples(frames.rows); });
  const std::scoped_lock lock(mutex_);
  const auto found = inboxes_.find(frames.reader);
  if (found == inboxes_.end() || !found->second.blocks.contains(frames.first)) return;
  Inbox& inbox = found->second;
  came_.notify_all();
  if (frames.failure) {
    inbox.failure = std::move(frames.failure);
    return;
  }
  const std::size_t bytes = frames.rows.size() * sizeof(float);
  const Block block = inbox.blocks[frames.first] = share(std::move(frames.rows));
  inbox.warnings = std::move(frames.warnings);
  if (inbox.signal == cached_ && inbox.warnings.empty() && cachedBytes_ + bytes <= kMostCachedBytes &&
      cache_.emplace(frames.first, block).second)
    cachedBytes_ += bytes;
}

void AudioPuller::forget(PartId signal) {
  const std::scoped_lock lock(mutex_);
  if (signal != cached_) return;
  cache_.clear();
  cachedBytes_ = 0;
  cached_ = 0;
}

message::Frames AudioSupplier::supply(const message::Pull& pull, const Parts& parts) {
  message::Frames frames{pull.reader, pull.range.first};
  const auto signal = parts.own(pull.signal).as<filter::Signal>();
  if (!signal) {  // its run has ended meanwhile
    frames.failure = "the recording has been closed";
    return frames;
  }
  const auto [first, count] = pull.range;
  if (!signal->stream || first < 0 || count < 1 || count > kBlockSamples / signal->channelCount() ||
      first > signal->frames() - count || readers_.size() > kMostReaders)
    throw Broken("the engine asked for frames that it was not offered");
  try {
    Open& open = readers_[pull.reader];
    if (open.signal != signal) {
      open.reader = signal->stream->open();
      open.signal = signal;
    }
    frames.rows.resize(count * signal->channelCount());
    open.reader->read(pull.range, frames.rows.data(), count);
    frames.warnings = open.reader->warnings();
  } catch (const Error& error) {
    frames.rows.clear();
    frames.failure = error.what();
  }
  return frames;
}

}  // namespace ks::wire
