#include "app/formats/audio_reader.h"

#include <fmt/format.h>

#include "app/formats/audio_stream.h"
#include "app/formats/file.h"

namespace ks::app {
namespace {

/// Eleven set bits, and a layer. AAC has the same bits, and no layer.
bool startsMpegFrame(const QByteArray& bytes) {
  return bytes[0] == '\xFF' && (bytes[1] & 0xE0) == 0xE0 && (bytes[1] & 0x06) != 0;
}

Encoding examine(const Reading& reading, QFile& file, const ContainerCheck& container) {
  const QByteArray start = bytesAt(file, container.start, kSniffBytes);
  if (const auto advice = foreignFormat(start)) reading.fail(*advice);
  std::optional<Encoding> encoding;
  if (!startsMpegFrame(start)) encoding = examineSound(reading, file, container);
  // An MP3 has no mark of its own, and may start with padding or in the middle of a frame.
  const bool mayBeMpeg =
      startsMpegFrame(start) || container.start > 0 || reading.path.endsWith(".mp3", Qt::CaseInsensitive);
  if (!encoding && mayBeMpeg) encoding = examineMpeg(reading, file, container.start);
  if (!encoding)
    reading.fail("this is not an audio file in a known format (WAV, RF64, AIFF, FLAC, Ogg, Opus, MP3)");

  if (encoding->sampleRate > filter::kMaxSampleRate) {
    reading.fail(fmt::format("the sample rate is {} Hz and the limit is {} Hz", encoding->sampleRate,
                             filter::kMaxSampleRate));
  }
  if (encoding->channels > filter::kMaxChannels) {
    reading.fail(
        fmt::format("there are {} channels and the limit is {}", encoding->channels, filter::kMaxChannels));
  }
  encoding->damaged = encoding->damaged || container.truncated;
  return *encoding;
}

void checkLength(const Reading& reading, std::int64_t frames) {
  if (frames > filter::kMaxFrames) {
    reading.fail(fmt::format("the recording is too long: the limit is {} frames, which is {} days at 48 kHz",
                             filter::kMaxFrames, filter::kMaxFrames / 48000 / 86400));
  }
}

/// A stated length is believed if its end can be read. Otherwise the frames are counted.
void settleLength(const Reading& reading, Encoding& encoding) {
  const AudioFile file(reading.path, encoding);
  const std::optional<std::int64_t> stated = encoding.statedFrames;
  if (stated && AudioCursor(file).reaches(*stated)) {
    checkLength(reading, *stated);
    return;
  }
  AudioCursor cursor(file);
  const std::int64_t frames = cursor.count([&](std::int64_t done) {
    reading.progress(stated ? static_cast<double>(done) / static_cast<double>(*stated + 1) : 0);
    checkLength(reading, done);
  });
  encoding.damaged = encoding.damaged || frames < stated.value_or(0) || cursor.stumbled();
  encoding.statedFrames = frames;
}

void readWhole(Reading& reading, std::shared_ptr<const AudioFile> file, filter::Signal& signal) {
  const std::int64_t frames = file->encoding().statedFrames.value();
  const int stepSamples = file->encoding().kind == Encoding::Kind::Stateful ? 1 << 19 : 1 << 22;
  const std::int64_t step = stepSamples / signal.channelCount();
  AudioStream stream(std::move(file));
  for (std::vector<float>& channel : signal.channels) channel.reserve(frames);
  for (std::int64_t first = 0; first < frames; first += step) {
    reading.progress(static_cast<double>(first) / static_cast<double>(frames));
    const filter::Range range{first, std::min(step, frames - first)};
    SampleRows rows;
    for (std::vector<float>& channel : signal.channels) {
      channel.resize(range.end());
      rows.push_back(&channel[first]);
    }
    stream.read(range, rows);
  }
  for (std::string& warning : stream.warnings()) reading.warnings.push_back(std::move(warning));
}

}  // namespace

MemoryLimits MemoryLimits::fromEnvironment() {
  bool given = false;
  const std::int64_t samples =
      std::min<std::int64_t>(qgetenv("KERNELSCOPE_STREAM_ABOVE").toLongLong(&given), filter::kMaxSamples);
  return given ? MemoryLimits{samples, samples} : MemoryLimits{};
}

filter::Signal readAudio(Reading& reading, MemoryLimits limits) {
  const std::unique_ptr<QFile> opened = openForReading(reading);
  const ContainerCheck container = checkContainer(*opened);
  Encoding encoding = examine(reading, *opened, container);
  settleLength(reading, encoding);
  const std::int64_t frames = encoding.statedFrames.value();
  if (frames == 0)
    reading.fail(encoding.damaged ? "the file is truncated, and holds no audio" : "the file holds no audio");

  if (encoding.damaged) {
    reading.warn(fmt::format("the file is truncated or damaged; {:.2f} s could be read.",
                             static_cast<double>(frames) / encoding.sampleRate));
  }
  if (container.unfinished) {
    reading.warn(
        "the header gives no length, or too short a one, as in an unfinished recording; it was read to the "
        "end.");
  }
  if (container.chained) {
    reading.warn(
        "this Ogg file chains several recordings, and only the first was read; convert it to FLAC to have "
        "all.");
  }

  filter::Signal signal{reading.fileName(), encoding.sampleRate,
                        std::vector<std::vector<float>>(encoding.channels)};
  const std::int64_t limit = encoding.kind == Encoding::Kind::Plain ? limits.plain : limits.compressed;
  auto file = std::make_shared<const AudioFile>(reading.path, std::move(encoding));
  if (frames * signal.channelCount() > limit) {
    signal.stream = filter::Stream{frames, [file] { return std::make_unique<AudioStream>(file); }};
  } else {
    readWhole(reading, std::move(file), signal);
  }
  return signal;
}

}  // namespace ks::app
