#pragma once

#include "gpu/lvq/space.h"
#include "gpu/runtime/random.h"

namespace ks::lvq {

/// The first of `rows`, as many as principal directions need, less their mean.
HostRows centredSamples(Context& context, const Space& space, std::span<const int> rows);

/// Subtracts the rows' mean from each.
void centre(const Rows& rows);

/// Orthonormal vectors that turn, by subspace iteration, towards the directions in which some rows reach
/// furthest, the strongest first. One for which the rows have no direction left becomes zero.
class Directions {
 public:
  /// They start at random. No call may bring more than `mostRows`.
  Directions(Context& context, int count, int features, int mostRows, std::uint64_t seed);

  /// The first `fixed` stay as they are.
  void turnTowards(const Rows& rows, int rounds, int fixed = 0);

  /// Draws those from `first` on at random again.
  void scatter(int first);

  const Rows& vectors() const { return vectors_; }

 private:
  int features_;
  Random random_;
  HostRows vectors_;
  HostRows shadows_;  ///< each row's product with each vector
  HostRows sums_;
};

}  // namespace ks::lvq
