#pragma once

#include "gpu/runtime/random.h"
#include "gpu/tour/cpu/lin_kernighan.h"

namespace ks::tour {

/// What is to be done to a part.
struct Treatment {
  bool descends = false;    ///< first searches from every site
  double movesPerSite = 0;  ///< then kicks for so long
  float leastExcess = 0;    ///< both begin only at edges with so much `PartSearch::excessOf`
};

/// Iterated Lin-Kernighan search of one part (Martin, Otto and Felten, Complex Systems 5, 1991): a *kick*
/// exchanges four near edges in a way that the search cannot take back, and the search starts again from
/// those. If the tour ends up longer, all is undone. The work can stop and go on between any two searches.
template <class Metric>
class PartSearch {
 public:
  PartSearch(Context& context, int capacity)
      : part_(context, capacity),
        search_(part_),
        queue_(context, "search queue", capacity),
        states_(context, "search states", capacity),
        appeals_(context, "kick weights", std::size_t{2} * capacity) {
    reversals_.reserve(kMostReversals + LinKernighan<Metric>::kMostReversals);
    changed_.reserve(capacity);
  }

  Part<Metric>& part() { return part_; }

  static std::int64_t workToLoad(int sites) { return std::int64_t{kMovesToLoadSite} * sites; }

  /// After the part has been loaded.
  void begin(const Treatment& treatment, Random random) {
    treatment_ = treatment;
    random_ = random;
    waiting_ = first_ = 0;
    kickWork_ = static_cast<std::int64_t>(treatment.movesPerSite * part_.size());
    kicks_ = 0;
    for (int site = 0; site < part_.size(); ++site) {
      states_[site] = {part_[site].links};
      if (treatment.descends && appeal(2 * site) + appeal(2 * site + 1) > 0) enqueue(site);
    }
    // A random order makes equal tours end up different. It is drawn for as many sites as fit the cache.
    constexpr int kShuffled = 256;
    for (int first = 0; first < waiting_; first += kShuffled)
      random_.shuffle(queue_.view(first, std::min(kShuffled, waiting_ - first)));
    work_ += workToLoad(part_.size());
  }

  /// Searches on until `work` is used up, and takes off what it used. Returns true once the part is done.
  bool advance(std::int64_t& work, SearchCounters& counters) {
    for (; work > 0 && (waiting_ > 0 || kickWork_ > 0); work -= std::exchange(work_, 0)) {
      const bool kicks = waiting_ == 0;
      const Cost gain = kicks ? kick() : improve<kBreadth>(dequeue(), false);
      settle();
      const std::int64_t moves = search_.takeMoves();
      work_ += moves + 1;
      kickWork_ -= kicks ? work_ : 0;
      counters.proposals += moves;
      counters.accepted += gain > 0 ? 1 : 0;
    }
    return waiting_ == 0 && kickWork_ <= 0;
  }

 private:
  static constexpr int kBreadth = 3;                   ///< of a search, except after a kick
  static constexpr std::size_t kMostReversals = 4000;  ///< after which a kick is judged as it stands
  static constexpr float kNoExcess = 0.01F;

  // Work is counted in moves weighed, and other things as the moves that take as long.
  static constexpr int kReversedSitesPerMove = 24;
  static constexpr int kMovesToLoadSite = 10;

  struct State {
    std::array<Arc, 2> settled;  ///< its links before the kick
    bool waiting = false;
    bool changed = false;
  };

  void enqueue(int site) {
    if (!std::exchange(states_[site].waiting, true)) queue_[wrap(first_ + waiting_++, part_.size())] = site;
  }

  int dequeue() {
    const int site = queue_[std::exchange(first_, wrap(first_ + 1, part_.size()))];
    --waiting_;
    states_[site].waiting = false;
    return site;
  }

  void reverse(int start, int length) {
    part_.reverse(start, length);
    reversals_.emplace_back(start, length);
    work_ += length / kReversedSitesPerMove;
  }

