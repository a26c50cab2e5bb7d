#include "app/formats/audio_writer.h"

namespace ks::app {

AudioWriter::AudioWriter(const QString& path, const filter::Signal& like) : file_(path), io_{file_.device()} {
  constexpr std::int64_t kMostWavSamples = 1'000'000'000;  // a plain WAV ends at 4 GB
  const int container =
      like.frames() * like.channelCount() > kMostWavSamples ? SF_FORMAT_RF64 : SF_FORMAT_WAV;
  SF_INFO info{
      .samplerate = like.sampleRate, .channels = like.channelCount(), .format = container | SF_FORMAT_FLOAT};
  sound_ = io_.open(SFM_WRITE, info);
  if (!sound_) file_.fail(sf_strerror(nullptr));
  sf_command(sound_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);  // it holds the time of day
}

void AudioWriter::write(std::span<const float> interleaved) {
  if (sf_write_float(sound_.get(), interleaved.data(), std::ssize(interleaved)) != std::ssize(interleaved)) {
    file_.fail(file_.device().errorString());
  }
}

void AudioWriter::commit() {
  sound_.reset();
  file_.commit();
}

}  // namespace ks::app
