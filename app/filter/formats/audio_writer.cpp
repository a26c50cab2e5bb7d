#include "app/filter/formats/audio_writer.h"

#include <array>
#include <bit>

#include "app/io/output_kind.h"
#include "gpu/runtime/timing.h"

namespace ks::app {
namespace {

int formatCode(const AudioFormat& format, const AudioWriter::Shape& shape) {
  constexpr std::int64_t kMostWavBytes = 0xFFFF'0000;  // leaves room for the header
  const int encoding =
      format.isFloat() ? SF_FORMAT_FLOAT : (format.bits() == 16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24);
  if (format.container == AudioFormat::Container::Flac) return SF_FORMAT_FLAC | encoding;
  const std::int64_t bytes = shape.frames * shape.channels * (format.bits() / 8);
  if (bytes > kMostWavBytes) return SF_FORMAT_RF64 | encoding;
  return (shape.layout != 0 ? SF_FORMAT_WAVEX : SF_FORMAT_WAV) | encoding;
}

/// What of a recording FLAC cannot hold; empty if it can.
QString beyondFlac(const AudioWriter::Shape& shape) {
  if (shape.channels > 8) return QString("%1 channels, only up to 8").arg(shape.channels);
  if (shape.sampleRate > 655'350 || (shape.sampleRate > 65'535 && shape.sampleRate % 10 != 0))
    return QString("a sample rate of %1 Hz").arg(shape.sampleRate);
  return {};
}

}  // namespace

AudioWriter::AudioWriter(const QString& path, AudioFormat format, Shape shape, int ditherSeed)
    : file_(path),
      io_{file_.device()},
      written_{path, format, shape.sampleRate},
      mark_(shape.ofSample ? kSampleAudioMark : kAudioMark),
      channels_(shape.channels),
      steps_(format.bits() == 24 ? 0x1p23 : 0x1p15),
      dither_(ditherSeed) {
  if (format.container == AudioFormat::Container::Flac && !beyondFlac(shape).isEmpty())
    file_.fail("FLAC cannot hold " + beyondFlac(shape) + "; write WAV instead");
  SF_INFO info{.samplerate = shape.sampleRate, .channels = channels_, .format = formatCode(format, shape)};
  sound_ = io_.open(SFM_WRITE, info);
  if (!sound_) file_.fail(QString::fromStdString(io_.whyNotOpen));
  sf_command(sound_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);  // it holds the time of day
  if (shape.layout != 0) writeLayout(shape.layout);
  if (format.container == AudioFormat::Container::Flac)
    sf_set_string(sound_.get(), SF_STR_COMMENT, mark_.c_str());
}

void AudioWriter::writeLayout(std::uint32_t layout) {
  if (written_.format.container == AudioFormat::Container::Flac) {
    // libsndfile writes only the tags that it knows, so this one goes in as a title of the same length.
    const QByteArray key = "title=";
    const QByteArray tag = kFlacLayoutTag.toByteArray() + "0x" + QByteArray::number(layout, 16).toUpper();
    sf_set_string(sound_.get(), SF_STR_TITLE, tag.mid(key.size()).constData());
    io_.exchange = {key + tag.mid(key.size()), tag};
    return;
  }
  std::vector<int> names(channels_);
  for (int channel = 0; channel < channels_; ++channel)
    names[channel] = kSoundSpeakers.at(std::countr_zero(filter::speakerOf(layout, channel)));
  sf_command(sound_.get(), SFC_SET_CHANNEL_MAP_INFO, names.data(),
             static_cast<int>(sizeof(int) * names.size()));
}

void AudioWriter::write(std::span<const float> interleaved) {
  noteClipping(interleaved);
  if (written_.format.isFloat()) {
    checkWritten(sf_write_float(sound_.get(), interleaved.data(), std::ssize(interleaved)),
                 interleaved.size());
  } else {
    writeIntegers(interleaved);
  }
  written_.frames += std::ssize(interleaved) / channels_;
}

// A sample counts once it would round to a value that does not exist. So a recording that touches full scale
// comes through the filters, with their rounding, without a report.
void AudioWriter::noteClipping(std::span<const float> interleaved) {
  const double lowest = -1 - 0.5 / steps_;
  const double highest = written_.format.isFloat() ? -lowest : 1 - 0.5 / steps_;
  Clipping& clipping = written_.clipping;
  for (std::int64_t at = 0; at < std::ssize(interleaved); ++at) {
    const double sample = interleaved[at];
    clipping.peak = std::max(clipping.peak, std::abs(sample));
    if ((sample < lowest || sample >= highest) && clipping.samples++ == 0) {
      clipping.firstFrame = written_.frames + at / channels_;
      clipping.firstChannel = static_cast<int>(at % channels_);
    }
  }
}

void AudioWriter::writeIntegers(std::span<const float> interleaved) {
  std::array<int, 8192> block{};
  const std::size_t most = block.size() / channels_ * channels_;
  const double toTopBits = 0x1p31 / steps_;
  const double ditherStep = written_.format.dither ? 0x1p-32 : 0;
  for (std::size_t first = 0; first < interleaved.size(); first += most) {
    const std::size_t count = std::min(most, interleaved.size() - first);
    for (std::size_t at = 0; at < count; ++at) {
      // The difference of two uniform numbers is triangular, up to one step either way.
      const std::uint64_t bits = dither_.bits();
      const auto noise =
          static_cast<std::int64_t>(bits >> 32) - static_cast<std::int64_t>(bits & 0xFFFF'FFFF);
      const double value =
          std::rint(interleaved[first + at] * steps_ + static_cast<double>(noise) * ditherStep);
      block[at] = static_cast<int>(std::max(-steps_, std::min(value, steps_ - 1)) * toTopBits);
    }
    checkWritten(sf_write_int(sound_.get(), block.data(), static_cast<sf_count_t>(count)), count);
  }
}

void AudioWriter::checkWritten(sf_count_t written, std::size_t wanted) {
  if (file_.device().error() != QFileDevice::NoError) file_.fail(file_.device().errorString());
  if (written != static_cast<sf_count_t>(wanted)) file_.fail(sf_strerror(sound_.get()));
}

void AudioWriter::finish() {
  // After the samples, so that a WAV's header stays as short as simple readers expect.
  if (sound_ && written_.format.container == AudioFormat::Container::Wav)
    sf_set_string(sound_.get(), SF_STR_COMMENT, mark_.c_str());
  sound_.reset();
  if (!file_.device().flush() || file_.device().error() != QFileDevice::NoError)
    file_.fail(file_.device().errorString());
}

WrittenAudio AudioWriter::commit() {
  finish();
  file_.commit();
  Clipping& clipping = written_.clipping;
  const double room = written_.format.isFloat() ? 1 : 1 - 2 / steps_;  // for the top step and the dither
  if (clipping.samples > 0) clipping.safeGainDb = std::floor(2000 * std::log10(room / clipping.peak)) / 100;
  return written_;
}

}  // namespace ks::app
