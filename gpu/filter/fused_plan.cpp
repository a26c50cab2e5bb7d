#include "gpu/filter/fused_plan.h"

#include <array>
#include <numeric>

#include "gpu/filter/fft.h"

namespace ks::filter::fused {
namespace {

constexpr int kPieceHalf = (kPoints - kLongHop) / 2;
constexpr int kFadeTaps = 2 * kPieceHalf - kLongHop;
constexpr double kMostDropped = 2e-7;

using Spectrum = std::vector<std::complex<float>>;  // bins 0 to kPoints / 2

int longestHop(const Band& band) {
  return std::clamp((kPoints - 2 * band.half()) / kRowFrames * kRowFrames, kLongHop, kLongestHop);
}

/// A tier costs a forward transform and one inverse for each band, every hop. Returns the cheapest set of
/// hops, shortest first.
std::vector<int> chooseHops(const Bank& bank) {
  constexpr double kForwardCost = 1.3;  // it also writes its spectrum out
  std::vector<int> hops(bank.bands.size());
  std::transform(bank.bands.begin(), bank.bands.end(), hops.begin(), longestHop);
  std::sort(hops.begin(), hops.end());

  // cost[i] serves the bands from i on, and their first tier ends at end[i].
  std::vector<double> cost(bank.size() + 1U);
  std::vector<std::size_t> end(cost.size());
  for (std::size_t first = hops.size(); first-- > 0;) {
    cost[first] = INFINITY;
    for (std::size_t last = first + 1; last <= hops.size(); ++last) {
      const double total = (kForwardCost + static_cast<double>(last - first)) / hops[first] + cost[last];
      if (total >= cost[first]) continue;
      cost[first] = total;
      end[first] = last;
    }
  }
  std::vector<int> chosen;
  for (std::size_t first = 0; first < hops.size(); first = end[first]) chosen.push_back(hops[first]);
  return chosen;
}

/// Cuts bands into pieces, and transforms them.
class Cutter {
 public:
  explicit Cutter(Context& context) : fft_(context, kPoints) {
    // A Gaussian edge: its spectrum falls faster than that of any polynomial one.
    constexpr double kEdge = 3.2;
    for (int tap = 0; tap <= kFadeTaps; ++tap)
      rise_[tap] = 0.5 + 0.5 * std::erf(kEdge * (2.0 * tap / kFadeTaps - 1)) / std::erf(kEdge);
  }

  /// The piece around tap `delay` × kLongHop. The weights of all pieces sum to 1 at every tap.
  Spectrum piece(const Band& band, int delay) const {
    const int reach = reachOf(band);
    const std::span<double> input = fft_.input();
    std::fill(input.begin(), input.end(), 0.0);
    for (int offset = -kPieceHalf; offset <= kPieceHalf; ++offset) {
      const int tap = delay * kLongHop + offset;
      if (std::abs(tap) > band.half()) continue;
      const bool outermost = delay == (offset > 0 ? reach : -reach);
      const double weight = outermost ? 1 : rise_[std::min(kPieceHalf - std::abs(offset), kFadeTaps)];
      input[(offset + kPoints) % kPoints] = weight * band.taps[band.half() + tap];
    }
    const auto spectrum = fft_.run();
    return {spectrum.begin(), spectrum.end()};
  }

