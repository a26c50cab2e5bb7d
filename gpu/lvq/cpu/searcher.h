#pragma once

#include <atomic>

#include "gpu/lvq/cpu/screening.h"
#include "gpu/lvq/cpu/stage.h"
#include "gpu/lvq/engine.h"

namespace ks::lvq {

/// Finds nearest prototypes a tile of samples at a time, from products that are screened as screen.h
/// describes.
class Searcher {
 public:
  static constexpr int kTile = kMostSamples;

  /// One thread's tile. The search fills it.
  struct Tile {
    Rows samples;
    Rows embedded;             ///< the same rows, unless there is a projection
    std::span<Match> matches;  ///< without their distances
    std::int64_t multiplied;   ///< how many multiply-adds the lanes made
  };

  /// The two views stay valid, and `projection` may be empty.
  Searcher(Context& context, const Task& task, const Rows& prototypes, const Rows& projection);

  /// Must follow every change to the prototypes or the projection.
  void refresh();

  /// The prototypes where distances are taken.
  const Rows& embedded() const { return projection_.count > 0 ? projected_ : prototypes_; }

  /// Searches for the queries as one timed stage, and calls `use(tile, first)` for the tile from each `first`
  /// on. The calls may come from several threads.
  template <class Use>
  void forEachTile(const Name& name, std::span<const Query> queries, const Use& use) {
    const auto count = static_cast<int>(queries.size());
    roundPrototypesFor(count);
    std::atomic<std::int64_t> multiplied = 0;
    shareStage(context_, {name, count * space_.rowBytes(), 2 * work_ * count}, divideUp(count, kTile),
               [&](int task, int thread) {
                 const int first = task * kTile;
                 const Tile tile = searchTile(queries.subspan(first, std::min(kTile, count - first)), thread);
                 multiplied += tile.multiplied;
                 use(tile, first);
               });
    context_.amendOperations(name.view(), 2 * static_cast<double>(multiplied));
  }

 private:
  /// Makes the prototypes' rounded copies, if searching for so many samples pays for that.
  void roundPrototypesFor(int samples);

  /// In that thread's scratch space.
  Tile searchTile(std::span<const Query> queries, int thread) const;
  Match nearest(const float* sample, int label, std::span<const int> candidates) const;

  Context& context_;
  const Space& space_;
  double work_;
  std::vector<int> labels_;  ///< padded as rows are
  Rows prototypes_;
  Rows projection_;
  HostRows projected_;
  HostRows extents_;        ///< the squares, the lengths and the roundings
  HostRoundedRows panels_;  ///< empty if there are too few prototypes to round
  bool rounded_ = false;    ///< whether `panels_` is up to date

  // A part for each thread.
  HostRows samples_;
  HostRows projectedSamples_;
  HostRoundedRows roundedSamples_;
  HostBuffer<Term> terms_;
  HostRows products_;
  HostBuffer<int> candidates_;
  HostBuffer<Match> matches_;
};

}  // namespace ks::lvq