  void relink(int site) {
    part_.relink(site);
    if (!std::exchange(states_[site].changed, true)) changed_.push_back(site);
    enqueue(site);
  }

  void settle() {
    for (const int site : changed_) states_[site] = {part_[site].links, states_[site].waiting};
    changed_.clear();
    reversals_.clear();
  }

  void undo() {
    for (const int site : changed_) part_[site].links = states_[site].settled;
    for (; !reversals_.empty(); reversals_.pop_back()) {
      const auto [start, length] = reversals_.back();
      part_.reverse(start, length);
      work_ += length / kReversedSitesPerMove;
    }
  }

  /// Searches from a site's edges, and carries out the first chain of moves that gains. An edge is not worth
  /// a search if it is as short as any, or if the tour had it before the kick.
  template <int Breadth>
  Cost improve(int t1, bool kicked) {
    for (const Arc link : part_[t1].links) {
      const auto& settled = states_[t1].settled;
      const bool promising =
          kicked ? link != settled[0] && link != settled[1] : excessOf(t1, link) > kNoExcess;
      if (!link.removable() || !promising) continue;
      const Cost gain = search_.template search<Breadth>(t1, link);
      if (gain == 0) continue;
      for (const auto& step : search_.steps()) {
        const int origin = part_.positionOf(step.sites[0]);
        const Bearing<int> path{{}, part_.size(), origin, part_.siteAt(origin - 1) == t1};
        forEachReversal(path.oriented(step.move.reversed, step.move.first, step.move.second, 0), part_.size(),
                        [this](int start, int length) { reverse(start, length); });
      }
      relink(t1);
      for (const auto& step : search_.steps())
        std::ranges::for_each(step.sites, [this](int site) { relink(site); });
      return gain;
    }
    return 0;
  }

  /// By how much an edge is longer than its sites' second-best ones, in spacings.
  float excessOf(int site, Arc link) const {
    const auto usual = [this](int of) { return part_[of].candidates[1].cost(); };
    const Cost excess = std::max<Cost>(0, link.cost() - (usual(site) + usual(link.site())) / 2);
    return static_cast<float>(excess) / (Candidates::kUnits * part_[site].spacing);
  }

  /// Kicks go where there is most to gain. `edge` is twice a site, plus the number of one of its links.
  double appeal(int edge) const {
    constexpr float kLeastAppeal = 0.03F;
    const Arc link = part_[edge / 2].links[edge % 2];
    const float excess = excessOf(edge / 2, link);
    return link.removable() && excess >= treatment_.leastExcess
               ? (excess + kLeastAppeal) * part_[edge / 2].spacing
               : 0;
  }

  /// Goes once through the edges in order, so that kicks follow each other in the cache, and stops whenever
  /// their appeal adds up to a quota. The quota spreads the work that is left over the edges that are left.
  bool findEdgeToKick() {
    constexpr double kUsualKick = 1000;
    constexpr double kPriorKicks = 10;
    const double spent = treatment_.movesPerSite * part_.size() - static_cast<double>(kickWork_);
    const double perKick = (spent + kPriorKicks * kUsualKick) / (++kicks_ + kPriorKicks);
    const double quota = appealLeft_ * perKick / (perKick + static_cast<double>(kickWork_));
    appealLeft_ -= quota;
    for (owed_ += quota; owed_ > 0 && edge_ + 1 < 2 * part_.size();) owed_ -= appeals_[++edge_];
    return edge_ >= 0;
  }

  void weighEdges() {
    appealLeft_ = owed_ = 0;
    for (int edge = 0; edge < 2 * part_.size(); ++edge)
      appealLeft_ += appeals_[edge] = static_cast<float>(appeal(edge));
    if (appealLeft_ == 0) kickWork_ = 0;
    edge_ = -1;
  }

