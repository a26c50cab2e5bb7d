#include <mpg123.h>

#include "app/formats/audio_decoder.h"

namespace ks::app {
namespace {

/// Stretches of a file that are shown as one.
struct Runs {
  struct Run {
    qint64 shownAt = 0;
    qint64 fileAt = 0;
  };

  std::vector<Run> runs;
  qint64 size = 0;

  void append(qint64 fileAt, qint64 bytes) {
    if (runs.empty() || fileAt - size != runs.back().fileAt - runs.back().shownAt)
      runs.push_back({size, fileAt});
    size += bytes;
  }

  qint64 read(QFile& file, qint64 at, char* bytes, qint64 count) const {
    qint64 done = 0;
    for (qint64 got = 1; got > 0 && done < count && at < size; at += got, done += got) {
      const auto next = std::ranges::upper_bound(runs, at, {}, &Run::shownAt);
      const Run& run = *std::prev(next);
      const qint64 from = run.fileAt + at - run.shownAt;
      const qint64 wanted = std::min(count - done, (next == runs.end() ? size : next->shownAt) - at);
      got = file.pos() == from || file.seek(from) ? std::max<qint64>(0, file.read(bytes + done, wanted)) : 0;
    }
    return done;
  }
};

/// An mpg123 handle, which decodes every frame to float and trims nothing.
class Mpeg {
 public:
  /// With `channels`, the output keeps that many, whatever later frames have. `runs` must outlive this.
  Mpeg(QFile& file, const Runs& runs, int channels = 0) : file_(file), runs_(runs) {
    if (!handle_) throw std::bad_alloc();
    const long keep = channels == 0 ? 0 : (channels == 1 ? MPG123_MONO_MIX : MPG123_FORCE_STEREO);
    mpg123_param(get(), MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2 | keep, 0);
    if (channels > 0) mpg123_param(get(), MPG123_ADD_FLAGS, MPG123_IGNORE_INFOFRAME, 0);
    mpg123_param(get(), MPG123_REMOVE_FLAGS, MPG123_GAPLESS, 0);
    constexpr long kLongestDamage = 1 << 22;
    mpg123_param(get(), MPG123_RESYNC_LIMIT, kLongestDamage, 0);
    mpg123_replace_reader_handle(get(), read, seek, nullptr);
    int encoding = 0;
    open_ = mpg123_open_handle(get(), this) == MPG123_OK &&
            mpg123_getformat(get(), &rate_, &channels_, &encoding) == MPG123_OK &&
            encoding == MPG123_ENC_FLOAT_32;
  }
  Mpeg(const Mpeg&) = delete;
  Mpeg& operator=(const Mpeg&) = delete;

  mpg123_handle* get() const { return handle_.get(); }
  bool isOpen() const { return open_; }
  int rate() const { return static_cast<int>(rate_); }
  int channels() const { return channels_; }

  /// One of the numbers in the encoder's header; 0 if there is none.
  std::int64_t stated(mpg123_state key) const {
    long value = 0;
    mpg123_getstate(get(), key, &value, nullptr);
    return std::max(0L, value);
  }

 private:
  static mpg123_ssize_t read(void* user, void* bytes, std::size_t count) {
    Mpeg& self = *static_cast<Mpeg*>(user);
    const qint64 got =
        self.runs_.read(self.file_, self.at_, static_cast<char*>(bytes), static_cast<qint64>(count));
    self.at_ += got;
    return got;
  }

  static off_t seek(void* user, off_t offset, int whence) {
    Mpeg& self = *static_cast<Mpeg*>(user);
    offset += whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? self.at_ : self.runs_.size);
    if (offset < 0) return -1;
    return self.at_ = offset;
  }

  QFile& file_;
  const Runs& runs_;
  qint64 at_ = 0;
  std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> handle_{mpg123_new(nullptr, nullptr),
                                                                   mpg123_delete};
  long rate_ = 0;
  int channels_ = 0;
  bool open_ = false;
};

/// A file's good frames. Decoders are shown nothing else, since they take some damage for a change of format.
struct Layout {
  static constexpr off_t kStep = 64;

  Runs runs;
  std::vector<off_t> index;  ///< where every kStep-th MPEG frame is shown
  std::int64_t frames = 0;   ///< MPEG frames
  std::int64_t gaps = 0;
  std::int64_t strangers = 0;  ///< frames of another kind
  qint64 end = 0;              ///< of the last frame, in the file
};

class MpegDecoder final : public Decoder {
 public:
  /// The recording begins after `delay` frames.
  MpegDecoder(std::unique_ptr<QFile> file, Layout layout, int channels, std::int64_t delay)
      : file_(std::move(file)),
        layout_(std::move(layout)),
        mpeg_(*file_, layout_.runs, channels),
        delay_(delay) {
    if (mpeg_.isOpen())
      mpg123_set_index(mpeg_.get(), layout_.index.data(), Layout::kStep, layout_.index.size());
  }

