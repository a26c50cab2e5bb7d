#pragma once

#include "gpu/tour/engine.h"

// What the tuned annealers have in common besides their move: the cooling, the start tours and the selection.

namespace ks::tour {

/// Geometric cooling, then a quench for the last 2% of the run.
class HeatSchedule {
 public:
  /// `usualStart` applies if the user has set no start heat. By default it is cooler for a large problem.
  HeatSchedule(const SearchSpace& space, const Values& values, std::optional<double> usualStart = {});

  /// The temperature as a multiple of the local spacing.
  float heat(const Slice& slice) const;

 private:
  double start_;
  double final_;
};

/// Tours along differently turned Hilbert curves, one after the other: at most `wanted`, and at least one.
/// If the space has a start tour, that is the only one.
HostBuffer<int> makeStartTours(Context& context, const SearchSpace& space, int wanted, std::uint64_t seed);

/// Now and then replaces the longest eighth of the chains by copies of the shortest eighth.
class Selection {
 public:
  Selection(Context& context, int chains);

  /// Decides which chain each chain continues from. Returns false if all keep their own tours.
  bool choose(const Slice& slice, std::span<const ChainReport> chains);
  std::span<const int> parents() const { return parents_.view(); }

 private:
  HostBuffer<int> ranking_;
  HostBuffer<int> parents_;
  int selections_ = 0;
};

}  // namespace ks::tour
