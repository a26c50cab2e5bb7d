#include "gpu/filter/fused_plan.h"

#include <array>
#include <numeric>

#include "gpu/filter/fft.h"

namespace ks::filter::fused {
namespace {

constexpr int kLeastFade = 512;  ///< taps over which one piece gives way to the next
constexpr int kNarrowGranule = 32;
constexpr double kMostDropped = 2e-7;

// What the choice of tiers expects things to cost, in inverse transforms.
constexpr double kForwardCost = 1.3;  // it also writes its spectrum out
constexpr double kWideCost = 0.25;
constexpr double kNarrowCost = kWideCost / 16;

using Spectrum = std::vector<std::complex<float>>;  // bins 0 to kPoints / 2

int longestHop(const Band& band) {
  return std::clamp((kPoints - 2 * band.half()) / kRowFrames * kRowFrames, kLongHop, kLongestHop);
}

int fadeTaps(const Tier& tier) {
  return 2 * tier.margin() - tier.stride();
}

/// For each hop, what the bands cost by being in pieces. Of a low band, only the two ends are expected to be
/// wide.
double costOfPieces(const Bank& bank, const Tier& tier) {
  double cost = 0;
  for (const Band& band : bank.bands) {
    const int more = 2 * tier.reachOf(band);
    const bool low = band.highHz > 0 && band.highHz * kPoints < 1.0 * kNarrowBins * bank.sampleRate;
    if (more > 0) cost += low ? kWideCost + (more - 1) * kNarrowCost : more * kWideCost;
  }
  return cost;
}

/// A tier costs a forward transform every stride, and an inverse for each band every hop. Returns the
/// cheapest set of tiers, as yet without bands. The first has the shortest hop, and only it may need pieces.
std::vector<Tier> chooseTiers(const Bank& bank) {
  std::vector<int> hops(bank.bands.size());
  std::transform(bank.bands.begin(), bank.bands.end(), hops.begin(), longestHop);
  std::sort(hops.begin(), hops.end());

  // best[i] serves the bands from i on.
  struct Choice {
    double cost = 0;
    Tier first;
    std::size_t end = 0;  ///< of the first tier's bands
  };
  std::vector<Choice> best(hops.size() + 1);
  const auto consider = [&](std::size_t first, const Tier& tier) {
    const double fixed = kForwardCost * tier.strides + (first == 0 ? costOfPieces(bank, tier) : 0);
    for (std::size_t end = first + 1; end <= hops.size(); ++end) {
      if (end < hops.size() && hops[end] <= tier.hop) continue;
      const double cost = (fixed + static_cast<double>(end - first)) / tier.hop + best[end].cost;
      if (best[first].end == 0 || cost < best[first].cost) best[first] = {cost, tier, end};
    }
  };
  for (std::size_t first = hops.size(); first-- > 0;) consider(first, {.hop = hops[first]});
  for (Tier halved{kLongHop + kRowFrames, 2}; fadeTaps(halved) >= kLeastFade; halved.hop += kRowFrames) {
    if (!hops.empty() && hops.front() < halved.hop && fadeTaps(halved) <= halved.stride())
      consider(0, halved);
  }

  std::vector<Tier> tiers;
  for (std::size_t first = 0; first < hops.size(); first = best[first].end)
    tiers.push_back(best[first].first);
  return tiers;
}

/// Cuts bands into pieces, and transforms them.
class Cutter {
 public:
  explicit Cutter(Context& context) : fft_(context, kPoints) {}

  /// The piece around tap `delay` strides. The weights of all pieces sum to 1 at every tap.
  Spectrum piece(const Tier& tier, const Band& band, int delay) {
    const int reach = tier.reachOf(band);
    const int fade = fadeTaps(tier);
    if (reach > 0 && std::ssize(rise_) != fade + 1) makeRise(fade);
    const std::span<double> input = fft_.input();
    std::fill(input.begin(), input.end(), 0.0);
    for (int offset = -tier.margin(); offset <= tier.margin(); ++offset) {
      const int tap = delay * tier.stride() + offset;
      if (std::abs(tap) > band.half()) continue;
      const bool outermost = delay == (offset > 0 ? reach : -reach);
      const double weight = outermost ? 1 : rise_[std::min(tier.margin() - std::abs(offset), fade)];
      input[(offset + kPoints) % kPoints] = weight * band.taps[band.half() + tap];
    }
    const auto spectrum = fft_.run();
    return {spectrum.begin(), spectrum.end()};
  }

 private:
  /// A Gaussian edge: its spectrum falls faster than that of any polynomial one. Cutting off its tails spoils
  /// that a little, so a longer fade keeps more of them.
  void makeRise(int taps) {
    const double edge = 3.2 * std::pow(1.0 * taps / kLeastFade, 0.25);
    rise_.resize(taps + 1);
    for (int tap = 0; tap <= taps; ++tap)
      rise_[tap] = 0.5 + 0.5 * std::erf(edge * (2.0 * tap / taps - 1)) / std::erf(edge);
  }