  std::int64_t read(std::int64_t frames, const SampleRows& rows) override {
    const std::size_t frameBytes = sizeof(float) * rows.size();
    const std::size_t wanted = std::min(frames * frameBytes, sizeof(float) * block_.size());
    std::size_t bytes = 0;
    int status = MPG123_NEW_FORMAT;
    while (status == MPG123_NEW_FORMAT && bytes == 0)
      status = mpg123_read(mpeg_.get(), block_.data(), wanted, &bytes);
    frames = static_cast<std::int64_t>(bytes / frameBytes);
    deinterleave(block_.data(), frames, 1, rows);
    return frames;
  }

  bool seek(std::int64_t frame) override {
    return mpeg_.isOpen() && mpg123_seek(mpeg_.get(), frame + delay_, SEEK_SET) == frame + delay_;
  }

  bool stumbled() const override { return false; }  // examineMpeg has seen every gap

 private:
  std::unique_ptr<QFile> file_;
  Layout layout_;
  Mpeg mpeg_;
  std::int64_t delay_;
  std::vector<float> block_ = std::vector<float>(kBlockSamples);
};

/// What all frames of a recording share: version, layer, sample rate, and whether they state a bit rate.
unsigned long streamBitsOf(unsigned long header) {
  return (header & 0xFFFE'0C00) | ((header & 0xF000) == 0 ? 1 : 0);
}

Layout walkFrames(const Reading& reading, const Mpeg& mpeg, QFile& file, qint64 start) {
  Layout layout;
  unsigned long kind = 0;
  for (int status = MPG123_OK; status == MPG123_OK || status == MPG123_NEW_FORMAT;
       status = mpg123_framebyframe_next(mpeg.get())) {
    const qint64 at = start + mpg123_framepos(mpeg.get());
    unsigned long header = 0;
    std::size_t bodyBytes = 0;
    mpg123_framedata(mpeg.get(), &header, nullptr, &bodyBytes);
    if (layout.frames == 0) kind = streamBitsOf(header);
    if (streamBitsOf(header) != kind) {
      ++layout.strangers;
      continue;
    }
    if (layout.frames > 0 && at != layout.end && !isTagAt(file, layout.end)) ++layout.gaps;
    if (layout.frames++ % Layout::kStep == 0) {
      layout.index.push_back(layout.runs.size);
      reading.progress(static_cast<double>(at) / static_cast<double>(file.size()));
    }
    layout.end = at + 4 + static_cast<qint64>(bodyBytes);
    layout.runs.append(at, layout.end - at);
  }
  return layout;
}

}  // namespace

std::optional<Encoding> examineMpeg(const Reading& reading, QFile& file, qint64 start) {
  Runs all;
  all.append(start, file.size() - start);
  const Mpeg mpeg(file, all);
  if (!mpeg.isOpen()) return std::nullopt;
  const std::int64_t perFrame = mpg123_spf(mpeg.get());
  const std::int64_t promised = mpg123_length(mpeg.get());  // only a guess, without a Xing header
  const QByteArray lead = bytesAt(file, start, std::min<qint64>(mpg123_framepos(mpeg.get()), 1 << 17));
  const bool counted = lead.contains("Xing") || lead.contains("Info");
  constexpr std::int64_t kDecoderDelay = 529;
  const std::int64_t delay = counted ? mpeg.stated(MPG123_ENC_DELAY) + kDecoderDelay : 0;
  const std::int64_t padding = std::max<std::int64_t>(0, mpeg.stated(MPG123_ENC_PADDING) - kDecoderDelay);

  const Layout layout = walkFrames(reading, mpeg, file, start);
  if (layout.frames < 2 || 4 * layout.gaps > layout.frames)
    return std::nullopt;  // any data has a few headers
  const std::int64_t total = layout.frames * perFrame;
  constexpr std::int64_t kMostByChance = 40;  // in a picture at the end, say
  const bool framesFollow = bytesAt(file, layout.end, 1) == "\xFF" || layout.strangers > kMostByChance;
  return Encoding{
      .kind = Encoding::Kind::Stateful,
      .sampleRate = mpeg.rate(),
      .channels = mpeg.channels(),
      .floating = true,
      .statedFrames = std::max<std::int64_t>(0, total - delay - (total == promised ? padding : 0)),
      .damaged = layout.gaps > 0 || framesFollow || (counted && total + perFrame < promised),
      .decode = [layout, channels = mpeg.channels(), delay](std::unique_ptr<QFile> opened) {
        auto decoder = std::make_unique<MpegDecoder>(std::move(opened), layout, channels, delay);
        return decoder->seek(0) ? std::move(decoder) : nullptr;
      }};
}

}  // namespace ks::app
