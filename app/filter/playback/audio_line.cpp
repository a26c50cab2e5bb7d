#include "app/filter/playback/audio_line.h"

#include <fmt/format.h>

#include "gpu/filter/speakers.h"

namespace ks::app {
namespace {

constexpr int kBlocksASecond = 400;

/// The signal's own rate, if it is a usual one. Surround goes to its own loudspeakers if the device has
/// enough, and is otherwise mixed down.
Speaker::Format wantedFormat(const Speaker::Format& output, const filter::Signal& signal) {
  const int rate =
      signal.sampleRate >= 8000 && signal.sampleRate <= 192'000 ? signal.sampleRate : output.rate;
  const int channels = signal.channelCount();
  const std::uint32_t layout = signal.layout != 0 ? signal.layout : filter::usualLayout(channels);
  const bool fits = layout != 0 ? channels <= output.channels : channels == output.channels;
  return channels > 2 && fits ? Speaker::Format{rate, channels, layout} : Speaker::Format{rate, 2};
}

/// A better resampler reads further ahead, which at low rates would be long enough to delay changes.
soxr_t makeResampler(int from, const Speaker::Format& to) {
  const soxr_quality_spec_t quality =
      soxr_quality_spec(from >= 22'050 ? SOXR_HQ : (from >= 2000 ? SOXR_LQ : SOXR_QQ), 0);
  soxr_runtime_spec_t runtime = soxr_runtime_spec(1);
  runtime.log2_min_dft_size = runtime.log2_large_dft_size = 8;
  soxr_error_t error = nullptr;
  soxr_t resampler = soxr_create(from, to.rate, to.channels, &error, nullptr, &quality, &runtime);
  if (resampler == nullptr) throw Error(fmt::format("cannot resample: {}", soxr_strerror(error)));
  return resampler;
}

}  // namespace

AudioLine::AudioLine(const Speaker::Format& output, std::shared_ptr<const filter::Signal> signal)
    : signal_(std::move(signal)),
      speaker_(Speaker::open(wantedFormat(output, *signal_))),
      format_(speaker_->format()),
      playback_(signal_, format_.channels),
      resampler_(nullptr, soxr_delete) {
  const auto blockAt = [this](int rate) {
    return std::size_t{1} * std::max(1, rate / kBlocksASecond) * format_.channels;
  };
  block_.resize(blockAt(format_.rate));
  if (format_.rate != signal_->sampleRate) {
    unconverted_.resize(blockAt(signal_->sampleRate));
    resampler_.reset(makeResampler(signal_->sampleRate, format_));
    soxr_set_input_fn(resampler_.get(), supply, this, unconverted_.size() / format_.channels);
  }
  stalled_.start();

  std::packaged_task<void(std::stop_token)> work(
      [this](const std::stop_token& stop) { playback_.run(stop); });
  outcome_ = work.get_future();
  worker_ = std::jthread(std::move(work));
}

std::size_t AudioLine::supply(void* self, soxr_in_t* samples, std::size_t /*wanted*/) {
  AudioLine& line = *static_cast<AudioLine*>(self);
  line.place_ = line.playback_.take(line.unconverted_);
  *samples = line.unconverted_.data();
  return line.unconverted_.size() / line.format_.channels;
}

void AudioLine::send() {
  const long frames = std::ssize(block_) / format_.channels;
  if (resampler_) {
    soxr_output(resampler_.get(), block_.data(), frames);
  } else {
    place_ = playback_.take(block_);
  }
  for (float& sample : block_) sample = std::clamp(sample, -1.0F, 1.0F);
  speaker_->write(block_);
  sent_ += frames;
  if (!place_.silent || !marks_.back().place.silent) lastSound_ = sent_;
  marks_.push_back({sent_, place_});
}

void AudioLine::feed() {
  constexpr qint64 kLongestStallMs = 5000;
  if (!speaker_->poll()) throw Error("the audio output has stopped working");
  while (speaker_->hasRoom()) {
    send();
    stalled_.start();
  }
  if (stalled_.hasExpired(kLongestStallMs)) throw Error("the audio output has stopped taking sound");

  const std::int64_t latest = std::max(speaker_->played(), sent_ - 2 * std::int64_t{format_.rate});
  while (marks_.size() > 1 && marks_[1].sent <= latest) marks_.pop_front();

  if (outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    playback_.steer({});
    if (quietSeconds() > 0) outcome_.get();
  }
}

double AudioLine::quietSeconds() const {
  return marks_.front().sent < lastSound_ ? 0 : static_cast<double>(sent_ - lastSound_) / format_.rate;
}

}  // namespace ks::app
