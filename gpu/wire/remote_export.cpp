#include "gpu/wire/remote_export.h"

#include <set>

namespace ks::wire {
namespace {

class LinkSink final : public SampleSink {
 public:
  LinkSink(Endpoint& end, RunKey run, std::stop_token stop) : end_(end), run_(run), stop_(std::move(stop)) {}

  void write(int track, std::span<const float> frames) override {
    end_.send(message::Samples{run_, track, {frames.begin(), frames.end()}}, stop_);
  }

  Shared finish(std::vector<std::string>& /*warnings*/) override { return {}; }

 private:
  Endpoint& end_;
  RunKey run_;
  std::stop_token stop_;
};

bool fits(const ExportRequest& request, const message::OpenTracks& opened) {
  constexpr std::size_t kLongestLabel = 4096;
  const filter::Range all{0, request.signal->frames()};
  std::set<int> numbers;
  for (const SampleSink::Track& track : opened.tracks) {
    if (track.number < 0 || track.number > filter::kMaxBands + 1 || track.label.size() > kLongestLabel ||
        !numbers.insert(track.number).second)
      return false;
  }
  return (request.eachBand ? !numbers.empty() : numbers.size() == 1) &&
         opened.frames == request.range.value_or(all).overlap(all).count;
}

}  // namespace

decltype(ExportRequest::open) exportThrough(Endpoint& end, RunKey run, const std::stop_token& stop) {
  return [&end, run, stop](std::span<const SampleSink::Track> tracks, std::int64_t frames) {
    end.send(message::OpenTracks{run, {tracks.begin(), tracks.end()}, frames});
    return std::make_unique<LinkSink>(end, run, stop);
  };
}

ExportReceiver::ExportReceiver(const ExportRequest& request, const message::OpenTracks& opened)
    : channels_(request.signal->channelCount()) {
  if (!fits(request, opened)) throw Broken("the engine began another export than was asked for");
  missing_.assign(opened.tracks.size(), opened.frames * channels_);
  sink_ = request.open(opened.tracks, opened.frames);
}

void ExportReceiver::write(const message::Samples& samples) {
  const std::int64_t count = std::ssize(samples.frames);
  if (samples.track < 0 || samples.track >= std::ssize(missing_) || count % channels_ != 0 ||
      count > missing_[samples.track])
    throw Broken("the engine sent samples that do not belong to the export");
  missing_[samples.track] -= count;
  sink_->write(samples.track, samples.frames);
}

Update ExportReceiver::finish() {
  if (std::ranges::count(missing_, 0) != std::ssize(missing_))
    throw Broken("the engine ended an export early");
  Update update;
  update.result = sink_->finish(update.warnings);
  return update;
}

}  // namespace ks::wire
