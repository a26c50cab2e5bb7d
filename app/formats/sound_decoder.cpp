#include <fmt/format.h>

#include <array>

#include "app/formats/audio_decoder.h"
#include "app/formats/sound_io.h"

namespace ks::app {
namespace {

int subtypeOf(const SF_INFO& info) {
  return info.format & SF_FORMAT_SUBMASK;
}

int typeOf(const SF_INFO& info) {
  return info.format & SF_FORMAT_TYPEMASK;
}

bool isAnyOf(int value, std::initializer_list<int> values) {
  return std::ranges::find(values, value) != values.end();
}

Encoding::Kind encodingKindOf(const SF_INFO& info) {
  if (typeOf(info) == SF_FORMAT_FLAC) return Encoding::Kind::Flac;
  const bool plain = isAnyOf(
      subtypeOf(info), {SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24,
                        SF_FORMAT_PCM_32, SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE, SF_FORMAT_ULAW, SF_FORMAT_ALAW});
  return plain ? Encoding::Kind::Plain : Encoding::Kind::Stateful;
}

/// Ogg has its own order for surround channels. This gives them the order of WAV and FLAC.
SampleRows inOggOrder(const SampleRows& rows) {
  static constexpr std::array<std::array<int, 8>, 6> kPlaces{{{0, 2, 1},
                                                              {0, 1, 2, 3},
                                                              {0, 2, 1, 3, 4},
                                                              {0, 2, 1, 4, 5, 3},
                                                              {0, 2, 1, 5, 6, 4, 3},
                                                              {0, 2, 1, 6, 7, 4, 5, 3}}};
  SampleRows sorted = rows;
  if (rows.size() < 3 || rows.size() > 8) return sorted;
  for (std::size_t at = 0; at < rows.size(); ++at) sorted[at] = rows[kPlaces[rows.size() - 3][at]];
  return sorted;
}

/// libsndfile calls a WAV malformed if it does not know its codec.
std::optional<std::string> foreignCodec(int tag) {
  if (isAnyOf(tag, {0, 1, 2, 3, 6, 7, 0x11, 0x31, 0x38, 0x40, 0xFFFE})) return std::nullopt;
  if (isAnyOf(tag, {0xFF, 0x1610})) return "it is AAC inside WAV";
  if (isAnyOf(tag, {0x160, 0x161, 0x162, 0x163})) return "it is WMA inside WAV";
  if (isAnyOf(tag, {0x92, 0x2000})) return "it is AC-3 inside WAV";
  return fmt::format("it is a WAV with codec {:#06x}", tag);
}

/// How to show libsndfile a file.
struct View {
  qint64 start = 0;
  qint64 end = -1;
  std::vector<Patch> patches;
  SF_INFO raw{};  ///< set if the header is hidden
};

class SoundDecoder final : public Decoder {
 public:
  SoundDecoder(std::unique_ptr<QFile> file, const View& view)
      : file_(std::move(file)),
        io_{*file_, view.start, view.end, view.patches},
        info_(view.raw),
        sound_(io_.open(SFM_READ, info_)) {}

  bool isOpenWith(int channels) const { return sound_ && info_.channels == channels; }

  std::int64_t read(std::int64_t frames, const SampleRows& rows) override {
    frames = std::min<std::int64_t>(frames, kBlockSamples / info_.channels);
    // The commonest case is read as it lies in the file, and converted while it is sorted.
    if (subtypeOf(info_) == SF_FORMAT_PCM_16) {
      shorts_.resize(kBlockSamples);
      frames = sf_readf_short(sound_.get(), shorts_.data(), frames);
      deinterleave(shorts_.data(), frames, 0x1p-15F, rows);
    } else {
      floats_.resize(kBlockSamples);
      frames = sf_readf_float(sound_.get(), floats_.data(), frames);
      deinterleave(floats_.data(), frames, 1, typeOf(info_) == SF_FORMAT_OGG ? inOggOrder(rows) : rows);
    }
    stumbled_ = stumbled_ || sf_error(sound_.get()) != SF_ERR_NO_ERROR;
    return std::max<std::int64_t>(0, frames);
  }

  bool seek(std::int64_t frame) override { return sf_seek(sound_.get(), frame, SEEK_SET) == frame; }
  bool stumbled() const override { return stumbled_; }

 private:
  std::unique_ptr<QFile> file_;
  SoundIo io_;
  SF_INFO info_;
  SoundIo::Handle sound_;
  std::vector<short> shorts_;
  std::vector<float> floats_;
  bool stumbled_ = false;
};

}  // namespace

std::optional<Encoding> examineSound(const Reading& reading, QFile& file, const ContainerCheck& container) {
  View view{.start = container.start, .patches = container.patches};
  SF_INFO info{};
  const auto open = [&] {
    SoundIo io{file, view.start, view.end, view.patches};
    info = view.raw;
    if (io.open(SFM_READ, info)) return true;
    if (io.unrecognised) return false;
    reading.fail(
        fmt::format("the audio cannot be decoded ({}); if another program plays it, convert it to WAV "
                    "or FLAC there",
                    foreignCodec(container.waveCodec).value_or(io.whyNotOpen)));
  };
  if (!open()) return std::nullopt;

  // No size in a header takes libsndfile past 4 GB, so it is given the bare samples.
  if (container.endlessFrom >= 0 && encodingKindOf(info) == Encoding::Kind::Plain) {
    const int endian = container.bigEndian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE;
    view = {.start = container.endlessFrom,
            .end = container.samplesEnd,
            .raw = {.samplerate = info.samplerate,
                    .channels = info.channels,
                    .format = SF_FORMAT_RAW | subtypeOf(info) | endian}};
    if (!open()) return std::nullopt;
  }

  Encoding encoding{encodingKindOf(info), info.samplerate, info.channels};
  encoding.floating = isAnyOf(subtypeOf(info), {SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE, SF_FORMAT_VORBIS,
                                                SF_FORMAT_OPUS, SF_FORMAT_MPEG_LAYER_III});
  if (info.frames > 0 && info.frames < SF_COUNT_MAX) encoding.statedFrames = info.frames;
  encoding.decode = [view, channels = info.channels](std::unique_ptr<QFile> opened) {
    auto decoder = std::make_unique<SoundDecoder>(std::move(opened), view);
    return decoder->isOpenWith(channels) ? std::move(decoder) : nullptr;
  };
  return encoding;
}

}  // namespace ks::app
