#include "gpu/tour/cpu/candidates.h"

#include <algorithm>
#include <numeric>

#include "gpu/tour/lower_bound_tree.h"

namespace ks::tour {
namespace {

constexpr int kBlockSites = 4096;
constexpr int kMarginRings = 3;  ///< of neighbours, so that the rim of a block is not like the rim of the map

/// The neighbour graph on a run of sites, which come first, and on a margin of sites around them.
struct Block {
  std::vector<int> sites;
  std::vector<bound::Link> links;

  Block(const SearchSpace& space, int first, int count) : sites(count) {
    std::iota(sites.begin(), sites.end(), first);
    const auto around = [&space](int site) {
      return space.neighbours().subspan(std::size_t{kNeighbours} * site, kNeighbours);
    };
    std::vector<int> margin;
    const auto numberOf = [&](int site) {
      if (site >= first && site < first + count) return site - first;
      const auto found = std::ranges::lower_bound(margin, site);
      return found != margin.end() && *found == site ? count + static_cast<int>(found - margin.begin()) : -1;
    };
    for (int ring = 0; ring < kMarginRings; ++ring) {
      std::vector<int> wider = margin;
      for (const int site : ring == 0 ? sites : margin)
        std::ranges::copy_if(around(site), std::back_inserter(wider),
                             [&](int to) { return numberOf(to) < 0; });
      std::ranges::sort(wider);
      margin.assign(wider.begin(), std::unique(wider.begin(), wider.end()));
    }
    sites.insert(sites.end(), margin.begin(), margin.end());

    // Sites with consecutive numbers are linked too, which keeps the graph in one piece.
    const auto lists = [&](int site, int other) { return std::ranges::count(around(site), other) > 0; };
    for (int from = 0; from < std::ssize(sites); ++from) {
      const int site = sites[from];
      const auto near = around(site);
      for (auto other = near.begin(); other != near.end(); ++other) {
        const int to = numberOf(*other);
        const bool repeats = to == from || std::find(near.begin(), other, *other) != other;
        if (to >= 0 && !repeats && (from < to || !lists(*other, site))) links.push_back({from, to});
      }
      if (from + 1 < count && !lists(site, site + 1) && !lists(site + 1, site))
        links.push_back({from, from + 1});
    }
    std::visit(
        [this](const auto& distance) {
          for (bound::Link& link : links) {
            link.cost = distance(sites[link.a], sites[link.b]);
            link.forced = link.cost < 0;
          }
        },
        space.metric());
  }
};

/// Held and Karp's ascent: a site with more than two edges in the tree is made dearer, and a leaf cheaper.
std::vector<double> findPenalties(const Context& context, const Block& block, std::span<const float> spacing,
                                  int iterations, bound::TreeFinder& finder) {
  constexpr double kFirstStep = 0.15;  // times the spacing
  constexpr double kLastStep = 0.01;
  constexpr double kMomentum = 0.5;
  constexpr double kMostPenalty = 1 << 22;
  std::vector<double> penalties(block.sites.size());
  std::vector<double> trend(penalties.size());
  for (int iteration = 0; iteration < iterations; ++iteration) {
    context.checkStop();
    for (double& surplus : trend) surplus = kMomentum * surplus - 2 * (1 - kMomentum);
    for (const int index : finder.find(block.links, penalties)) {
      trend[block.links[index].a] += 1 - kMomentum;
      trend[block.links[index].b] += 1 - kMomentum;
    }
    const double step = kFirstStep * std::pow(kLastStep / kFirstStep, 1.0 * iteration / iterations);
    for (std::size_t site = 0; site < penalties.size(); ++site) {
      penalties[site] = std::clamp(penalties[site] + step * spacing[block.sites[site]] * trend[site],
                                   -kMostPenalty, kMostPenalty);
    }
  }
  return penalties;
}

//! @card "rank edges" cpu aside
//! Finds the lightest spanning tree of 4,096 near cities again and again, and adjusts a penalty on each city
//! until the tree is nearly a path. The five edges of each city that come nearest to being in that tree are
//! the ones that the local search tries. A block fits a core's cache, and needs nothing from the others.
void rankBlock(const Context& context, const SearchSpace& space, int first, int iterations,
               std::span<Candidates::Entry> entries) {
  const auto count = static_cast<int>(entries.size());
  const Block graph(space, first, count);
  bound::TreeFinder finder;
  const std::vector<double> penalties = findPenalties(context, graph, space.spacing(), iterations, finder);
  const bound::Dendrogram tree(graph.links, finder.find(graph.links, penalties), penalties);

  struct Ranked {
    double nearness = INFINITY;
    int site = -1;
  };
  std::vector<std::array<Ranked, Candidates::kCount>> best(count);
  const auto offer = [&](int from, Ranked edge) {
    if (from >= count) return;
    for (Ranked& held : best[from]) {
      if (edge.nearness < held.nearness) std::swap(edge, held);
    }
  };
  for (const bound::Link& link : graph.links) {
    if (link.forced || link.cost >= SpaceMetric::kBarrier) continue;
    const int a = tree.rank(link.a);
    const int b = tree.rank(link.b);
    const double weight = link.weight(penalties);
    // The tree's own edges all have an α of 0, and are ranked by their weight.
    const double nearness = 1.001 * weight - tree.heaviest(std::min(a, b), std::max(a, b));
    offer(link.a, {nearness, graph.sites[link.b]});
    offer(link.b, {nearness, graph.sites[link.a]});
  }
  for (int local = 0; local < count; ++local) {
    Candidates::Entry& entry = entries[local];
    entry.penalty = static_cast<int>(penalties[local] * Candidates::kUnits);
    std::ranges::transform(best[local], entry.sites.begin(), &Ranked::site);
  }
}

}  // namespace

Candidates::Candidates(Context& context, const SearchSpace& space)
    : context_(context), space_(space), entries_(context, "candidate edges", space.size()) {
  for (std::size_t site = 0; Entry & entry : entries_.view()) {
    entry.penalty = 0;
    std::copy_n(&space.neighbours()[kNeighbours * site++], kCount, entry.sites.begin());
  }
}

void Candidates::rank(int iterations, double deadline) {
  const int blocks = divideUp(space_.size(), kBlockSites);
  const auto start = [&](std::int64_t block) { return static_cast<int>(block * space_.size() / blocks); };
  const auto bytes = static_cast<double>(space_.neighbours().size_bytes() + entries_.view().size_bytes());
  context_.parallelStage({"rank edges", bytes}, blocks, [&](std::int64_t block, int) {
    if (context_.clock().seconds() >= deadline) return;
    const int first = start(block);
    rankBlock(context_, space_, first, iterations, entries_.view(first, start(block + 1) - first));
  });
}

}  // namespace ks::tour
