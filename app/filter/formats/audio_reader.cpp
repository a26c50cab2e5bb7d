#include "app/filter/formats/audio_reader.h"

#include <fmt/format.h>

#include "app/filter/formats/audio_parts.h"
#include "app/filter/formats/audio_stream.h"
#include "app/filter/formats/joined_decoder.h"
#include "app/io/file.h"
#include "app/io/text.h"
#include "app/io/wording.h"
#include "gpu/runtime/plural.h"

namespace ks::app {
namespace {

/// Eleven set bits, and a layer. AAC has the same bits, and no layer.
bool startsMpegFrame(const QByteArray& bytes) {
  return bytes[0] == '\xFF' && (bytes[1] & 0xE0) == 0xE0 && (bytes[1] & 0x06) != 0;
}

/// MP4, AAC, Matroska, ASF, AVI or a transport stream. Under an MP3's name or tag, they would be searched for
/// MPEG frames.
bool isOnlyForFfmpeg(const QByteArray& start) {
  constexpr qsizetype kPacket = 188;
  return start.mid(4).startsWith("ftyp") || (start[0] == '\xFF' && (start[1] & 0xF6) == 0xF0) ||
         start.startsWith("\x1A\x45\xDF\xA3") || start.startsWith("\x30\x26\xB2\x75") ||
         start.mid(8).startsWith("AVI LIST") ||
         (start[0] == 'G' && start[kPacket] == 'G' && start[2 * kPacket] == 'G');
}

std::string describeChannels(const Encoding& encoding) {
  return fmt::format("{} {} at {} Hz", encoding.channels, nounFor(encoding.channels, "channel"),
                     encoding.sampleRate);
}

void checkFormat(const Reading& reading, const Encoding& encoding) {
  if (encoding.sampleRate > filter::kMaxSampleRate) {
    reading.fail(fmt::format("the sample rate is {} Hz and the limit is {} Hz", encoding.sampleRate,
                             filter::kMaxSampleRate));
  }
  if (encoding.channels > filter::kMaxChannels) {
    reading.fail(
        fmt::format("there are {} channels and the limit is {}", encoding.channels, filter::kMaxChannels));
  }
}

Encoding examine(const Reading& reading, QIODevice& file) {
  const ContainerCheck container = checkContainer(file);
  const QByteArray start = bytesAt(file, container.start, kSniffBytes);
  std::optional<Encoding> encoding;
  if (!startsMpegFrame(start)) encoding = examineSound(reading, file, container);
  // An MP3 has no mark of its own, and may start with padding or in the middle of a frame.
  const bool mayBeMpeg =
      startsMpegFrame(start) || container.start > 0 || reading.path.endsWith(".mp3", Qt::CaseInsensitive);
  if (!encoding && mayBeMpeg) encoding = examineMpeg(reading, file, container.start);
  if (!encoding) throw Undecodable(reading, "this is not an audio file in a known format");

  checkFormat(reading, *encoding);
  if (encoding->format.empty()) encoding->format = "MPEG audio";
  encoding->damaged = encoding->damaged || container.truncated;
  encoding->unfinished = container.unfinished;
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

/// With its length settled.
Encoding examinePart(const Reading& reading, const std::shared_ptr<QIODevice>& file, const AudioPart& part) {
  SplicedFile spliced(file, part.bytes);
  Encoding encoding = examine(reading, spliced);
  encoding.decode = [decode = encoding.decode, bytes = part.bytes](std::shared_ptr<QIODevice> opened) {
    return decode(std::make_shared<SplicedFile>(std::move(opened), bytes));
  };
  settleLength(reading, encoding);
  if (part.cutByHole) encoding.damaged = false;
  return encoding;
}

Encoding examineParts(const Reading& reading, const std::shared_ptr<QIODevice>& file,
                      std::span<const AudioPart> parts) {
  Encoding whole;
  std::vector<Encoding::Decode> sources;
  std::vector<AudioPiece> pieces;
  std::int64_t end = 0;
  for (const AudioPart& part : parts) {
    if (part.follows == AudioPart::Follows::UnknownHole) whole.holes.push_back({{end, 0}, false});
    if (part.bytes.size() == 0) continue;
    const Encoding own = examinePart(reading, file, part);
    if (sources.empty()) {
      std::vector<Encoding::Hole> holes = std::move(whole.holes);
      whole = own;
      whole.holes.insert(whole.holes.begin(), holes.begin(), holes.end());
    } else if (own.sampleRate != whole.sampleRate || own.channels != whole.channels) {
      refuseMixedParts(reading, static_cast<double>(end) / whole.sampleRate, whole, own);
    }
    // A decoder needs a moment to settle after a hole. Skipping that also makes libsndfile seek, and only
    // then does it count the frames of Opus rightly from mid-stream.
    const bool afterHole = part.follows == AudioPart::Follows::KnownHole;
    const std::int64_t skipped =
        afterHole ? std::min<std::int64_t>(own.sampleRate / 25, own.statedFrames.value()) : 0;
    const std::int64_t frames = own.statedFrames.value() - skipped;
    if (afterHole) {
      const double span = static_cast<double>(part.granules) *
                          (part.granuleRate > 0 ? 1.0 * own.sampleRate / part.granuleRate : 1);
      // A damaged or hostile count could ask for days of silence.
      const double lost = std::round(span) - static_cast<double>(frames);
      const bool credible = lost >= 0 && lost <= 3600.0 * own.sampleRate;
      whole.holes.push_back({{end, credible ? std::llround(lost) : 0}, credible});
      end = whole.holes.back().frames.end();
    }
    whole.kind = std::max(whole.kind, own.kind);
    whole.floating = whole.floating || own.floating;
    whole.damaged = whole.damaged || own.damaged;
    whole.unfinished = whole.unfinished || own.unfinished;
    if (frames > 0) pieces.push_back({static_cast<int>(sources.size()), {skipped, frames}, end});
    sources.push_back(own.decode);
    checkLength(reading, end += frames);
  }
  whole.statedFrames = end;
  if (sources.size() > 1) whole.decode = joinPieces(std::move(sources), std::move(pieces), end, whole.kind);
  return whole;
}

Encoding examineFile(Reading& reading) {
  const std::shared_ptr<QIODevice> file = openForReading(reading);
  const ContainerCheck container = checkContainer(*file);
  const QByteArray start = bytesAt(*file, container.start, kSniffBytes);
  if (const auto advice = foreignFormat(start)) reading.fail(*advice);
  std::string refusal;
  if (!isOnlyForFfmpeg(start)) {
    const std::vector<AudioPart> parts = findAudioParts(reading, *file, container.start);
    try {
      return examineParts(reading, file, parts);
    } catch (const Undecodable& error) {
      // Of files that were joined, FFmpeg would read the first, and say nothing of the rest.
      const bool joined =
          std::ranges::count_if(parts, [](const AudioPart& part) { return part.bytes.size() > 0; }) > 1;
      if (joined || looksLikeText(start.left(file->size()))) throw;
      refusal = error.cause();
    }
  }
  Encoding encoding = examineWithFfmpeg(reading, refusal);
  checkFormat(reading, encoding);
  encoding.damaged = encoding.damaged || container.truncated;
  encoding.unfinished = container.unfinished;
  return encoding;
}

void warnOfHoles(Reading& reading, const Encoding& encoding) {
  const auto seconds = [&encoding](std::int64_t frames) {
    return static_cast<double>(frames) / encoding.sampleRate;
  };
  const std::vector<Encoding::Hole>& holes = encoding.holes;
  if (holes.empty()) return;
  std::int64_t lost = 0;
  for (const Encoding::Hole& hole : holes) lost += hole.frames.count;
  std::string message =
      fmt::format("the file is damaged at {:.2f} s{}", seconds(holes.front().frames.first),
                  holes.size() > 1 ? fmt::format(", and in {} places in all", holes.size()) : "");
  if (lost > 0) message += fmt::format("; {:.2f} s count as silence", seconds(lost));
  if (const auto unknown = std::ranges::find(holes, false, &Encoding::Hole::known); unknown != holes.end())
    message += fmt::format(". How much is lost cannot be known, so times from {:.2f} s on are off",
                           seconds(unknown->frames.first));
  reading.warn(message + ".");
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
  addWarnings(reading.warnings, stream.warnings());
}

}  // namespace

void refuseMixedParts(const Reading& reading, double seconds, const Encoding& before, const Encoding& after) {
  reading.fail(
      fmt::format("this file joins recordings of different formats: {}, and from {:.2f} s on {}; "
                  "convert the parts to one format, or open them one by one",
                  describeChannels(before), seconds, describeChannels(after)));
}

MemoryLimits MemoryLimits::fromEnvironment() {
  bool given = false;
  const std::int64_t samples =
      std::min<std::int64_t>(qgetenv("KERNELSCOPE_STREAM_ABOVE").toLongLong(&given), filter::kMaxSamples);
  return given ? MemoryLimits{samples, samples} : MemoryLimits{};
}

filter::Signal readAudio(Reading& reading, MemoryLimits limits) {
  Encoding encoding = examineFile(reading);
  const std::int64_t frames = encoding.statedFrames.value();
  if (frames == 0)
    reading.fail(encoding.damaged ? "the file is truncated, and holds no audio" : "the file holds no audio");

  reading.understood.insert(reading.understood.end(), {encoding.format, describeChannels(encoding)});
  if (encoding.damaged) {
    reading.warn(fmt::format(
        "the file is truncated or damaged; {:.2f} s could be read.{}",
        static_cast<double>(frames) / encoding.sampleRate,
        encoding.endsCleanly ? " Nothing shows where the rest was lost, so times may be off from the start."
                             : ""));
  }
  warnOfHoles(reading, encoding);
  if (encoding.unfinished) {
    reading.warn(
        "the header gives no length, or too short a one, as in an unfinished recording; it was read to the "
        "end.");
  }
  filter::Signal signal{
      reading.fileName(), encoding.sampleRate, std::vector<std::vector<float>>(encoding.channels),
      std::nullopt,       encoding.layout,     encoding.ceiling};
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
