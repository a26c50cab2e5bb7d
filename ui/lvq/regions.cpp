#include "ui/lvq/regions.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ks::ui {
namespace {

double dot(const QPointF& one, const QPointF& other) {
  return QPointF::dotProduct(one, other);
}

/// Takes points to a plane in which the model's distance is Euclidean. Whatever Ω's rank, the Cholesky factor
/// of ΩᵀΩ does that.
class Flattening {
 public:
  explicit Flattening(const lvq::Model& model) : model_(model), features_(model.schema.features) {
    if (model.projection.empty()) return;
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (std::size_t index = 0; index < model.projection.size(); index += features_) {
      const QPointF row = pairAt(model.projection, index);
      xx += row.x() * row.x();
      xy += row.x() * row.y();
      yy += row.y() * row.y();
    }
    first_ = {std::sqrt(xx), xx > 0 ? xy / std::sqrt(xx) : 0};
    second_ = std::sqrt(std::max(yy - first_.y() * first_.y(), 0.0));
  }

  QPointF ofPrototype(std::size_t index) const {
    return ofScaled(pairAt(model_.prototypes, index * features_));
  }

  QPointF of(const QPointF& point) const {
    const auto scaled = [this](int feature, double value) {
      return (value - model_.scaling.offsets[feature]) * model_.scaling.factors[feature];
    };
    return ofScaled({scaled(0, point.x()), features_ == 2 ? scaled(1, point.y()) : 0});
  }

 private:
  QPointF pairAt(const std::vector<float>& values, std::size_t index) const {
    return {values[index], features_ == 2 ? values[index + 1] : 0};
  }
  QPointF ofScaled(const QPointF& point) const { return {dot(first_, point), second_ * point.y()}; }

  const lvq::Model& model_;
  std::size_t features_;
  QPointF first_{1, 0};
  double second_ = 1;
};

struct Corner {
  QPointF place;
  QPointF flat;  ///< flattened, from the region's prototype
  int neighbour = -1;
};

/// Keeps the part that is no nearer to the prototype `rival`, which lies at `towards`.
void cut(std::vector<Corner>& corners, const QPointF& towards, int rival) {
  const double halfway = dot(towards, towards) / 2;
  const auto beyond = [&](const Corner& corner) { return dot(corner.flat, towards) - halfway; };
  if (std::ranges::none_of(corners, [&](const Corner& corner) { return beyond(corner) > 0; })) return;
  std::vector<Corner> kept;
  kept.reserve(corners.size() + 1);
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const Corner& from = corners[index];
    const Corner& to = corners[(index + 1) % corners.size()];
    const bool inside = beyond(from) <= 0;
    if (inside) kept.push_back(from);
    if (inside == (beyond(to) <= 0)) continue;
    const double share = beyond(from) / (beyond(from) - beyond(to));
    kept.push_back({from.place + share * (to.place - from.place), from.flat + share * (to.flat - from.flat),
                    inside ? rival : from.neighbour});
  }
  corners = std::move(kept);
}

/// Meets the rivals outwards from `order[rank]` along x, until they are too far to reach any corner.
void cutByRivals(std::vector<Corner>& corners, const std::vector<QPointF>& sites,
                 const std::vector<int>& order, int rank) {
  const int own = order[rank];
  double reach = HUGE_VAL;  // squared: twice the way to the furthest corner
  bool near = true;
  for (int step = 1; near && !corners.empty(); ++step) {
    near = false;
    for (const int other : {rank - step, rank + step}) {
      if (other < 0 || other >= std::ssize(order)) continue;
      const QPointF towards = sites[order[other]] - sites[own];
      near = near || towards.x() * towards.x() <= reach;
      if (dot(towards, towards) > reach) continue;
      if (dot(towards, towards) == 0 && order[other] < own) corners.clear();  // the first of equals wins
      cut(corners, towards, order[other]);
      reach = 0;
      for (const Corner& corner : corners) reach = std::max(reach, 4 * dot(corner.flat, corner.flat));
    }
  }
}

}  // namespace

std::vector<Region> decisionRegions(const lvq::Model& model, const QRectF& bounds) {
  const Flattening flattening(model);
  std::vector<QPointF> sites(model.size());
  for (std::size_t index = 0; index < sites.size(); ++index) sites[index] = flattening.ofPrototype(index);
  std::vector<int> order(sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int index) { return sites[index].x(); });

  std::vector<Region> regions(sites.size());
  for (int rank = 0; rank < std::ssize(order); ++rank) {
    std::vector<Corner> corners{
        {bounds.topLeft()}, {bounds.topRight()}, {bounds.bottomRight()}, {bounds.bottomLeft()}};
    for (Corner& corner : corners) corner.flat = flattening.of(corner.place) - sites[order[rank]];
    cutByRivals(corners, sites, order, rank);
    Region& region = regions[order[rank]];
    for (const Corner& corner : corners) {
      region.corners.append(corner.place);
      region.neighbours.push_back(corner.neighbour);
    }
  }
  return regions;
}

}  // namespace ks::ui
