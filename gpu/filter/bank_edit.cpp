#include "gpu/filter/bank_edit.h"

#include <fmt/format.h>

#include <cmath>

#include "gpu/runtime/error.h"

namespace ks::filter {
namespace {

constexpr double kNarrowest = 1.01;  // the ratio of the edges that a drag leaves

/// Four digits are as many as a hand can pick.
double rounded(double hertz) {
  const double scale = std::pow(10, 3 - std::floor(std::log10(hertz)));
  return scale < 1 ? std::round(hertz * scale) * std::round(1 / scale) : std::round(hertz * scale) / scale;
}

double middleOf(const BandSpec& band, double nyquist) {
  const double high = std::min(band.highHz, nyquist);
  return band.lowHz > 0 ? std::sqrt(band.lowHz * high) : high / 2;
}

}  // namespace

void BankEdit::sort() {
  const BandSpec kept = bands[chosen];
  std::ranges::stable_sort(bands, {},
                           [](const BandSpec& band) { return std::pair(band.lowHz, band.highHz); });
  chosen = static_cast<int>(std::ranges::find(bands, kept) - bands.begin());
}

void BankEdit::moveEdge(bool upper, double hertz, bool alone) {
  BandSpec& own = bands[chosen];
  const double from = upper ? own.highHz : own.lowHz;
  double least = kLowestEdgeHz;
  double most = kHighestEdgeHz;
  std::vector<double*> moved;
  for (BandSpec& band : bands) {
    const bool follows = !alone && from == (upper ? band.lowHz : band.highHz);
    if (&band != &own && !follows) continue;
    if (band.highHz == from) least = std::max(least, band.lowHz * kNarrowest);
    if (band.lowHz == from) most = std::min(most, band.highHz / kNarrowest);
    moved.push_back(band.highHz == from ? &band.highHz : &band.lowHz);
  }
  if (least > most) return;
  const double to = rounded(std::clamp(hertz, least, most));
  for (double* edge : moved) *edge = to;
  sort();
}

void BankEdit::replace(const BandSpec& band) {
  if (!band.fault().empty()) throw Error(band.fault());
  const BandSpec old = bands[chosen];
  for (BandSpec& other : bands) {
    if (other.highHz == old.lowHz && other.lowHz < band.lowHz) other.highHz = band.lowHz;
    if (other.lowHz == old.highHz && other.highHz > band.highHz) other.lowHz = band.highHz;
  }
  bands[chosen] = band;
  sort();
}

void BankEdit::spreadWindow() {
  const BandSpec model = bands[chosen];
  for (BandSpec& band : bands)
    band = {band.lowHz, band.highHz, model.window, model.attenuationDb, model.taps};
}

void BankEdit::add(std::optional<double> hertz, double nyquist) {
  if (bands.size() >= kMaxCustomBands)
    throw Error(fmt::format("a bank has at most {} bands", kMaxCustomBands));
  BandSpec added = bands[chosen];
  std::optional<BandSpec> gap;
  for (double reached = bands.front().highHz; const BandSpec& band : bands) {
    const bool here = !hertz || (*hertz >= reached && *hertz < band.lowHz);
    if (!gap && reached < band.lowHz && here) gap = {reached, band.lowHz};
    reached = std::max(reached, band.highHz);
  }
  const double at = rounded(std::max(hertz.value_or(middleOf(added, nyquist)), kLowestEdgeHz));
  const auto holds = [at](const BandSpec& band) { return band.lowHz <= at && at < band.highHz; };
  const auto split = holds(added) ? bands.begin() + chosen : std::ranges::find_if(bands, holds);

  if (gap) {
    added.lowHz = gap->lowHz;
    added.highHz = gap->highHz;
  } else if (split != bands.end()) {
    if (at < split->lowHz * kNarrowest || at > split->highHz / kNarrowest)
      throw Error(fmt::format("{:g} Hz is too close to an edge to split the band there", at));
    added = *split;
    split->highHz = added.lowHz = at;
  } else {
    // Beyond either end: an octave, drawn out to meet the end if that is near.
    const double bottom = bands.front().lowHz;
    const double top = std::ranges::max(bands, {}, &BandSpec::highHz).highHz;
    added.lowHz = at > top && at < 2 * top ? top : std::max(kLowestEdgeHz, rounded(at / std::sqrt(2)));
    added.highHz =
        at < bottom && at > bottom / 2 ? bottom : std::min(kHighestEdgeHz, rounded(at * std::sqrt(2)));
  }
  chosen = static_cast<int>(bands.size());
  bands.push_back(added);
  sort();
}

void BankEdit::remove() {
  if (bands.size() == 1) throw Error("a bank needs at least one band");
  bands.erase(bands.begin() + chosen);
  chosen = std::min(chosen, static_cast<int>(bands.size()) - 1);
}

}  // namespace ks::filter
