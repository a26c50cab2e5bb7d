#include "app/audio/audio_line.h"

#include <fmt/format.h>

namespace ks::app {
namespace {

/// A change cannot be heard before what is in the device's buffer, so that is kept short.
constexpr qint64 kBufferMicroseconds = 50'000;
constexpr int kBlocksASecond = 400;

/// As near to the signal's own as the device takes. Surround is mixed down unless the device has just as many
/// channels.
QAudioFormat chooseFormat(const QAudioDevice& device, const filter::Signal& signal) {
  const QAudioFormat preferred = device.preferredFormat();
  const bool surround = signal.channelCount() > 2 && signal.channelCount() == preferred.channelCount();
  const bool usualRate = signal.sampleRate >= 8000 && signal.sampleRate <= 192'000;
  for (const int rate : {usualRate ? signal.sampleRate : 0, preferred.sampleRate(), 48'000}) {
    if (rate == 0) continue;
    for (const int channels : {surround ? signal.channelCount() : 2, 2, 1, preferred.channelCount()}) {
      for (const auto type : {QAudioFormat::Float, QAudioFormat::Int32, QAudioFormat::Int16}) {
        QAudioFormat format;
        format.setSampleRate(rate);
        format.setChannelCount(channels);
        format.setSampleFormat(type);
        if (device.isFormatSupported(format)) return format;
      }
    }
  }
  throw Error(fmt::format("{} takes no format in which audio at {} Hz can be played",
                          device.description().toStdString(), signal.sampleRate));
}

/// A better resampler reads further ahead, which at low rates would be long enough to delay changes.
soxr_t makeResampler(int from, const QAudioFormat& to) {
  const soxr_quality_spec_t quality =
      soxr_quality_spec(from >= 22'050 ? SOXR_HQ : (from >= 2000 ? SOXR_LQ : SOXR_QQ), 0);
  soxr_runtime_spec_t runtime = soxr_runtime_spec(1);
  runtime.log2_min_dft_size = runtime.log2_large_dft_size = 8;
  soxr_error_t error = nullptr;
  soxr_t resampler =
      soxr_create(from, to.sampleRate(), to.channelCount(), &error, nullptr, &quality, &runtime);
  if (resampler == nullptr) throw Error(fmt::format("cannot resample: {}", soxr_strerror(error)));
  return resampler;
}

template <class Sample>
QByteArray encode(const std::vector<float>& samples) {
  constexpr double kScale = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : 1;
  std::vector<Sample> converted;
  converted.reserve(samples.size());
  for (const float sample : samples)
    converted.push_back(static_cast<Sample>(kScale * std::clamp(sample, -1.0F, 1.0F)));
  return {reinterpret_cast<const char*>(converted.data()), std::ssize(converted) * qsizetype{sizeof(Sample)}};
}

}  // namespace

AudioLine::AudioLine(const QAudioDevice& device, std::shared_ptr<const filter::Signal> signal)
    : signal_(std::move(signal)),
      format_(chooseFormat(device, *signal_)),
      playback_(signal_, format_.channelCount()),
      resampler_(nullptr, soxr_delete),
      sink_(device, format_) {
  const auto blockAt = [this](int rate) {
    return std::size_t{1} * std::max(1, rate / kBlocksASecond) * format_.channelCount();
  };
  block_.resize(blockAt(format_.sampleRate()));
  if (format_.sampleRate() != signal_->sampleRate) {
    unconverted_.resize(blockAt(signal_->sampleRate));
    resampler_.reset(makeResampler(signal_->sampleRate, format_));
    soxr_set_input_fn(resampler_.get(), supply, this, unconverted_.size() / format_.channelCount());
  }
  sink_.setBufferSize(format_.bytesForDuration(kBufferMicroseconds));
  input_ = sink_.start();
  if (input_ == nullptr || sink_.error() != QAudio::NoError)
    throw Error(fmt::format("{} cannot be opened for playback", device.description().toStdString()));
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
  return line.unconverted_.size() / line.format_.channelCount();
}

void AudioLine::send() {
  const long frames = std::ssize(block_) / format_.channelCount();
  if (resampler_) {
    soxr_output(resampler_.get(), block_.data(), frames);
  } else {
    place_ = playback_.take(block_);
  }
  switch (format_.sampleFormat()) {
    case QAudioFormat::Int16:
      pending_ = encode<qint16>(block_);
      break;
    case QAudioFormat::Int32:
      pending_ = encode<qint32>(block_);
      break;
    default:
      pending_ = encode<float>(block_);
  }
  sent_ += frames;
  if (!place_.silent || !marks_.back().place.silent) lastSound_ = sent_;
  marks_.push_back({sent_, place_});
}

void AudioLine::feed() {
  constexpr qint64 kLongestStallMs = 5000;
  if (sink_.state() == QAudio::StoppedState || stalled_.hasExpired(kLongestStallMs))
    throw Error("the audio output has stopped working");
  for (qint64 room = sink_.bytesFree(); room > 0;) {
    if (pending_.isEmpty()) send();
    // Qt 6.4 keeps PulseAudio's lock after writing to a stream that has failed, and then deadlocks. Such a
    // stream has no room, so asking again at the last moment makes that rarer.
    room = std::min<qint64>(room, sink_.bytesFree());
    const qint64 accepted = pending_.size() <= room ? input_->write(pending_) : 0;
    if (accepted <= 0) break;
    pending_.remove(0, accepted);
    room -= accepted;
    stalled_.start();
  }

  const std::int64_t played = sink_.processedUSecs() * format_.sampleRate() / 1'000'000;
  const std::int64_t latest = std::max(played, sent_ - 2 * std::int64_t{format_.sampleRate()});
  while (marks_.size() > 1 && marks_[1].sent <= latest) marks_.pop_front();

  if (outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    playback_.steer({});
    if (quietSeconds() > 0) outcome_.get();
  }
}

double AudioLine::quietSeconds() const {
  return marks_.front().sent < lastSound_ ? 0
                                          : static_cast<double>(sent_ - lastSound_) / format_.sampleRate();
}

}  // namespace ks::app
