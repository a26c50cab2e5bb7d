#pragma once

#include <complex>
#include <vector>

#include "gpu/filter/layout.h"

// How `fused` runs any bank with transforms of one small size, on either device.
//
// A band too long for a transform is cut into pieces one stride apart, and a block's spectrum is then the sum
// of each piece's spectrum times that of earlier or later input. The pieces fade into each other. So a piece
// of a low band holds low frequencies only, unless the taps end abruptly in it, and costs a sixteenth or
// less.
//
// The stride is the hop, or half of it. Shorter pieces spoil less of a block, so the hop can be longer: the
// input is transformed more often, once for all bands, and each band is transformed back less often.

namespace ks::filter::fused {

inline constexpr int kPoints = 8192;
inline constexpr int kRowFrames = 256;   ///< every hop is a whole number of rows
inline constexpr int kNarrowBins = 256;  ///< a narrow piece has at most this many bins either side of 0 Hz
inline constexpr int kLongHop = 3840;    ///< for pieces a whole hop apart; the shortest hop
inline constexpr int kLongestHop = 7680;
inline constexpr std::size_t kSharedBytes = sizeof(float) * 2 * kPoints;  ///< that a card must give a block

/// Bins that are a multiple of this are reduced before the samples are stored, and need no samples stored.
inline constexpr int kBinGranule = 512;
inline constexpr int kBinsPerBlock = kLongestHop / kBinGranule + 1;  ///< the most that one hop touches

inline bool reducesEarly(std::int64_t binFrames) {
  return binFrames > 0 && binFrames <= 1 << 30 && binFrames % kBinGranule == 0;
}

/// Bands that share a hop, and so the input's spectra. Block j gives frames j·hop onwards, whatever the
/// chunks are. The `margin` frames before a block go last in its transform, so that the good results come
/// first.
struct Tier {
  int hop = kLongHop;
  int strides = 1;    ///< in a hop
  int reach = 0;      ///< the most strides that a band looks back or ahead
  int firstBand = 0;  ///< in PartitionedBank::bands
  int bands = 0;

  KS_PORTABLE int stride() const { return hop / strides; }

  /// How far the taps of a piece may lie from its middle.
  KS_PORTABLE int margin() const { return (kPoints - hop) / 2; }

  /// How many pieces a band has on each side of its middle one.
  int reachOf(const Band& band) const { return divideUp(std::max(0, band.half() - margin()), stride()); }
};

/// The transforms that a tier needs for one chunk. Two channels are the real and imaginary parts of each. A
/// lone channel is paired with itself, a hop later, so that every other block is enough.
struct Span {
  Span() = default;
  Span(const Tier& tier, Range chunk, bool twoChannels);

  std::int64_t firstBlock = 0;
  int blocks = 0;  ///< to compute for each band, `step` apart
  int step = 1;
  int spectra = 0;         ///< of the input, from `reach` strides before the first block
  int spectrumFrames = 0;  ///< from one of them to the next
  int spectrumStep = 1;    ///< spectra from one block to the next
  int partnerShift = 0;    ///< frames from the real part to the imaginary one

  /// Which of the spectra is that of the index-th block itself.
  KS_PORTABLE int centre(const Tier& tier, int index) const { return tier.reach + index * spectrumStep; }

  /// The frame at point 0 of a spectrum's input.
  KS_PORTABLE std::int64_t inputStart(const Tier& tier, std::int64_t spectrum) const {
    return firstBlock * tier.hop + (spectrum - tier.reach) * spectrumFrames;
  }
};

/// A piece with all kPoints gains. It multiplies the spectrum `delay` strides before the block's own.
struct WidePiece {
  enum class Kind {
    Real,  ///< the whole of a zero-phase band, or its middle
    Complex,
    Mirrored,  ///< its conjugate also multiplies the spectrum `delay` strides after
  };

  Kind kind = Kind::Real;
  int delay = 0;
  int gains =
      0;  ///< counts spectra in PartitionedBank::realGains if Real, else in PartitionedBank::wideGains
};

struct PartitionedBand {
  int band = 0;  ///< in the bank
  int firstWide = 0;
  int wides = 0;
  int narrowReach = -1;  ///< narrow pieces have delays from -narrowReach to narrowReach; none if negative
  int firstNarrow = 0;
  int narrowBins = 0;  ///< that they need, either side of 0 Hz
};

/// All gains include the inverse transform's 1 / kPoints.
struct PartitionedBank {
  /// Bins are dropped only while that changes a band's gain by under 2e-7 of its peak at every frequency.
  PartitionedBank(Context& context, const Bank& bank);

  std::vector<Tier> tiers;
  std::vector<PartitionedBand> bands;  ///< tier by tier
  std::vector<WidePiece> wides;
  std::vector<float> realGains;
  std::vector<std::complex<float>> wideGains;
  std::vector<std::complex<float>> narrowGains;  ///< for each piece, the first and then the last kNarrowBins

  /// For chunks of about `preferred` frames, or fewer if their samples or channels would take much memory.
  Layout layout(const Sizing& sizing, std::int64_t preferred) const;

  /// Floating-point operations to make one block of a band from the input's spectra.
  double operations(const PartitionedBand& band) const;
};

inline constexpr double kTransformOperations = 5.0 * kPoints * 13;

}  // namespace ks::filter::fused