  RealFft fft_;
  std::vector<double> rise_;
};

double largestGain(std::span<const std::complex<float>> bins) {
  double largest = 0;
  for (const std::complex<double> bin : bins) largest = std::max(largest, std::norm(bin));
  return std::sqrt(largest);
}

std::complex<float> gainAt(const Spectrum& spectrum, int bin) {
  return (bin <= kPoints / 2 ? spectrum[bin] : std::conj(spectrum[kPoints - bin])) / float{kPoints};
}

struct Narrowing {
  std::vector<bool> pieces;  ///< whether each is narrow
  int bins = kNarrowBins;
};

/// Which pieces can do without their high bins: those with least in them, as far as the allowance goes. They
/// are then narrowed further, as long as that drops next to nothing more.
Narrowing findNarrow(std::span<const Spectrum> pieces, bool mirrored) {
  const auto largestIn = [&](std::size_t index, int first, int end) {
    return (mirrored && index > 0 ? 2 : 1) *
           largestGain(std::span(pieces[index]).subspan(first, end - first));
  };
  double peak = 0;
  std::vector<double> dropped;
  for (const Spectrum& piece : pieces) {
    peak = std::max(peak, largestGain(piece));
    dropped.push_back(largestIn(dropped.size(), kNarrowBins, kPoints / 2 + 1));
  }
  std::vector<std::size_t> order(pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return dropped[a] < dropped[b]; });
  Narrowing narrow{std::vector<bool>(pieces.size())};
  double allowance = kMostDropped * peak;
  for (const std::size_t index : order) narrow.pieces[index] = (allowance -= dropped[index]) >= 0;

  double spent = 0;
  for (std::size_t index = 0; index < pieces.size(); ++index)
    spent += narrow.pieces[index] ? dropped[index] : 0;
  const double most = std::min(spent + kMostDropped * peak / 10, kMostDropped * peak);
  for (; narrow.bins > 0; narrow.bins -= kNarrowGranule) {
    double total = 0;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      if (narrow.pieces[index])
        total += std::max(dropped[index], largestIn(index, narrow.bins - kNarrowGranule, kNarrowBins));
    }
    if (total > most) break;
  }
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
//! with no high frequencies, a sixteenth of the spectrum or less is kept.
void addBand(PartitionedBank& plan, Cutter& cutter, const Tier& tier, const Band& band, int index) {
  const int reach = tier.reachOf(band);
  const bool mirrored = band.symmetric();
  const int firstDelay = mirrored ? 0 : -reach;
  std::vector<Spectrum> pieces;
  for (int delay = firstDelay; delay <= reach; ++delay) pieces.push_back(cutter.piece(tier, band, delay));
  const auto [narrow, narrowBins] = findNarrow(pieces, mirrored);

  PartitionedBand result{.band = index,
                         .firstWide = static_cast<int>(plan.wides.size()),
                         .firstNarrow = static_cast<int>(plan.narrowGains.size() / kNarrowBins / 2),
                         .narrowBins = narrowBins};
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

Span::Span(const Tier& tier, Range chunk, bool twoChannels)
    : step(twoChannels ? 1 : 2),
      spectrumFrames(tier.reach > 0 ? tier.stride() : step * tier.hop),
      spectrumStep(step * tier.hop / spectrumFrames),
      partnerShift(twoChannels ? 0 : tier.hop) {
  const int frames = step * tier.hop;
  firstBlock = chunk.first / frames * step;
  blocks = static_cast<int>(divideUp<std::int64_t>(chunk.end(), frames) - chunk.first / frames);
  spectra = centre(tier, blocks - 1) + tier.reach + 1;
}

PartitionedBank::PartitionedBank(Context& context, const Bank& bank) : tiers(chooseTiers(bank)) {
  const auto tierOf = [this](const Band& band) {
    return &*(std::ranges::upper_bound(tiers.begin() + 1, tiers.end(), longestHop(band), {}, &Tier::hop) - 1);
  };
  Cutter cutter(context);
  context.stage({"cut and transform taps", sizeof(double) * bank.totalTaps()}, [&] {
    for (Tier& tier : tiers) {
      tier.firstBand = static_cast<int>(bands.size());
      for (int index = 0; index < bank.size(); ++index) {
        const Band& band = bank.bands[index];
        if (tierOf(band) != &tier) continue;
        context.checkStop();
        addBand(*this, cutter, tier, band, index);
        tier.reach = std::max(tier.reach, tier.reachOf(band));
        ++tier.bands;
      }
    }
  });
}

Layout PartitionedBank::layout(const Sizing& sizing, std::int64_t preferred) const {
  int halo = 0;
  for (const Tier& tier : tiers)
    halo = std::max(halo, tier.reach * tier.stride() + 2 * tier.hop + tier.margin());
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
  double total = kTransformOperations + 16.0 * band.narrowBins * std::max(0, 2 * band.narrowReach + 1);
  for (const WidePiece& piece : std::span(wides).subspan(band.firstWide, band.wides))
    total += kPerBin[static_cast<int>(piece.kind)] * kPoints;
  return total;
}

}  // namespace ks::filter::fused