 private:
  RealFft fft_;
  std::array<double, kFadeTaps + 1> rise_{};
};

double largestGain(std::span<const std::complex<float>> bins) {
  double largest = 0;
  for (const std::complex<double> bin : bins) largest = std::max(largest, std::norm(bin));
  return std::sqrt(largest);
}

std::complex<float> gainAt(const Spectrum& spectrum, int bin) {
  return (bin <= kPoints / 2 ? spectrum[bin] : std::conj(spectrum[kPoints - bin])) / float{kPoints};
}

/// Which pieces can do without their high bins: those with least in them, as far as the allowance goes.
std::vector<bool> findNarrow(std::span<const Spectrum> pieces, bool mirrored) {
  double peak = 0;
  std::vector<double> dropped;
  for (const Spectrum& piece : pieces) {
    peak = std::max(peak, largestGain(piece));
    const bool twice = mirrored && !dropped.empty();
    dropped.push_back((twice ? 2 : 1) * largestGain(std::span(piece).subspan(kNarrowBins)));
  }
  std::vector<std::size_t> order(pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return dropped[a] < dropped[b]; });
  std::vector<bool> narrow(pieces.size());
  double allowance = kMostDropped * peak;
  for (const std::size_t index : order) narrow[index] = (allowance -= dropped[index]) >= 0;
  return narrow;
}

void addWide(PartitionedBank& plan, const Spectrum& piece, int delay, bool mirrored) {
  using Kind = WidePiece::Kind;
  if (mirrored && delay == 0) {
    plan.wides.push_back({Kind::Real, 0, static_cast<int>(plan.realGains.size() / kPoints)});
    for (int bin = 0; bin < kPoints; ++bin) plan.realGains.push_back(gainAt(piece, bin).real());
  } else {
    plan.wides.push_back({mirrored ? Kind::Mirrored : Kind::Complex, delay,
                          static_cast<int>(plan.wideGains.size() / kPoints)});
    for (int bin = 0; bin < kPoints; ++bin) plan.wideGains.push_back(gainAt(piece, bin));
  }
}

//! @card "cut and transform taps" cpu double aside
//! Cuts long bands into pieces that fit a transform of 8,192 points, and transforms each once. Of a piece
//! with no high frequencies, only a sixteenth of the spectrum is kept.
void addBand(PartitionedBank& plan, const Cutter& cutter, const Band& band, int index) {
  const int reach = reachOf(band);
  const bool mirrored = band.symmetric();
  const int firstDelay = mirrored ? 0 : -reach;
  std::vector<Spectrum> pieces;
  for (int delay = firstDelay; delay <= reach; ++delay) pieces.push_back(cutter.piece(band, delay));
  const std::vector<bool> narrow = findNarrow(pieces, mirrored);

  PartitionedBand result{.band = index,
                         .firstWide = static_cast<int>(plan.wides.size()),
                         .firstNarrow = static_cast<int>(plan.narrowGains.size() / kNarrowBins / 2)};
  for (int delay = firstDelay; delay <= reach; ++delay) {
    if (narrow[delay - firstDelay]) {
      result.narrowReach = std::max(result.narrowReach, std::abs(delay));
    } else {
      addWide(plan, pieces[delay - firstDelay], delay, mirrored);
      ++result.wides;
    }
  }
  for (int delay = -result.narrowReach; delay <= result.narrowReach; ++delay) {
    const int piece = mirrored ? std::abs(delay) : delay + reach;
    for (int bin = 0; bin < 2 * kNarrowBins; ++bin) {
      const auto gain = gainAt(pieces[piece], bin < kNarrowBins ? bin : kPoints - 2 * kNarrowBins + bin);
      plan.narrowGains.push_back(!narrow[piece] ? 0 : (mirrored && delay < 0 ? std::conj(gain) : gain));
    }
  }
  plan.bands.push_back(result);
}

}  // namespace

int reachOf(const Band& band) {
  return divideUp(std::max(0, band.half() - kPieceHalf), kLongHop);
}

Span::Span(const Tier& tier, Range chunk, bool twoChannels)
    : step(twoChannels ? 1 : 2),
      spectrumStep(tier.reach > 0 ? 1 : step),
      partnerShift(twoChannels ? 0 : tier.hop) {
  const int frames = step * tier.hop;
  firstBlock = chunk.first / frames * step;
  blocks = static_cast<int>(divideUp<std::int64_t>(chunk.end(), frames) - chunk.first / frames);
  spectra = centre(tier, blocks - 1) + tier.reach + 1;
}

PartitionedBank::PartitionedBank(Context& context, const Bank& bank) {
  const std::vector<int> hops = chooseHops(bank);
  const Cutter cutter(context);
  context.stage({"cut and transform taps", sizeof(double) * bank.totalTaps()}, [&] {
    for (const int hop : hops) {
      Tier tier{.hop = hop, .firstBand = static_cast<int>(bands.size())};
      for (int index = 0; index < bank.size(); ++index) {
        const Band& band = bank.bands[index];
        if (*(std::upper_bound(hops.begin(), hops.end(), longestHop(band)) - 1) != hop) continue;
        context.checkStop();
        addBand(*this, cutter, band, index);
        tier.reach = std::max(tier.reach, reachOf(band));
        ++tier.bands;
      }
      if (tier.bands > 0) tiers.push_back(tier);
    }
  });
}

Layout PartitionedBank::layout(const Sizing& sizing, std::int64_t preferred) const {
  int halo = 0;
  for (const Tier& tier : tiers)
    halo = std::max(halo, (tier.reach + 2) * tier.hop + (kPoints - tier.hop) / 2);
  constexpr std::int64_t kMostOutputs = 1 << 25;
  constexpr std::int64_t kMostInputs = 1 << 23;
  const int channels = std::min(sizing.channels, 2);
  const bool samples = sizing.samples || !reducesEarly(sizing.binFrames);
  preferred = std::min(preferred, kMostInputs / sizing.channels);
  if (samples) preferred = std::min(preferred, kMostOutputs / channels / std::ssize(bands));

  // Chunks of whole bins sum each bin in the same order, whatever their length.
  const bool wholeBins = reducesEarly(sizing.binFrames) && sizing.binFrames <= preferred;
  Layout result(sizing, sizing.choose(preferred, wholeBins ? sizing.binFrames : kRowFrames), halo);
  result.channels = channels;
  result.samples = samples;
  return result;
}

double PartitionedBank::operations(const PartitionedBand& band) const {
  constexpr std::array kPerBin{4.0, 8.0, 16.0};  // by Kind
  double total = kTransformOperations + 16.0 * kNarrowBins * std::max(0, 2 * band.narrowReach + 1);
  for (const WidePiece& piece : std::span(wides).subspan(band.firstWide, band.wides))
    total += kPerBin[static_cast<int>(piece.kind)] * kPoints;
  return total;
}

}  // namespace ks::filter::fused
