#include "gpu/filter/cost_model.h"

#include "gpu/filter/fused_plan.h"
#include "gpu/filter/overlap_save.h"

namespace ks::filter {
namespace {

/// Nanoseconds, fitted to `bench filter`. Only their ratios matter, and those vary little between machines.
struct Costs {
  double transform;  ///< `fused`, for a block of a band
  double widePiece;  ///< likewise
  double fftSample;  ///< `fft`, for a sample of a band
  double fftStart;   ///< loading its library
};
constexpr Costs kCard{36, 16, 0.015, 30e6};  // an H100
constexpr Costs kCore{14e3, 3e3, 3, 0};      // one EPYC core, with AVX2
constexpr double kSetUpPoint = 15;           // both methods transform their taps on one core

/// Of the longest band's pieces, which stands for the rest.
double wideShare(const Device& device, const Bank& bank) {
  Ledger ledger;
  Context context(device, ledger);
  const Band& longest = *std::ranges::max_element(bank.bands, {}, &Band::half);
  const fused::PartitionedBank plan(context, {.bands = {longest}});
  const int sides = longest.symmetric() ? 2 : 1;
  return sides * static_cast<double>(plan.wides.size()) / (2 * plan.tiers.front().reach + 1);
}

}  // namespace

bool fftBeatsFused(const Device& device, const Bank& bank, std::int64_t samples) {
  if (bank.longestHalf() < fused::kPoints) return false;
  const bool onCard = device.backend == Backend::Cuda;
  const Costs& costs = onCard ? kCard : kCore;
  const double work = static_cast<double>(samples) / (onCard ? 1 : device.processors);
  const double share = wideShare(device, bank);

  double fusedTime = work / (2 * fused::kLongHop) * costs.transform;
  double fftTime = costs.fftStart + work * costs.fftSample;
  for (const Band& band : bank.bands) {
    const double pieces = 2 * fused::Tier().reachOf(band) + 1;
    fusedTime += work / (2 * fused::kLongHop) * (costs.transform + share * pieces * costs.widePiece) +
                 pieces * fused::kPoints * kSetUpPoint;
    fftTime += work * costs.fftSample +
               Blocks::forFilter(onCard ? bank.longestHalf() : band.half(), samples).size * kSetUpPoint;
  }
  return fftTime < fusedTime;
}

}  // namespace ks::filter
