#include "app/filter/formats/joined_decoder.h"

namespace ks::app {
namespace {

struct Joinery {
  std::vector<Encoding::Decode> sources;
  std::vector<AudioPiece> pieces;
  std::int64_t frames = 0;
  bool stateful = false;
};

class JoinedDecoder final : public Decoder {
 public:
  JoinedDecoder(std::shared_ptr<QIODevice> file, std::shared_ptr<const Joinery> joinery)
      : file_(std::move(file)), joinery_(std::move(joinery)) {}

  std::int64_t read(std::int64_t frames, const SampleRows& rows) override {
    const AudioPiece* piece = pieceAhead();
    std::int64_t got = 0;
    if (piece == nullptr || next_ < piece->at) {
      got =
          fillWithSilence(std::min(frames, (piece != nullptr ? piece->at : joinery_->frames) - next_), rows);
    } else {
      frames = std::min(frames, piece->at + piece->frames.count - next_);
      got = enter(*piece) ? decoder_->read(frames, rows) : 0;
      sourceNext_ += got;
      stumbled_ = stumbled_ || got == 0 || decoder_->stumbled();
      // The caller can seek past damage only where seeks are exact, and would give up on the later pieces
      // too.
      if (got == 0 && joinery_->stateful) got = fillWithSilence(frames, rows);
    }
    next_ += got;
    return got;
  }

  bool seek(std::int64_t frame) override {
    next_ = frame;
    const AudioPiece* piece = pieceAhead();
    return frame <= joinery_->frames && (piece == nullptr || frame < piece->at || enter(*piece));
  }

  bool stumbled() const override { return stumbled_; }

 private:
  static std::int64_t fillWithSilence(std::int64_t frames, const SampleRows& rows) {
    for (float* row : rows) std::fill_n(row, frames, 0.0F);
    return frames;
  }

  /// The first that ends after the next frame; null if none does.
  const AudioPiece* pieceAhead() const {
    const auto found = std::ranges::upper_bound(
        joinery_->pieces, next_, {}, [](const AudioPiece& piece) { return piece.at + piece.frames.count; });
    return found == joinery_->pieces.end() ? nullptr : &*found;
  }

  /// Brings the piece's decoder to the next frame. The sources share the file, so only one is open at a time.
  bool enter(const AudioPiece& piece) {
    if (!decoder_ || source_ != piece.source) {
      decoder_.reset();
      decoder_ = joinery_->sources[piece.source](file_);
      source_ = piece.source;
      sourceNext_ = 0;
    }
    const std::int64_t wanted = piece.frames.first + next_ - piece.at;
    if (decoder_ && std::exchange(sourceNext_, wanted) != wanted && !decoder_->seek(wanted)) decoder_.reset();
    return decoder_ != nullptr;
  }

  std::shared_ptr<QIODevice> file_;
  std::shared_ptr<const Joinery> joinery_;
  std::unique_ptr<Decoder> decoder_;
  int source_ = 0;
  std::int64_t sourceNext_ = 0;
  std::int64_t next_ = 0;
  bool stumbled_ = false;
};

}  // namespace

Encoding::Decode joinPieces(std::vector<Encoding::Decode> sources, std::vector<AudioPiece> pieces,
                            std::int64_t frames, Encoding::Kind kind) {
  const auto joinery = std::make_shared<const Joinery>(
      Joinery{std::move(sources), std::move(pieces), frames, kind == Encoding::Kind::Stateful});
  return [joinery](std::shared_ptr<QIODevice> file) {
    return std::make_unique<JoinedDecoder>(std::move(file), joinery);
  };
}

}  // namespace ks::app
