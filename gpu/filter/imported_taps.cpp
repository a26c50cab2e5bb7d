#include "gpu/filter/imported_taps.h"

#include <fmt/format.h>

#include "gpu/filter/response.h"
#include "gpu/runtime/error.h"

namespace ks::filter {
namespace {

/// Also removes the last digits' asymmetry, which other programs' rounding leaves.
bool makeSymmetric(std::span<double> taps, double peak) {
  const auto within = [&](double share) {
    return std::equal(taps.begin(), taps.end(), taps.rbegin(),
                      [&](double one, double other) { return std::abs(one - other) <= share * peak; });
  };
  if (taps.size() % 2 == 0 || !within(1e-6)) return false;
  if (within(1e-12)) std::copy_n(taps.rbegin(), taps.size() / 2, taps.begin());
  return true;
}

/// The frequency nearest to `outer` at which the gain reaches `decibels`, as it does at `inner`.
double edgeTowards(const Response& response, double inner, double outer, double decibels) {
  if (response.decibels(outer) >= decibels) return outer;
  for (int round = 0; round < 40; ++round) {
    const double middle = (inner + outer) / 2;
    const bool reached =
        response.between(std::min(middle, outer), std::max(middle, outer)).highest.decibels >= decibels;
    (reached ? inner : outer) = middle;
  }
  return inner;
}

Band describe(std::vector<double> taps, double sampleRate) {
  const Response response(taps, sampleRate);
  const Response::Point peak = response.between(0, sampleRate / 2).highest;
  const double low = edgeTowards(response, peak.hertz, 0, peak.decibels + powerToDb(0.5));
  const double high = edgeTowards(response, peak.hertz, sampleRate / 2, peak.decibels + powerToDb(0.5));
  return {low, low > 0 ? std::sqrt(low * high) : high / 2, high, std::move(taps)};
}

}  // namespace

std::vector<double> alignTaps(std::vector<double> taps) {
  constexpr double kLargestTap = 1e12;  // the engines square their single-precision output
  const auto size = [](double tap) { return std::abs(tap); };
  const double peak = taps.empty() ? 0 : size(std::ranges::max(taps, {}, size));
  if (peak == 0) throw Error("all the taps are zero");
  if (peak > kLargestTap) throw Error(fmt::format("a tap is {:g}, and the limit is {:g}", peak, kLargestTap));

  std::span<double> kept = taps;
  std::int64_t before = 0;
  std::int64_t after = 0;
  if (!makeSymmetric(kept, peak)) {
    while (kept.front() == 0) kept = kept.subspan(1);
    while (kept.back() == 0) kept = kept.first(kept.size() - 1);
    if (!makeSymmetric(kept, peak)) {
      const std::int64_t largest = std::ranges::max_element(kept, {}, size) - kept.begin();
      const std::int64_t excess = std::ssize(kept) - 1 - 2 * largest;
      (excess > 0 ? before : after) = std::abs(excess);
    }
  }
  const std::int64_t count = before + std::ssize(kept) + after;
  if (count > kMaxTaps)
    throw Error(fmt::format("centred, the filter has {} taps, and the limit is {}", count, kMaxTaps));
  std::vector<double> aligned(count);
  std::ranges::copy(kept, aligned.begin() + before);
  return aligned;
}

BankSpec bankOfTaps(std::string title, int sampleRate, std::vector<std::vector<double>> aligned) {
  if (aligned.empty() || aligned.size() > kMaxBands)
    throw Error(fmt::format("there are {} filters, and a bank has from 1 to {}", aligned.size(), kMaxBands));
  double total = 0;
  for (const auto& taps : aligned) total += static_cast<double>(taps.size());
  if (total > kMaxBankTaps)
    throw Error(fmt::format("there are {:.0f} taps in all, and the limit is {:.0f}", total, kMaxBankTaps));

  Bank bank{.name = title, .sampleRate = sampleRate};
  for (auto& taps : aligned) bank.bands.push_back(describe(std::move(taps), std::max(1, sampleRate)));
  std::ranges::stable_sort(bank.bands, {}, &Band::centreHz);
  return {.kind = BankSpec::Kind::Taps,
          .title = std::move(title),
          .taps = std::make_shared<const Bank>(std::move(bank))};
}

}  // namespace ks::filter
