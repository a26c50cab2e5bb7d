#include <mpg123.h>

#include "app/formats/audio_decoder.h"

namespace ks::app {
namespace {

/// An mpg123 handle on a file from `start` on, which decodes every frame to float and trims nothing.
class Mpeg {
 public:
  /// With a `rate`, the output keeps that and `channels`, whatever later frames have.
  Mpeg(QFile& file, qint64 start, long rate = 0, int channels = 0) : file_(file), start_(start) {
    if (!handle_) throw std::bad_alloc();
    mpg123_param(get(), MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2, 0);
    mpg123_param(get(), MPG123_REMOVE_FLAGS, MPG123_GAPLESS | MPG123_AUTO_RESAMPLE, 0);
    constexpr long kLongestDamage = 1 << 22;
    mpg123_param(get(), MPG123_RESYNC_LIMIT, kLongestDamage, 0);
    if (rate > 0) {
      mpg123_format_none(get());
      mpg123_format(get(), rate, channels, MPG123_ENC_FLOAT_32);
    }
    mpg123_replace_reader_handle(get(), read, seek, nullptr);
    file_.seek(start_);
    int encoding = 0;
    open_ = mpg123_open_handle(get(), this) == MPG123_OK &&
            mpg123_getformat(get(), &rate_, &channels_, &encoding) == MPG123_OK;
  }
  Mpeg(const Mpeg&) = delete;
  Mpeg& operator=(const Mpeg&) = delete;

  mpg123_handle* get() const { return handle_.get(); }
  bool isOpen() const { return open_; }
  long rate() const { return rate_; }
  int channels() const { return channels_; }

  /// One of the numbers in the encoder's header; 0 if there is none.
  std::int64_t stated(mpg123_state key) const {
    long value = 0;
    mpg123_getstate(get(), key, &value, nullptr);
    return std::max(0L, value);
  }

 private:
  static ssize_t read(void* user, void* bytes, std::size_t count) {
    return static_cast<Mpeg*>(user)->file_.read(static_cast<char*>(bytes), static_cast<qint64>(count));
  }

  static off_t seek(void* user, off_t offset, int whence) {
    const Mpeg& self = *static_cast<Mpeg*>(user);
    const qint64 to =
        offset +
        (whence == SEEK_SET ? self.start_ : (whence == SEEK_CUR ? self.file_.pos() : self.file_.size()));
    return to >= self.start_ && self.file_.seek(to) ? to - self.start_ : -1;
  }

  QFile& file_;
  qint64 start_;
  std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> handle_{mpg123_new(nullptr, nullptr),
                                                                   mpg123_delete};
  long rate_ = 0;
  int channels_ = 0;
  bool open_ = false;
};

/// What a decoder needs to find any frame at once.
struct Layout {
  qint64 start = 0;
  long rate = 0;
  int channels = 0;
  std::int64_t delay = 0;    ///< the frames before the recording begins
  std::vector<off_t> index;  ///< where every `step`th MPEG frame lies
  off_t step = 1;
};

class MpegDecoder final : public Decoder {
 public:
  MpegDecoder(std::unique_ptr<QFile> file, Layout layout)
      : file_(std::move(file)),
        mpeg_(*file_, layout.start, layout.rate, layout.channels),
        delay_(layout.delay) {
    if (mpeg_.isOpen()) mpg123_set_index(mpeg_.get(), layout.index.data(), layout.step, layout.index.size());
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
  Mpeg mpeg_;
  std::int64_t delay_;
  std::vector<float> block_ = std::vector<float>(kBlockSamples);
};

struct Walk {
  std::int64_t frames = 0;  ///< MPEG frames
  std::int64_t gaps = 0;
  qint64 end = 0;  ///< of the last frame
};

/// Goes from header to header, which fills the handle's index.
Walk walkFrames(const Reading& reading, const Mpeg& mpeg, QFile& file, qint64 start) {
  Walk walk;
  for (int status = MPG123_OK; status == MPG123_OK || status == MPG123_NEW_FORMAT;
       status = mpg123_framebyframe_next(mpeg.get())) {
    const qint64 at = start + mpg123_framepos(mpeg.get());
    if (walk.frames > 0 && at != walk.end) {
      const qint64 resume = file.pos();
      if (!isTagAt(file, walk.end)) ++walk.gaps;
      file.seek(resume);
    }
    std::size_t bodyBytes = 0;
    mpg123_framedata(mpeg.get(), nullptr, nullptr, &bodyBytes);
    walk.end = at + 4 + static_cast<qint64>(bodyBytes);
    if (++walk.frames % 4096 == 0)
      reading.progress(static_cast<double>(at) / static_cast<double>(file.size()));
  }
  return walk;
}

}  // namespace

std::optional<Encoding> examineMpeg(const Reading& reading, QFile& file, qint64 start) {
  const Mpeg mpeg(file, start);
  if (!mpeg.isOpen()) return std::nullopt;
  const std::int64_t perFrame = mpg123_spf(mpeg.get());
  const std::int64_t promised = mpg123_length(mpeg.get());  // only a guess, without a Xing header
  const qint64 leadBytes = std::min<qint64>(mpg123_framepos(mpeg.get()), 1 << 17);
  const Walk walk = walkFrames(reading, mpeg, file, start);
  if (walk.frames < 2 || 4 * walk.gaps > walk.frames) return std::nullopt;  // any data has some such headers

  const QByteArray lead = bytesAt(file, start, leadBytes);
  const bool counted = lead.contains("Xing") || lead.contains("Info");
  const std::int64_t total = walk.frames * perFrame;
  constexpr std::int64_t kDecoderDelay = 529;
  const std::int64_t delay = counted ? mpeg.stated(MPG123_ENC_DELAY) + kDecoderDelay : 0;
  const std::int64_t padding =
      counted && total == promised
          ? std::max<std::int64_t>(0, mpeg.stated(MPG123_ENC_PADDING) - kDecoderDelay)
          : 0;

  Layout layout{start, mpeg.rate(), mpeg.channels(), delay};
  off_t* offsets = nullptr;
  std::size_t count = 0;
  mpg123_index(mpeg.get(), &offsets, &layout.step, &count);
  layout.index.assign(offsets, offsets + count);

  const bool cutInAFrame = bytesAt(file, walk.end, 1) == "\xFF";
  return Encoding{.kind = Encoding::Kind::Stateful,
                  .sampleRate = static_cast<int>(layout.rate),
                  .channels = layout.channels,
                  .floating = true,
                  .statedFrames = std::max<std::int64_t>(0, total - delay - padding),
                  .damaged = walk.gaps > 0 || cutInAFrame || (counted && total + perFrame < promised),
                  .decode = [layout](std::unique_ptr<QFile> opened) {
                    auto decoder = std::make_unique<MpegDecoder>(std::move(opened), layout);
                    return decoder->seek(0) ? std::move(decoder) : nullptr;
                  }};
}

}  // namespace ks::app
