#pragma once

#include <algorithm>
#include <vector>

#include "gpu/tour/cpu/candidates.h"
#include "gpu/tour/kernels/cell.h"

namespace ks::tour {

/// An edge's length with the penalties of its two sites, in Candidates::kUnits.
using Cost = std::int64_t;

/// An edge as one of its sites sees it, in one word. Arcs are ordered by cost.
class Arc {
 public:
  static constexpr Cost kFixed = -(Cost{1} << 38);  ///< the cost of an edge that must stay

  Arc() = default;
  Arc(int site, Cost cost) : word_(cost * (1 << kSiteBits) + site) {}

  int site() const { return static_cast<int>(word_ & ((1 << kSiteBits) - 1)); }
  Cost cost() const { return word_ >> kSiteBits; }

  /// False for a fixed edge, and for a tie.
  bool removable() const { return cost() > -Cost{SpaceMetric::kBarrier} * Candidates::kUnits / 2; }

  auto operator<=>(const Arc&) const = default;

 private:
  static constexpr int kSiteBits = 24;
  static_assert(kMaxCities < 1 << kSiteBits);

  std::int64_t word_;
};

/// Some thousands of near sites of a tour, copied out as a small tour of their own. Wherever the tour leaves
/// them, a fixed edge stands for its way to where it comes back. The copy fits a core's cache, and no
/// reversal in it is long. Sites are numbered from 0 within it.
template <class Metric>
class Part {
 public:
  /// What a search reads of a site, in one cache line.
  struct alignas(64) Node {
    std::array<Arc, 2> links;
    std::array<Arc, Candidates::kCount> candidates;  ///< cheapest first
    int penalty;
    float spacing;

    bool linksTo(int site) const { return links[0].site() == site || links[1].site() == site; }
    Arc& linkTo(int site) { return links[links[0].site() == site ? 0 : 1]; }
  };

  Part(Context& context, int capacity)
      : nodes_(context, "part's edges", capacity),
        points_(context, "part's sites", capacity),
        neighbours_(context, "part's neighbours", std::size_t{kNeighbours} * capacity),
        order_(context, "part's tour", capacity),
        position_(context, "part's positions", capacity),
        sorted_(context, "part's places in the tour", capacity) {}

  /// Takes `size` sites of a Hilbert curve from `tour`.
  void load(const Landscape<Metric, int>& whole, const Candidates& candidates, const Chain<int>& tour,
            const Partition& from, int size) {
    from_ = from;
    size_ = size;
    wholeSize_ = whole.size;
    distance_ = whole.distance;
    distance_.points = points_.data();
    for (int site = 0; site < size; ++site) {
      const int outer = wholeSite(site);
      points_[site] = whole.distance.points[outer];
      nodes_[site].penalty = candidates[outer].penalty;
      nodes_[site].spacing = whole.spacing[outer];
      sorted_[site] = Arc(site, tour.position[outer]);
    }
    for (int site = 0; site < size; ++site) loadLists(site, whole, candidates[wholeSite(site)]);

    std::sort(sorted_.data(), sorted_.data() + size);
    for (int at = 0; at < size; ++at) {
      const Arc here = sorted_[at];
      const Arc next = sorted_[wrap(at + 1, size)];
      const bool joined = wrap(static_cast<int>(here.cost()) + 1, wholeSize_) == next.cost();
      const Cost between = joined ? cost(here.site(), next.site()) : Arc::kFixed;
      nodes_[here.site()].links[1] = {next.site(), between};
      nodes_[next.site()].links[0] = {here.site(), between};
      order_[at] = here.site();
      position_[here.site()] = at;
    }
  }

  /// Writes its edges into the links of the tour that it came from. It touches only its own sites.
  void store(Links* links) const {
    for (int site = 0; site < size_; ++site) {
      Links& outer = links[wholeSite(site)];
      const auto [one, other] = nodes_[site].links;
      if (one.cost() != Arc::kFixed && other.cost() != Arc::kFixed) {
        outer = {wholeSite(one.site()), wholeSite(other.site())};
      } else if (one.cost() != other.cost()) {
        (ownSite(outer.one) >= 0 ? outer.one : outer.other) = wholeSite(std::max(one, other).site());
      }
    }
  }

  int size() const { return size_; }
  Node& operator[](int site) const { return nodes_[site]; }
  int neighbour(int site, int slot) const { return neighbours_[site * kNeighbours + slot]; }
  int positionOf(int site) const { return position_[site]; }
  int siteAt(int position) const { return order_[wrap(position, size_)]; }

  Cost cost(int a, int b) const {
    return Cost{distance_(a, b)} * Candidates::kUnits + nodes_[a].penalty + nodes_[b].penalty;
  }

  /// Changes the order alone. The sites at the ends of a move need `relink` once it is complete.
  void reverse(int start, int length) {
    int* const order = order_.data();
    int* const position = position_.data();
    int left = start;
    int right = wrap(start + length - 1, size_);
    for (int swaps = length / 2; swaps > 0;) {
      const int run = std::min({swaps, size_ - left, right + 1});
      for (int step = 0; step < run; ++step) {
        const int a = order[left + step];
        const int b = order[right - step];
        order[position[b] = left + step] = b;
        order[position[a] = right - step] = a;
      }
      swaps -= run;
      left = wrap(left + run, size_);
      right = wrap(right - run, size_);
    }
  }

  void relink(int site) {
    Node& node = nodes_[site];
    const auto arcTo = [&](int other) {
      return node.linksTo(other) ? node.linkTo(other) : Arc(other, cost(site, other));
    };
    node.links = {arcTo(siteAt(position_[site] - 1)), arcTo(siteAt(position_[site] + 1))};
  }

 private:
  int wholeSite(int site) const { return from_.order[wrap(from_.offset + site, wholeSize_)]; }

  /// -1 for a site outside.
  int ownSite(int outer) const {
    const int site = wrap(from_.rank[outer] - from_.offset, wholeSize_);
    return site < size_ ? site : -1;
  }

  /// A candidate outside is made too dear to try, and a neighbour outside is replaced by the site itself.
  void loadLists(int site, const Landscape<Metric, int>& whole, const Candidates::Entry& entry) {
    auto& arcs = nodes_[site].candidates;
    std::ranges::transform(entry.sites, arcs.begin(), [&](int outer) {
      const int other = outer < 0 ? -1 : ownSite(outer);
      return other < 0 ? Arc(site, -Arc::kFixed) : Arc(other, cost(site, other));
    });
    std::ranges::sort(arcs);
    for (int slot = 0; slot < kNeighbours; ++slot) {
      const int other = ownSite(whole.neighbours[wholeSite(site) * kNeighbours + slot]);
      neighbours_[site * kNeighbours + slot] = other < 0 ? site : other;
    }
  }

  HostBuffer<Node> nodes_;
  HostBuffer<typename Metric::Point> points_;
  HostBuffer<int> neighbours_;
  HostBuffer<int> order_;
  HostBuffer<int> position_;
  HostBuffer<Arc> sorted_;  ///< each site, with its position in the whole tour for a cost
  Metric distance_{};
  Partition from_{};
  int size_ = 0;
  int wholeSize_ = 0;
};

}  // namespace ks::tour
