#include "app/formats/audio_reader.h"

#include <fmt/format.h>

#include <span>

#include "app/formats/audio_container.h"
#include "app/formats/file.h"
#include "app/formats/sound_io.h"

namespace ks::app {
namespace {

/// Past this, sums in single precision could overflow. No recording comes near it.
constexpr float kLargestSample = 1e15F;

void checkLength(const Reading& reading, sf_count_t frames, int channels) {
  if (frames > filter::kMaxSamples / channels) {
    reading.fail(
        fmt::format("the recording is too long: the limit is {} samples over all channels, which is {:.1f} "
                    "hours of 48 kHz stereo",
                    filter::kMaxSamples, filter::kMaxSamples / (2 * 48000 * 3600.0)));
  }
}

void checkFormat(const Reading& reading, const SF_INFO& info) {
  if (info.samplerate > filter::kMaxSampleRate) {
    reading.fail(fmt::format("the sample rate is {} Hz and the limit is {} Hz", info.samplerate,
                             filter::kMaxSampleRate));
  }
  if (info.channels > filter::kMaxChannels) {
    reading.fail(
        fmt::format("there are {} channels and the limit is {}", info.channels, filter::kMaxChannels));
  }
}

struct Faults {
  std::int64_t nonFinite = 0;
  float peak = 0;
};

void append(filter::Signal& signal, std::span<float> interleaved, Faults& faults) {
  for (float& sample : interleaved) {
    if (!(std::abs(sample) <= kLargestSample)) {
      sample = 0;
      ++faults.nonFinite;
    }
    faults.peak = std::max(faults.peak, std::abs(sample));
  }
  const std::size_t stride = signal.channels.size();
  for (std::size_t channel = 0; channel < stride; ++channel) {
    for (std::size_t at = channel; at < interleaved.size(); at += stride)
      signal.channels[channel].push_back(interleaved[at]);
  }
}

/// The stated length is only a hint: streams have none, and damaged files lie.
Faults decode(const Reading& reading, SNDFILE* sound, sf_count_t statedFrames, QFile& file,
              filter::Signal& signal) {
  constexpr sf_count_t kBlockSamples = 1 << 16;
  constexpr sf_count_t kMostSamplesPerByte = 64;
  const int channels = signal.channelCount();
  for (auto& channel : signal.channels)
    channel.reserve(std::min<sf_count_t>(statedFrames, kMostSamplesPerByte * file.size() / channels));

  Faults faults;
  std::vector<float> block(kBlockSamples);
  while (true) {
    reading.progress(static_cast<double>(file.pos()) / static_cast<double>(file.size()));
    const sf_count_t frames = sf_readf_float(sound, block.data(), kBlockSamples / channels);
    if (frames <= 0) return faults;
    checkLength(reading, signal.frames() + frames, channels);
    append(signal, std::span(block).first(frames * channels), faults);
  }
}

}  // namespace

filter::Signal readAudio(Reading& reading) {
  const std::unique_ptr<QFile> file = openForReading(reading);
  const QByteArray start = file->peek(kSniffBytes);
  const ContainerCheck container = checkContainer(*file);
  SoundIo io{*file, container.start, container.zeroSizeAt};
  SF_INFO info{};
  const SoundIo::Handle sound = io.open(SFM_READ, info);
  if (!sound) {
    if (const auto advice = foreignFormat(start)) reading.fail(*advice);
    if (sf_error(nullptr) == SF_ERR_UNRECOGNISED_FORMAT) {
      reading.fail("this is not an audio file in a known format (WAV, RF64, AIFF, FLAC, Ogg, Opus, MP3)");
    }
    reading.fail(fmt::format("the audio cannot be decoded: {}", sf_strerror(nullptr)));
  }
  checkFormat(reading, info);
  const sf_count_t stated = info.frames == SF_COUNT_MAX ? 0 : std::max<sf_count_t>(0, info.frames);
  checkLength(reading, stated, info.channels);

  filter::Signal signal{reading.fileName(), info.samplerate, std::vector<std::vector<float>>(info.channels)};
  const Faults faults = decode(reading, sound.get(), stated, *file, signal);
  if (signal.frames() == 0) reading.fail("the file holds no audio");

  // An MP3 without an index states only an estimate of its length.
  const bool estimated = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
  const sf_count_t promised = estimated ? stated - stated / 20 : stated;
  if (container.truncated || signal.frames() < promised || sf_error(sound.get()) != SF_ERR_NO_ERROR) {
    reading.warn(fmt::format("the file is truncated or damaged; {:.2f} s could be read.", signal.seconds()));
  }
  if (container.zeroSizeAt >= 0)
    reading.warn("the header gives no length, as in an unfinished recording; it was read to the end.");
  if (faults.nonFinite > 0)
    reading.warn(fmt::format("{} non-finite or overflowing samples were replaced by 0.", faults.nonFinite));
  if (faults.peak > 1) {
    reading.warn(fmt::format("the peak is {:.2f} dB above full scale; nothing was clipped.",
                             20 * std::log10(faults.peak)));
  }
  return signal;
}

}  // namespace ks::app
