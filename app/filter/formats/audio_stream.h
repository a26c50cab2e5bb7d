#pragma once

#include <filesystem>

#include "app/filter/formats/audio_decoder.h"

namespace ks::app {

/// An audio file as it was when it was opened.
class AudioFile {
 public:
  AudioFile(const QString& path, Encoding encoding);

  const Encoding& encoding() const { return encoding_; }
  const QString& path() const { return path_; }

  /// These throw Error if the file has gone, and the second also if it has changed.
  std::unique_ptr<Decoder> decode() const;
  void checkUnchanged() const;

 private:
  using Stamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;

  std::optional<Stamp> stamp() const;

  QString path_;
  QString absolute_;
  std::optional<Stamp> stamp_;
  Encoding encoding_;
};

/// What was wrong with the frames that have been read.
struct AudioFaults {
  std::int64_t nonFinite = 0;
  float peak = 0;
  bool damaged = false;
  std::int64_t missing = 0;  ///< frames that were read as silence

  void add(const AudioFaults& other);
};

/// A decoder that knows where it is, goes anywhere, and gets past damage.
class AudioCursor {
 public:
  explicit AudioCursor(const AudioFile& file) : file_(file) {}

  /// What cannot be decoded is silence. Faults before frame `countFrom` are mended but not counted.
  AudioFaults read(filter::Range range, const SampleRows& rows, std::int64_t countFrom);

  /// Whether the decoder can jump to just before `frame` and read up to it.
  bool reaches(std::int64_t frame);

  /// Decodes the whole file, to no place, and returns its length. Calls `onTheWay` with the frames so far.
  std::int64_t count(const std::function<void(std::int64_t)>& onTheWay);

  bool stumbled() const { return stumbled_ || (decoder_ && decoder_->stumbled()); }

 private:
  std::int64_t skip(std::int64_t frames);
  void restart();
  bool jump(std::int64_t frame);
  void moveTo(std::int64_t frame);
  void passDamage(std::int64_t from);

  const AudioFile& file_;
  std::unique_ptr<Decoder> decoder_;
  std::int64_t next_ = 0;  ///< the frame that the decoder gives next
  filter::Range lost_;     ///< the last stretch that could not be decoded
  bool stumbled_ = false;  ///< while counting
  std::vector<float> scratch_;
};

/// Reads any range of a file. Where seeking is exact, a long range is decoded by several threads.
class AudioStream final : public filter::FrameReader {
 public:
  explicit AudioStream(std::shared_ptr<const AudioFile> file);

  void read(filter::Range range, float* rows, std::int64_t stride) override;

  /// This one does not mind if the file has grown or changed.
  void read(filter::Range range, const SampleRows& rows);

  std::vector<std::string> warnings() const override;

 private:
  std::optional<AudioFaults> readInParts(filter::Range range, const SampleRows& rows, int parts);

  std::shared_ptr<const AudioFile> file_;
  std::vector<std::unique_ptr<AudioCursor>> cursors_;  ///< the first is where the last read ended
  AudioFaults faults_;
  std::int64_t counted_ = 0;  ///< frames before this that are read again add no faults
};

}  // namespace ks::app
