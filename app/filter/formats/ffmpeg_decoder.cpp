// FFmpeg cannot seek to a sample in most formats. So it decodes the whole file once, into a temporary WAV of
// floats, which is then read like any other.

#include <fmt/format.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStorageInfo>

#include "app/filter/formats/audio_decoder.h"
#include "app/io/converter.h"
#include "app/io/text.h"

namespace ks::app {
namespace {

constexpr qint64 kMaxDecodedBytes = qint64{16} << 30;

/// FFmpeg picks among these by content. None is a playlist, and MP4's references to other files are off by
/// default.
constexpr const char* kDemuxers =
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dsf,dts,dv,eac3,flac,flv,iff,loas,matroska,mov,mpc,mpc8,mpeg,mpegts,"
    "mxf,"
    "nistsphere,ogg,oma,rm,shn,tak,truehd,tta,voc,w64,wav,wv";

QStringList confinedInput() {
  return {"-v", "level+warning", "-protocol_whitelist", "file", "-format_whitelist", kDemuxers,
          "-i", "file:input"};
}

QStringList errorsOf(const Converter::Outcome& outcome) {
  static const QRegularExpression kError(R"(^.*?\[(error|fatal)\] (file:input: )?)");
  return outcome.complaints.filter(kError).replaceInStrings(kError, "");
}

/// The first sound track.
struct Track {
  QString codec;
  std::string format;  ///< such as "MP4 (AAC)"
  int bits = 0;
  double bytes = 0;          ///< when decoded, going by the length that is stated or guessed
  double statedSeconds = 0;  ///< 0 unless the file states it
};

Track probeTrack(Reading& reading, const Converter& ffmpeg, const std::string& refusal) {
  constexpr int kLeastScore = 25;  // below that, FFmpeg itself doubts the format
  constexpr qsizetype kLongestReport = 1 << 20;
  QByteArray report;
  const Converter::Outcome outcome = ffmpeg.run(
      "ffprobe",
      confinedInput() << "-of"
                      << "json"
                      << "-select_streams"
                      << "a"
                      << "-show_entries"
                      << "format=format_name,duration,probe_score:"
                         "stream=codec_name,sample_rate,channels,bits_per_raw_sample,duration",
      [&report](const QByteArray& piece) { report += piece.left(kLongestReport - report.size()); });
  const QJsonDocument json = QJsonDocument::fromJson(report);
  const QJsonValue container = json["format"];
  const QJsonArray tracks = json["streams"].toArray();
  if (!outcome.succeeded || container["probe_score"].toInt() < kLeastScore || tracks.isEmpty()) {
    if (!refusal.empty()) reading.fail(refusal);
    const QString why = errorsOf(outcome).value(0);
    reading.fail(why.isEmpty() ? "the file holds no audio"
                               : "the file is truncated or damaged: FFmpeg says " + quote(why.toStdString()));
  }
  if (tracks.size() > 1)
    reading.warn(fmt::format("only the first of its {} sound tracks was read.", tracks.size()));

  const QJsonValue first = tracks.first();
  const auto number = [](const QJsonValue& value) { return value.toVariant().toDouble(); };
  QString name = container["format_name"].toString().section(',', 0, 0).toUpper();
  name.replace("MOV", "MP4").replace("MATROSKA", "WebM or Matroska");
  Track track{first["codec_name"].toString("an unknown codec")};
  const QString codec = first["codec_name"].isString() ? track.codec.toUpper() : track.codec;
  track.format = (codec == name ? name : name + " (" + codec + ")").toStdString();
  track.bits = first["bits_per_raw_sample"].toString().toInt();
  if (outcome.complaints.filter("Estimating duration").isEmpty())
    track.statedSeconds = number(first["duration"]);
  track.bytes = number(first["duration"].isString() ? first["duration"] : container["duration"]) *
                number(first["sample_rate"]) * number(first["channels"]) * sizeof(float);
  return track;
}

Converter::Outcome decodeTrack(const Reading& reading, const Converter& ffmpeg, const Track& track,
                               QFile& wave) {
  const auto room = static_cast<double>(QStorageInfo(QFileInfo(wave).path()).bytesAvailable());
  const auto checkSize = [&](double bytes) {
    if (bytes > kMaxDecodedBytes) {
      reading.fail(
          fmt::format("the limit for audio that FFmpeg decodes is {} GB of floats; convert it to FLAC",
                      kMaxDecodedBytes >> 30));
    }
    if (bytes > room)
      reading.fail("the temporary folder has no room for the decoded audio; convert it to FLAC");
  };
  checkSize(track.bytes);
  // Left to itself, FFmpeg would name loudspeakers, resample a change of format, and compress AC-3's range.
  QStringList arguments{"-nostdin", "-guess_layout_max", "0", "-reinit_filter", "0"};
  if (track.codec.endsWith("ac3"))
    arguments << "-drc_scale"
              << "0";
  arguments << confinedInput() << "-map"
            << "0:a:0"
            << "-map_metadata"
            << "-1"
            << "-c:a"
            << "pcm_f32le"
            << "-f"
            << "wav"
            << "pipe:1";
  return ffmpeg.run("ffmpeg", arguments, [&](const QByteArray& piece) {
    const auto bytes = static_cast<double>(wave.pos() + piece.size());
    checkSize(bytes);
    if (wave.write(piece) != piece.size())
      reading.fail("the decoded audio cannot be written to the temporary folder: " +
                   wave.errorString().toStdString());
    reading.progress(track.bytes > 0 ? std::min(1.0, bytes / track.bytes) : 0);
  });
}

}  // namespace

Encoding examineWithFfmpeg(Reading& reading, const std::string& refusal) {
  Converter ffmpeg(
      reading, refusal.empty() ? "reading this format needs FFmpeg" : refusal + "; it may open with FFmpeg",
      "ffmpeg");
  ffmpeg.link(reading.path, "input");
  const Track track = probeTrack(reading, ffmpeg, refusal);

  const auto folder = std::make_shared<const ScratchFolder>();
  QFile wave(folder->path() + "/decoded.wav");
  if (folder->path().isEmpty() || !wave.open(QIODevice::ReadWrite | QIODevice::Unbuffered))
    reading.fail("there is no temporary folder to decode it in");
  const Converter::Outcome outcome = decodeTrack(reading, ffmpeg, track, wave);
  const QStringList errors = errorsOf(outcome);
  std::optional<Encoding> encoding =
      unlessItFails([&] { return examineSound(reading, wave, checkContainer(wave)); }).value_or(std::nullopt);
  if (!encoding || !encoding->statedFrames) {
    reading.fail(fmt::format("FFmpeg cannot decode this {}{}: {}", track.format,
                             track.bits > 0 ? fmt::format(" with {} bits a sample", track.bits) : "",
                             oneLine(errors.value(0, "it finds no samples").toStdString())));
  }
  std::int64_t& frames = *encoding->statedFrames;
  const double seconds = static_cast<double>(frames) / encoding->sampleRate;
  if (!errors.filter("Changing audio frame properties").isEmpty()) {
    reading.fail(
        fmt::format("this file joins recordings of different formats, at {:.2f} s; convert the parts to one "
                    "format, or open them one by one",
                    seconds));
  }

  constexpr double kSlackSeconds = 0.2;  // for a codec's delay
  constexpr std::int64_t kMostPadding = 2048;
  encoding->damaged = !outcome.succeeded || !errors.isEmpty() ||
                      seconds < track.statedSeconds - kSlackSeconds ||
                      !outcome.complaints.filter("corrupt").isEmpty();
  encoding->endsCleanly = true;
  // AAC fills up its last frame, and FFmpeg before 6 leaves that in.
  if (const double padding = (seconds - track.statedSeconds) * encoding->sampleRate;
      track.format == "MP4 (AAC)" && track.statedSeconds > 0 && padding > 0 && padding < kMostPadding)
    frames -= std::llround(padding);
  if (!track.codec.startsWith("pcm_")) encoding->kind = Encoding::Kind::Stateful;
  encoding->format = track.format + " through FFmpeg";
  encoding->decode = [folder, path = wave.fileName(),
                      decode = encoding->decode](const std::shared_ptr<QIODevice>&) {
    auto file = std::make_shared<QFile>(path);
    return file->open(QIODevice::ReadOnly) ? decode(std::move(file)) : nullptr;
  };
  return *encoding;
}

}  // namespace ks::app
