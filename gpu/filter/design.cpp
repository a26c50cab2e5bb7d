#include "gpu/filter/design.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "gpu/filter/bank_plan.h"
#include "gpu/runtime/error.h"

namespace ks::filter {
namespace {

Bank importedBank(const BankSpec& spec, int sampleRate) {
  if (spec.taps->sampleRate != 0 && spec.taps->sampleRate != sampleRate) {
    throw Error(
        fmt::format("the taps of {0} are for {1} Hz, but the audio is at {2} Hz: design them for {2} Hz, "
                    "or resample the audio to {1} Hz",
                    spec.name(), spec.taps->sampleRate, sampleRate));
  }
  Bank bank = *spec.taps;
  bank.name = spec.name();
  bank.sampleRate = sampleRate;
  if (spec.taps->sampleRate == 0) {
    for (Band& band : bank.bands) {
      for (double* hertz : {&band.lowHz, &band.centreHz, &band.highHz}) *hertz *= sampleRate;
    }
    bank.notes.push_back(fmt::format("{} gives no sample rate, so its taps are taken to be for {} Hz.",
                                     spec.name(), sampleRate));
  }
  for (Band& band : bank.bands) {
    const bool top = band.highHz == sampleRate / 2.0;
    if (band.lowHz == 0) band.label = top ? "all" : fmt::format("<{}", nominalHertz(band.highHz));
    if (band.lowHz > 0 && top) band.label = fmt::format(">{}", nominalHertz(band.lowHz));
  }
  return bank;
}

Equaliser design(const BankSpec& spec, int sampleRate, Form form, const std::stop_token& stop) {
  if (spec.kind == BankSpec::Kind::Classic) return {designClassicBank(sampleRate)};
  if (spec.kind == BankSpec::Kind::Taps) return {importedBank(spec, sampleRate)};
  const BankPlan plan = planBank(spec, sampleRate, form);
  return {{spec.name(), sampleRate, realise(plan.bands, stop), plan.notes}, plan.below, plan.above};
}

}  // namespace

std::optional<BankSpec> bankNamed(std::string_view name) {
  constexpr std::string_view kSuffix = "-octave";
  if (name == "classic") return BankSpec{.kind = BankSpec::Kind::Classic};
  if (name == "octave") return BankSpec();
  if (name == "third-octave") return BankSpec{.fraction = 3};
  if (name.ends_with(kSuffix)) name.remove_suffix(kSuffix.size());
  if (!name.starts_with("1/") || name.find_first_not_of("0123456789", 2) != std::string_view::npos)
    return std::nullopt;
  int fraction = 0;
  std::from_chars(name.data() + 2, name.data() + name.size(), fraction);
  if (fraction < 1 || fraction > kMaxFraction)
    throw UsageError(
        fmt::format("there is no {} octave bank: the fractions are 1/1 to 1/{}", name, kMaxFraction));
  return BankSpec{.fraction = fraction};
}

Bank designAnalyser(const BankSpec& spec, int sampleRate, const std::stop_token& stop) {
  return design(spec, sampleRate, Form::Analyser, stop).bank;
}

Equaliser designEqualiser(const BankSpec& spec, int sampleRate, const std::stop_token& stop) {
  return design(spec, sampleRate, Form::Equaliser, stop);
}

std::vector<double> Equaliser::factors(const Gains& gains) const {
  std::vector<Gain> all;
  if (below) all.push_back(gains.below);
  for (int band = 0; band < bandCount(); ++band) all.push_back(gains.band(band));
  if (above) all.push_back(gains.above);
  const bool anySolo = std::ranges::any_of(all, &Gain::solo);
  std::vector<double> result(all.size());
  std::ranges::transform(all, result.begin(), [anySolo](const Gain& gain) {
    return gain.mute || (anySolo && !gain.solo) ? 0 : std::pow(10, gain.decibels / 20);
  });
  return result;
}

void addCentred(const Band& band, double factor, std::span<double> sum) {
  double* next = &sum[sum.size() / 2 - band.half()];
  for (const double tap : band.taps) *next++ += factor * tap;
}

Band mixFilter(const Equaliser& equaliser, const Gains& gains) {
  const Bank& bank = equaliser.bank;
  const double nyquist = bank.sampleRate / 2.0;
  Band mix{0, nyquist / 2, nyquist, std::vector<double>(2 * bank.longestHalf() + 1), "mix"};
  const std::vector<double> factors = equaliser.factors(gains);
  for (int index = 0; index < bank.size(); ++index) addCentred(bank.bands[index], factors[index], mix.taps);
  return mix;
}

}  // namespace ks::filter
