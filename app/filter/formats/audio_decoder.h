#pragma once

#include <QFile>
#include <span>

#include "app/filter/formats/audio_container.h"
#include "app/io/reading.h"
#include "gpu/filter/signal.h"

namespace ks::app {

/// Where each channel's samples go.
using SampleRows = std::vector<float*>;

/// One pass through a file, which starts at its first frame.
class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Decodes up to `frames` to the start of `rows`. Returns how many, which is 0 if it cannot go on.
  virtual std::int64_t read(std::int64_t frames, const SampleRows& rows) = 0;

  /// After a failure the decoder is of no more use.
  virtual bool seek(std::int64_t frame) = 0;

  /// Whether it has met damage.
  virtual bool stumbled() const = 0;

 protected:
  static constexpr int kBlockSamples = 1 << 15;  ///< stays in the cache between decoding and sorting
};

/// What opening a file has found out. Any thread may use it.
struct Encoding {
  enum class Kind {
    Plain,    ///< samples as they are
    Flac,     ///< compressed, but a seek gives exactly the same samples
    Stateful  ///< each sample depends on what was decoded before it
  };

  /// Takes the file, opened anew. Null if that fails.
  using Decode = std::function<std::unique_ptr<Decoder>(std::shared_ptr<QIODevice>)>;

  /// Audio that is lost. Silence stands in for it.
  struct Hole {
    filter::Range frames;
    bool known = true;  ///< if not, its length is a guess, and later times are off
  };

  Kind kind = Kind::Plain;
  int sampleRate = 0;
  int channels = 0;
  bool floating = false;                     ///< samples may be past full scale, or not numbers at all
  std::optional<std::int64_t> statedFrames;  ///< damaged files lie
  bool damaged = false;                      ///< otherwise than by the holes
  bool unfinished = false;                   ///< as in ContainerCheck
  bool endsCleanly = false;                  ///< so what is missing may have been anywhere
  std::vector<Hole> holes;
  std::uint32_t layout = 0;  ///< these two as in Signal
  float ceiling = filter::Signal().ceiling;
  Decode decode;
  std::string format;  ///< for the user, such as "FLAC (Signed 16 bit PCM)"
};

/// libsndfile and mpg123 have refused a file, which FFmpeg may yet read.
class Undecodable : public Error {
 public:
  Undecodable(const Reading& reading, const std::string& cause)
      : Error(reading.path.toStdString() + ": " + cause), causeAt_(reading.path.toStdString().size() + 2) {}

  std::string cause() const { return what() + causeAt_; }

 private:
  std::size_t causeAt_;
};

/// Fails the reading, since what follows `seconds` is not in the format that came before.
[[noreturn]] void refuseMixedParts(const Reading& reading, double seconds, const Encoding& before,
                                   const Encoding& after);

/// All that libsndfile reads. Nothing if it does not know the format; throws Undecodable if it does and
/// cannot decode the file.
std::optional<Encoding> examineSound(const Reading& reading, QIODevice& file,
                                     const ContainerCheck& container);

/// MP3, MP2 and MP1, which goes through every frame's header. libsndfile is no use for these: it cuts a file
/// without an index off at a guess of its length, and prints its complaints. Nothing if this is no MPEG
/// audio.
std::optional<Encoding> examineMpeg(const Reading& reading, QIODevice& file, qint64 start);

/// All else, and the sound of a video, with its length settled. `refusal` is why the others could not decode
/// the file, if they were asked; it is the cause that is given if FFmpeg does not know the file either.
Encoding examineWithFfmpeg(Reading& reading, const std::string& refusal);

/// Sorts interleaved frames into rows, times `scale`. One and two channels have loops that vectorise.
template <class Sample>
void deinterleave(const Sample* from, std::int64_t frames, float scale, const SampleRows& rows) {
  const auto sort = [&](auto channels) {
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      float* row = rows[channel];
      for (std::int64_t frame = 0; frame < frames; ++frame)
        row[frame] = scale * static_cast<float>(from[frame * channels + channel]);
    }
  };
  if (rows.size() == 1) {
    sort(std::integral_constant<std::int64_t, 1>());
  } else if (rows.size() == 2) {
    sort(std::integral_constant<std::int64_t, 2>());
  } else {
    sort(std::ssize(rows));
  }
}

}  // namespace ks::app
