#include "gpu/filter/signal_views.h"

namespace ks::filter {
namespace {

class ChannelReader final : public FrameReader {
 public:
  ChannelReader(std::shared_ptr<const Signal> signal, int channel)
      : signal_(std::move(signal)), channel_(channel), reader_(*signal_) {}

  void read(Range range, float* row, std::int64_t /*stride*/) override {
    rows_.resize(range.count * signal_->channelCount());
    reader_.read(range, rows_.data(), range.count);
    std::copy_n(&rows_[channel_ * range.count], range.count, row);
  }

 private:
  std::shared_ptr<const Signal> signal_;
  int channel_;
  SignalReader reader_;
  std::vector<float> rows_;
};

class PartReader final : public FrameReader {
 public:
  PartReader(std::shared_ptr<const Signal> part, std::int64_t first)
      : part_(std::move(part)), first_(first), reader_(*part_) {}

  void read(Range range, float* rows, std::int64_t stride) override {
    reader_.read({range.first - first_, range.count}, rows, stride);
  }

 private:
  std::shared_ptr<const Signal> part_;
  std::int64_t first_;
  SignalReader reader_;
};

Signal streamed(const Signal& like, int channels, Stream stream) {
  return {like.name,
          like.sampleRate,
          std::vector<std::vector<float>>(channels),
          std::move(stream),
          channels == like.channelCount() ? like.layout : 0,
          like.ceiling};
}

}  // namespace

Signal channelOf(std::shared_ptr<const Signal> signal, int channel) {
  const Signal& whole = *signal;
  const auto open = [signal = std::move(signal), channel] {
    return std::make_unique<ChannelReader>(signal, channel);
  };
  return streamed(whole, 1, {whole.frames(), open, whole.held()});
}

Signal startOf(std::shared_ptr<const Signal> signal, std::int64_t frames) {
  const Signal& whole = *signal;
  const auto open = [signal = std::move(signal)] { return std::make_unique<PartReader>(signal, 0); };
  return streamed(whole, whole.channelCount(), {frames, open});
}

Signal inSilence(Signal part, std::int64_t first, std::int64_t frames) {
  const auto kept = std::make_shared<const Signal>(std::move(part));
  const auto open = [kept, first] { return std::make_unique<PartReader>(kept, first); };
  return streamed(*kept, kept->channelCount(), {frames, open, Range{first, kept->frames()}});
}

}  // namespace ks::filter
