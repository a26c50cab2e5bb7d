#include "gpu/tour/annealing.h"

#include <algorithm>
#include <numeric>

#include "gpu/runtime/random.h"
#include "gpu/tour/hilbert.h"
#include "gpu/tour/parameters.h"

namespace ks::tour {
namespace {

constexpr double kQuenchFrom = 0.98;
constexpr int kMostStartTours = 16;

}  // namespace

HeatSchedule::HeatSchedule(const SearchSpace& space, const Values& values, std::optional<double> usualStart) {
  // A large tour has no time to recover from melting, and each far-reaching move on it is slow.
  constexpr double kFullHeatUpTo = 5000;
  constexpr double kKeepsTheShape = 0.15;  // of a tour that the user has given
  const double automatic = std::clamp(usualStart.value_or(0.7 * std::pow(kFullHeatUpTo / space.size(), 0.4)),
                                      0.1, space.startTour().empty() ? 0.7 : kKeepsTheShape);
  const std::optional<double> final = kFinalHeat.in(values);
  start_ = kStartHeat.in(values).value_or(std::max(automatic, final.value_or(0)));
  final_ = final.value_or(std::min(0.08, start_ / 2));
  if (final_ > start_) throw UsageError("final-heat must not be above start-heat");
}

float HeatSchedule::heat(const Slice& slice) const {
  if (slice.heldHeat) return *slice.heldHeat;
  const double start = slice.startHeat ? *slice.startHeat : start_;
  if (slice.from >= kQuenchFrom || slice.to >= 1 || start <= 0) return 0;
  return static_cast<float>(start * std::pow(std::min(1.0, final_ / start), slice.from / kQuenchFrom));
}

HostBuffer<int> makeStartTours(Context& context, const SearchSpace& space, int wanted, std::uint64_t seed) {
  constexpr int kSitesWorthSorting = 200'000;
  const std::size_t size = space.size();
  const std::span<const int> given = space.startTour();
  const int count = !given.empty()
                        ? 1
                        : std::clamp(kSitesWorthSorting / space.size(), 1, std::min(wanted, kMostStartTours));
  HostBuffer<int> tours(context, "start tours", count * size);
  context.parallelStage(
      {"make start tours", 4.0 * static_cast<double>(tours.size())}, count, [&](std::size_t tour, int) {
        const std::span<int> order = tours.view(tour * size, size);
        if (!given.empty()) {
          std::copy(given.begin(), given.end(), order.begin());
        } else if (tour == 0) {
          std::iota(order.begin(), order.end(), 0);
        } else {
          const double angle = 2 * std::numbers::pi * Random(seed, tour).uniform();
          std::copy_n(hilbertOrder(context, space.map(), angle).begin(), size, order.begin());
        }
        space.sites().keepTies(order);
      });
  return tours;
}

Selection::Selection(Context& context, int chains)
    : ranking_(context, "chain ranking", chains), parents_(context, "chain parents", chains) {}

bool Selection::choose(const Slice& slice, std::span<const ChainReport> chains) {
  // A large population gains from 200 selections in a run. A handful of chains would only lose their variety.
  const double perRun = std::min(200.0, 4.0 * static_cast<double>(chains.size()));
  const auto due = static_cast<int>(slice.from * perRun);
  if (due == selections_ || chains.size() < 2) return false;
  selections_ = due;

  const std::span<int> ranking = ranking_.view();
  std::iota(ranking.begin(), ranking.end(), 0);
  std::copy(ranking.begin(), ranking.end(), parents_.data());
  std::sort(ranking.begin(), ranking.end(), [chains](int a, int b) {
    return std::pair(chains[a].length, a) < std::pair(chains[b].length, b);
  });
  for (std::size_t rank = 0; rank < divideUp<std::size_t>(chains.size(), 8); ++rank) {
    parents_[ranking[chains.size() - 1 - rank]] = ranking[rank];
  }
  return true;
}

}  // namespace ks::tour
