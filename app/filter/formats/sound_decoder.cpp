#include <fmt/format.h>

#include <array>
#include <bit>
#include <numeric>

#include "app/filter/formats/audio_decoder.h"
#include "app/filter/formats/sound_io.h"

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

/// The loudspeaker of each channel as it lies in the file; empty if the file does not say.
std::vector<std::uint32_t> speakersOf(SNDFILE* sound, const SF_INFO& info, const ContainerCheck& container) {
  using namespace filter;
  std::vector<std::uint32_t> speakers;
  const auto inOrderOf = [&](std::uint32_t layout) {
    for (int channel = 0; channel < info.channels; ++channel) speakers.push_back(speakerOf(layout, channel));
  };
  const std::uint32_t usual = usualLayout(info.channels);
  if (container.layout) {
    inOrderOf(*container.layout);
  } else if (typeOf(info) == SF_FORMAT_FLAC) {
    constexpr std::uint32_t kBackToSides = kBackLeft | kBackRight | kSideLeft | kSideRight;
    inOrderOf(info.channels == 5 || info.channels == 6 ? usual ^ kBackToSides : usual);
  } else if (typeOf(info) == SF_FORMAT_OGG) {
    for (const std::uint32_t speaker : {kFrontLeft, kFrontCentre, kFrontRight, kSideLeft, kSideRight,
                                        kBackLeft, kBackRight, kBackCentre, kLowFrequency}) {
      if ((usual & speaker) != 0) speakers.push_back(speaker);
    }
  } else if (std::vector<int> names(info.channels);
             sf_command(sound, SFC_GET_CHANNEL_MAP_INFO, names.data(),
                        static_cast<int>(sizeof(int) * names.size())) == SF_TRUE) {
    for (int name : names) {
      if (name >= SF_CHANNEL_MAP_FRONT_LEFT && name <= SF_CHANNEL_MAP_FRONT_CENTER)
        name += SF_CHANNEL_MAP_LEFT - SF_CHANNEL_MAP_FRONT_LEFT;
      speakers.push_back(1U << (std::ranges::find(kSoundSpeakers, name) - kSoundSpeakers.begin()));
    }
  }
  const std::uint32_t layout = std::reduce(speakers.begin(), speakers.end(), 0U, std::bit_or());
  const bool whole = std::popcount(layout) == info.channels && layout < 1U << kSpeakerBits;
  return whole && (info.channels > 2 || layout != usual) ? speakers : std::vector<std::uint32_t>();
}

float ceilingOf(const SF_INFO& info) {
  if (isAnyOf(subtypeOf(info), {SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8})) return 127 / 128.0F;
  if (subtypeOf(info) == SF_FORMAT_ULAW) return 32124 / 32768.0F;
  return subtypeOf(info) == SF_FORMAT_ALAW ? 32256 / 32768.0F : Encoding().ceiling;
}

std::string formatName(int format) {
  SF_FORMAT_INFO info{.format = format};
  sf_command(nullptr, SFC_GET_FORMAT_INFO, &info, sizeof info);
  const std::string name = info.name != nullptr ? info.name : "";
  return name.substr(0, name.find(" ("));
}

/// How to show libsndfile a file.
struct View {
  qint64 start = 0;
  qint64 end = -1;
  std::vector<Patch> patches;
  SF_INFO raw{};            ///< set if the header is hidden
  std::vector<int> places;  ///< of the file's channels in the order of the layout; may be empty
};

class SoundDecoder final : public Decoder {
 public:
  SoundDecoder(std::shared_ptr<QIODevice> file, const View& view)
      : file_(std::move(file)),
        places_(view.places),
        io_{*file_, view.start, view.end, view.patches},
        info_(view.raw),
        sound_(io_.open(SFM_READ, info_)) {}

  bool isOpenWith(int channels) const { return sound_ && info_.channels == channels; }

  std::int64_t read(std::int64_t frames, const SampleRows& rows) override {
    frames = std::min<std::int64_t>(frames, kBlockSamples / info_.channels);
    SampleRows sorted = rows;
    for (std::size_t channel = 0; channel < places_.size(); ++channel)
      sorted[channel] = rows[places_[channel]];
    // The commonest case is read as it lies in the file, and converted while it is sorted.
    if (subtypeOf(info_) == SF_FORMAT_PCM_16) {
      shorts_.resize(kBlockSamples);
      frames = sf_readf_short(sound_.get(), shorts_.data(), frames);
      deinterleave(shorts_.data(), frames, 0x1p-15F, sorted);
    } else {
      floats_.resize(kBlockSamples);
      frames = sf_readf_float(sound_.get(), floats_.data(), frames);
      deinterleave(floats_.data(), frames, 1, sorted);
    }
    stumbled_ = stumbled_ || sf_error(sound_.get()) != SF_ERR_NO_ERROR;
    return std::max<std::int64_t>(0, frames);
  }

  bool seek(std::int64_t frame) override { return sf_seek(sound_.get(), frame, SEEK_SET) == frame; }
  bool stumbled() const override { return stumbled_; }

 private:
  std::shared_ptr<QIODevice> file_;
  std::vector<int> places_;
  SoundIo io_;
  SF_INFO info_;
  SoundIo::Handle sound_;
  std::vector<short> shorts_;
  std::vector<float> floats_;
  bool stumbled_ = false;
};

}  // namespace

std::optional<Encoding> examineSound(const Reading& reading, QIODevice& file,
                                     const ContainerCheck& container) {
  View view{.start = container.start, .patches = container.patches};
  SF_INFO info{};
  std::vector<std::uint32_t> speakers;
  const auto open = [&] {
    SoundIo io{file, view.start, view.end, view.patches};
    info = view.raw;
    if (const SoundIo::Handle sound = io.open(SFM_READ, info)) {
      if (view.raw.channels == 0) speakers = speakersOf(sound.get(), info, container);
      return true;
    }
    if (io.unrecognised) return false;
    throw Undecodable(reading, fmt::format("the audio cannot be decoded ({})", io.whyNotOpen));
  };
  if (!open()) return std::nullopt;

  const std::string format = fmt::format("{} ({})", formatName(typeOf(info)), formatName(subtypeOf(info)));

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
  encoding.format = format;
  encoding.ceiling = ceilingOf(info);
  for (const std::uint32_t speaker : speakers) encoding.layout |= speaker;
  for (const std::uint32_t speaker : speakers)
    view.places.push_back(std::popcount(encoding.layout & (speaker - 1)));
  encoding.decode = [view, channels = info.channels](std::shared_ptr<QIODevice> opened) {
    auto decoder = std::make_unique<SoundDecoder>(std::move(opened), view);
    return decoder->isOpenWith(channels) ? std::move(decoder) : nullptr;
  };
  return encoding;
}

}  // namespace ks::app