  /// The position before the edge that is kicked, and before three others at the ends of random walks. Those
  /// for a long edge may start as far away as it reaches.
  bool drawCuts(std::array<int, 4>& cuts) {
    constexpr int kWalk = 25;
    work_ += kWalk;
    const int size = part_.size();
    const Arc link = part_[edge_ / 2].links[edge_ % 2];
    const std::array ends{edge_ / 2, link.site()};
    const double excess = excessOf(ends[0], link);
    const auto reach = static_cast<int>(std::min(size / 2.0, excess * excess * random_.uniform()));
    cuts[0] = part_.positionOf(ends[part_.siteAt(part_.positionOf(ends[0]) + 1) == ends[1] ? 0 : 1]);
    for (int cut = 1; cut < 4; ++cut) {
      int site = ends[random_.below(2)];
      if (reach > 10 && (cut == 1 || random_.below(2) == 0))
        site = wrap(ends[0] - reach + random_.below(2 * reach), size);
      for (int step = 0; step < kWalk; ++step) site = part_.neighbour(site, random_.below(kNeighbours));
      // Where a cut cannot be made, the next edge is tried.
      cuts[cut] = part_.positionOf(site);
      for (int tries = 0; !mayCut(cuts[cut]) || std::count(cuts.begin(), cuts.begin() + cut, cuts[cut]) > 0;
           ++tries) {
        if (tries == 8) return false;
        cuts[cut] = wrap(cuts[cut] + 1, size);
      }
    }
    return mayCut(cuts[0]);
  }

  bool mayCut(int position) const {
    return part_[part_.siteAt(position)].linkTo(part_.siteAt(position + 1)).removable();
  }

  /// A double bridge: the three shortest of four stretches are put in the opposite order, each facing as it
  /// did.
  Cost kick() {
    std::array<int, 4> cuts{};
    if (kicks_ == 0) weighEdges();
    if (kickWork_ == 0 || !findEdgeToKick() || !drawCuts(cuts)) return 0;
    const auto between = [this](int from, int to) { return wrap(to - from, part_.size()); };
    std::ranges::sort(cuts);
    while (between(cuts[3], cuts[0]) <
           std::max({between(cuts[0], cuts[1]), between(cuts[1], cuts[2]), between(cuts[2], cuts[3])}))
      std::ranges::rotate(cuts, cuts.begin() + 1);

    Cost gain = 0;
    std::array<int, 8> ends{};
    for (std::size_t cut = 0; cut < 4; ++cut) {
      const int before = ends[2 * cut] = part_.siteAt(cuts[cut]);
      const int after = ends[2 * cut + 1] = part_.siteAt(cuts[cut] + 1);
      gain += part_.cost(before, after) - part_.cost(before, part_.siteAt(cuts[(cut + 2) % 4] + 1));
    }
    for (int cut = 0; cut < 3; ++cut)
      reverse(wrap(cuts[cut] + 1, part_.size()), between(cuts[cut], cuts[cut + 1]));
    reverse(wrap(cuts[0] + 1, part_.size()), between(cuts[0], cuts[3]));
    for (const int site : ends) relink(site);

    while (waiting_ > 0) {
      const int site = dequeue();
      if (reversals_.size() < kMostReversals) gain += improve<1>(site, true);
    }
    if (gain < 0) undo();
    return gain;
  }

  Part<Metric> part_;
  LinKernighan<Metric> search_;
  HostBuffer<int> queue_;  ///< a ring of the sites to search from
  HostBuffer<State> states_;
  HostBuffer<float> appeals_;
  std::vector<std::pair<int, int>> reversals_;  ///< since the tour was last settled
  std::vector<int> changed_;
  Treatment treatment_;
  Random random_;
  int first_ = 0;
  int waiting_ = 0;
  std::int64_t work_ = 0;
  std::int64_t kickWork_ = 0;  ///< that is left
  int edge_ = 0;
  int kicks_ = 0;
  double appealLeft_ = 0;
  double owed_ = 0;
};

}  // namespace ks::tour
