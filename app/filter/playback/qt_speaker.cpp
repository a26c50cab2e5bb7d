#include <fmt/format.h>

#include <QAudioSink>
#include <QMediaDevices>

#include "app/filter/playback/speaker.h"
#include "gpu/runtime/error.h"

namespace ks::app {
namespace {

QAudioDevice outputDevice() {
  const QAudioDevice usual = QMediaDevices::defaultAudioOutput();
  return usual.isNull() ? QMediaDevices::audioOutputs().value(0) : usual;
}

QAudioFormat nearestFormat(const QAudioDevice& device, const Speaker::Format& wanted) {
  const QAudioFormat preferred = device.preferredFormat();
  for (const int rate : {wanted.rate, preferred.sampleRate(), 48'000}) {
    for (const int channels : {wanted.channels, 2, 1, preferred.channelCount()}) {
      for (const auto type : {QAudioFormat::Float, QAudioFormat::Int32, QAudioFormat::Int16}) {
        QAudioFormat format;
        format.setSampleRate(rate);
        format.setChannelCount(channels);
        // Qt's positions are WAV's bits, one place up.
        if (channels == wanted.channels && wanted.layout != 0)
          format.setChannelConfig(static_cast<QAudioFormat::ChannelConfig>(wanted.layout << 1));
        format.setSampleFormat(type);
        if (device.isFormatSupported(format)) return format;
      }
    }
  }
  throw Error(
      fmt::format("{} takes no format in which audio can be played", device.description().toStdString()));
}

template <class Sample>
QByteArray encode(std::span<const float> samples) {
  constexpr double kScale = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : 1;
  std::vector<Sample> converted;
  converted.reserve(samples.size());
  for (const float sample : samples) converted.push_back(static_cast<Sample>(kScale * sample));
  return {reinterpret_cast<const char*>(converted.data()), std::ssize(converted) * qsizetype{sizeof(Sample)}};
}

class QtSpeaker final : public Speaker {
 public:
  QtSpeaker(const QAudioDevice& device, const Format& wanted)
      : format_(nearestFormat(device, wanted)), sink_(device, format_) {
    sink_.setBufferSize(format_.bytesForDuration(kBufferMicroseconds));
    input_ = sink_.start();
    if (input_ == nullptr || sink_.error() != QAudio::NoError)
      throw Error(fmt::format("{} cannot be opened for playback", device.description().toStdString()));
  }

  Format format() const override { return {format_.sampleRate(), format_.channelCount()}; }

  bool poll() override {
    if (sink_.state() == QAudio::StoppedState) return false;
    flush();
    return true;
  }

  bool hasRoom() override { return pending_.isEmpty() && sink_.bytesFree() > 0; }

  void write(std::span<const float> interleaved) override {
    switch (format_.sampleFormat()) {
      case QAudioFormat::Int16:
        pending_ += encode<qint16>(interleaved);
        break;
      case QAudioFormat::Int32:
        pending_ += encode<qint32>(interleaved);
        break;
      default:
        pending_ += encode<float>(interleaved);
    }
    flush();
  }

  std::int64_t played() override { return sink_.processedUSecs() * format_.sampleRate() / 1'000'000; }

 private:
  void flush() {
    if (!pending_.isEmpty()) pending_.remove(0, std::max<qint64>(0, input_->write(pending_)));
  }

  QAudioFormat format_;
  QAudioSink sink_;
  QIODevice* input_ = nullptr;
  QByteArray pending_;  ///< what the device has not accepted yet
};

}  // namespace

std::optional<Speaker::Format> Speaker::find(bool /*mayStartServer*/) {
  const QAudioDevice device = outputDevice();
  if (device.isNull()) return {};
  return Format{device.preferredFormat().sampleRate(), device.preferredFormat().channelCount()};
}

std::unique_ptr<Speaker> Speaker::open(const Format& wanted) {
  return std::make_unique<QtSpeaker>(outputDevice(), wanted);
}

}  // namespace ks::app
