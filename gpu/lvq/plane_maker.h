#pragma once

#include "gpu/lvq/directions.h"
#include "gpu/lvq/snapshot.h"

namespace ks::lvq {

/// Lays samples and prototypes out in two dimensions, picture after picture.
class PlaneMaker {
 public:
  /// `dataset` and `space` must outlive it. `rows` are training rows, in random order.
  PlaneMaker(Context& context, const Dataset& dataset, const Space& space, const Model& start,
             std::span<const int> rows);

  Plane make(const Model& model, std::vector<Verdict> verdicts);

 private:
  void partClasses(Context& context, std::span<const int> rows);
  void followProjection(const Model& model);
  PlanePoint locate(const Scaling& scaling) const;

  const Dataset& dataset_;
  const Space& space_;
  Plane::Axes axes_;
  Directions directions_;
  PlanePoint stretch_{1, 1};
  HostRows projection_;
  HostRows vector_;  ///< the one being located
};

}  // namespace ks::lvq
