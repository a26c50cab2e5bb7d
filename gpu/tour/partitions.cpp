#include "gpu/tour/partitions.h"

#include <algorithm>
#include <numeric>

#include "gpu/runtime/random.h"
#include "gpu/tour/hilbert.h"
#include "gpu/tour/kernels/graft.h"

namespace ks::tour {

Curves::Curves(Context& context, const SearchSpace& space, int count, std::uint64_t seed)
    : orders(context, "Hilbert orders", static_cast<std::size_t>(count) * space.size()),
      ranks(context, "Hilbert ranks", orders.size()) {
  const std::size_t size = space.size();
  context.parallelStage(
      {"make start tours", 8.0 * static_cast<double>(orders.size())}, count, [&](std::size_t curve, int) {
        const std::span<int> order = orders.view(curve * size, size);
        if (curve == 0) {
          std::iota(order.begin(), order.end(), 0);
        } else {
          const double angle = 2 * std::numbers::pi * Random(seed, curve).uniform();
          std::copy_n(hilbertOrder(context, space.map(), angle).begin(), size, order.begin());
        }
        if (curve % 2 == 1)
          std::reverse(order.begin(), order.end());  // no move turns an asymmetric tour round
        space.sites().keepTies(order);
        for (int rank = 0; rank < space.size(); ++rank) ranks[curve * size + order[rank]] = rank;
      });
}

int curveCount(int sites) {
  constexpr int kSitesPerCore = 400'000;
  return std::clamp(1 + threadCount() * std::max(1, kSitesPerCore / sites), 3, 16);
}

int farSlices(int sites) {
  constexpr int kSitesPerSlice = 64;
  return std::clamp(sites / kSitesPerSlice, 4, kMostPatches);
}

std::vector<int> crowdingTable(int tours) {
  constexpr double kUnits = 4096;
  std::vector<int> table(tours + 1);
  for (int count = 1; count <= tours; ++count) {
    table[count] = static_cast<int>(kUnits * ((count + 1) * std::log(count + 1) - count * std::log(count)));
  }
  return table;
}

}  // namespace ks::tour
