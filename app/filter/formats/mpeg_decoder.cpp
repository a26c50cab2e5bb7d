#include <mpg123.h>

#include "app/filter/formats/audio_decoder.h"
#include "app/filter/formats/joined_decoder.h"
#include "app/filter/formats/spliced_file.h"

namespace ks::app {
namespace {

/// An mpg123 handle, which decodes every frame to float and trims nothing.
class Mpeg {
 public:
  /// With `channels`, the output keeps that many, whatever later frames have. `runs` must outlive this.
  Mpeg(QIODevice& file, const Splice& runs, int channels = 0) : file_(file), runs_(runs) {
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
    offset += whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? self.at_ : self.runs_.size());
    if (offset < 0) return -1;
    return self.at_ = offset;
  }

  QIODevice& file_;
  const Splice& runs_;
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

  Splice runs;
  std::vector<off_t> index;  ///< where every kStep-th MPEG frame is shown
  std::int64_t frames = 0;   ///< MPEG frames
  struct Gap {
    std::int64_t after = 0;  ///< so many frames
    qint64 bytes = 0;
  };
  std::vector<Gap> gaps;
  std::int64_t strangers = 0;  ///< frames of another kind
  qint64 end = 0;              ///< of the last frame, in the file
  bool constantRate = true;
};

class MpegDecoder final : public Decoder {
 public:
  /// The recording begins after `delay` frames.
  MpegDecoder(std::shared_ptr<QIODevice> file, Layout layout, int channels, std::int64_t delay)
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
  std::shared_ptr<QIODevice> file_;
  Layout layout_;
  Mpeg mpeg_;
  std::int64_t delay_;
  std::vector<float> block_ = std::vector<float>(kBlockSamples);
};

/// What all frames of a recording share: version, layer, sample rate, and whether they state a bit rate.
unsigned long streamBitsOf(unsigned long header) {
  return (header & 0xFFFE'0C00) | ((header & 0xF000) == 0 ? 1 : 0);
}

/// Refuses a file in which frames of another format follow each other, as they do not by chance.
class FormatWatch {
 public:
  FormatWatch(const Reading& reading, const Mpeg& mpeg) : reading_(reading), mpeg_(mpeg) {}

  void add(bool sameStream, qint64 at, qint64 end, std::int64_t framesBefore) {
    constexpr int kMostInARow = 8;
    mpg123_frameinfo info{};
    mpg123_info(mpeg_.get(), &info);
    const int channels = info.mode == MPG123_M_MONO ? 1 : 2;
    inARow_ = sameStream && channels == mpeg_.channels() ? 0 : (at == end_ ? inARow_ + 1 : 1);
    end_ = end;
    if (inARow_ == 1) seconds_ = static_cast<double>(framesBefore * perFrame_) / mpeg_.rate();
    if (inARow_ > kMostInARow) {
      refuseMixedParts(reading_, seconds_, {.sampleRate = mpeg_.rate(), .channels = mpeg_.channels()},
                       {.sampleRate = static_cast<int>(info.rate), .channels = channels});
    }
  }

 private:
  const Reading& reading_;
  const Mpeg& mpeg_;
  std::int64_t perFrame_ = mpg123_spf(mpeg_.get());
  int inARow_ = 0;
  qint64 end_ = 0;
  double seconds_ = 0;
};

Layout walkFrames(const Reading& reading, const Mpeg& mpeg, QIODevice& file, qint64 start) {
  struct Frame {
    qint64 at = 0;
    qint64 end = 0;
    unsigned long header = 0;
  };
  Layout layout;
  unsigned long first = 0;
  const auto keep = [&](const Frame& frame) {
    constexpr unsigned long kBitRateBits = 0xF000;
    layout.constantRate = layout.constantRate && ((frame.header ^ first) & kBitRateBits) == 0;
    if (layout.frames > 0 && frame.at != layout.end && !isTagAt(file, layout.end))
      layout.gaps.push_back({layout.frames, frame.at - layout.end});
    if (layout.frames++ % Layout::kStep == 0) {
      layout.index.push_back(layout.runs.size());
      reading.progress(static_cast<double>(frame.at) / static_cast<double>(file.size()));
    }
    layout.end = frame.end;
    layout.runs.append(frame.at, frame.end - frame.at);
  };

  FormatWatch watch(reading, mpeg);
  Frame doubtful;  // after a gap, it counts only if another follows: damage has headers by chance
  for (int status = MPG123_OK; status == MPG123_OK || status == MPG123_NEW_FORMAT;
       status = mpg123_framebyframe_next(mpeg.get())) {
    Frame frame{start + mpg123_framepos(mpeg.get())};
    std::size_t bodyBytes = 0;
    mpg123_framedata(mpeg.get(), &frame.header, nullptr, &bodyBytes);
    frame.end = frame.at + 4 + static_cast<qint64>(bodyBytes);
    if (layout.frames == 0) first = frame.header;
    const bool sameStream = streamBitsOf(frame.header) == streamBitsOf(first);
    watch.add(sameStream, frame.at, frame.end, layout.frames);
    if (!sameStream) {
      ++layout.strangers;
      continue;
    }
    if (layout.frames > 0 && frame.at == doubtful.end) keep(doubtful);
    if (layout.frames == 0 || frame.at == layout.end) {
      keep(frame);
    } else {
      doubtful = frame;
    }
  }
  return layout;
}

/// What each gap has cost, in MPEG frames. At a constant bit rate, damage that has kept its place is a whole
/// number of frames long. One other gap is known if the header has told how many are `missing` in all.
std::vector<Encoding::Hole> holesIn(const Layout& layout, std::optional<std::int64_t> missing) {
  constexpr double kPaddingBytes = 1.5;
  const double frameBytes = static_cast<double>(layout.runs.size()) / static_cast<double>(layout.frames);
  std::vector<Encoding::Hole> holes;
  for (const auto& [after, bytes] : layout.gaps) {
    const double frames = std::round(static_cast<double>(bytes) / frameBytes);
    // The mean length of a frame is good to a byte over all the frames.
    const double doubt = kPaddingBytes + frames / static_cast<double>(layout.frames);
    holes.push_back(
        {{after, std::llround(frames)},
         layout.constantRate && std::abs(static_cast<double>(bytes) - frames * frameBytes) <= doubt});
    if (missing && holes.back().known) *missing -= holes.back().frames.count;
  }
  if (missing >= 0 && std::ranges::count(holes, false, &Encoding::Hole::known) == 1) {
    Encoding::Hole& hole = *std::ranges::find(holes, false, &Encoding::Hole::known);
    hole = {{hole.frames.first, *missing}};
  }
  return holes;
}

/// Puts silence where the holes are, and over the frames that they spoil: the one before, whose end may be
/// lost, and the `spoilt` ones after, which draw on bytes that are.
void openHoles(Encoding& encoding, std::span<const Encoding::Hole> holes, std::int64_t perFrame,
               std::int64_t delay, std::int64_t spoilt) {
  const std::int64_t decoded = encoding.statedFrames.value();
  std::vector<AudioPiece> pieces;
  std::int64_t from = 0;
  std::int64_t added = 0;
  for (const Encoding::Hole& hole : holes) {
    const std::int64_t end = std::clamp((hole.frames.first - 1) * perFrame - delay, from, decoded);
    if (end > from) pieces.push_back({0, {from, end - from}, from + added});
    from = std::clamp((hole.frames.first + spoilt) * perFrame - delay, end, decoded);
    encoding.holes.push_back({{end + added, from - end + hole.frames.count * perFrame}, hole.known});
    added += hole.frames.count * perFrame;
  }
  if (decoded > from) pieces.push_back({0, {from, decoded - from}, from + added});
  encoding.statedFrames = decoded + added;
  encoding.decode = joinPieces({encoding.decode}, std::move(pieces), decoded + added, encoding.kind);
}

}  // namespace

std::optional<Encoding> examineMpeg(const Reading& reading, QIODevice& file, qint64 start) {
  const Splice all(start, file.size() - start);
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
  if (layout.frames < 2 || 4 * std::ssize(layout.gaps) > layout.frames)
    return std::nullopt;                      // any data has a few headers
  constexpr std::int64_t kMostByChance = 40;  // in a picture at the end, say
  const bool framesFollow = bytesAt(file, layout.end, 1) == "\xFF" || layout.strangers > kMostByChance;
  const std::vector<Encoding::Hole> holes = holesIn(
      layout, counted && !framesFollow ? std::optional(promised / perFrame - layout.frames) : std::nullopt);
  std::int64_t total = layout.frames * perFrame;
  for (const Encoding::Hole& hole : holes) total += hole.frames.count * perFrame;
  Encoding encoding{.kind = Encoding::Kind::Stateful,
                    .sampleRate = mpeg.rate(),
                    .channels = mpeg.channels(),
                    .floating = true,
                    .statedFrames = std::max<std::int64_t>(
                        0, layout.frames * perFrame - delay - (total == promised ? padding : 0)),
                    .damaged = framesFollow || (counted && total + perFrame < promised),
                    .endsCleanly = layout.end == file.size() || isTagAt(file, layout.end),
                    .decode = [layout, channels = mpeg.channels(), delay](std::shared_ptr<QIODevice> opened) {
                      auto decoder =
                          std::make_unique<MpegDecoder>(std::move(opened), layout, channels, delay);
                      return decoder->seek(0) ? std::move(decoder) : nullptr;
                    }};
  constexpr std::int64_t kReservoirBytes = 511;  // how far back a frame's data may begin
  const std::int64_t spoilt = 3 + kReservoirBytes * layout.frames / layout.runs.size();
  if (!holes.empty()) openHoles(encoding, holes, perFrame, delay, spoilt);
  return encoding;
}

}  // namespace ks::app
