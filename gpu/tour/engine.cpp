#include "gpu/tour/engine.h"

#include <fmt/format.h>

#include <algorithm>

namespace ks::tour {

int checkedChains(double chains, int sites) {
  constexpr double kMostSites = 1 << 29;
  if (chains * sites > kMostSites) {
    throw UsageError(fmt::format("{} chains of {} cities are too many: use at most {} chains", chains, sites,
                                 static_cast<int>(kMostSites / sites)));
  }
  return static_cast<int>(chains);
}

StepReport sumReports(std::span<const ChainReport> chains, double temperature) {
  StepReport report{.temperature = temperature};
  for (const ChainReport& chain : chains) {
    report.proposals += chain.proposals;
    report.accepted += chain.accepted;
    report.meanLength += static_cast<double>(chain.length) / static_cast<double>(chains.size());
  }
  return report;
}

std::size_t shortestChain(std::span<const ChainReport> chains) {
  const auto shorter = [](const ChainReport& a, const ChainReport& b) { return a.length < b.length; };
  return std::min_element(chains.begin(), chains.end(), shorter) - chains.begin();
}

}  // namespace ks::tour
