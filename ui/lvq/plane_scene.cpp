#include "ui/lvq/plane_scene.h"

#include <cmath>

#include "ui/common/lettering.h"

namespace ks::ui {
namespace {

using Axes = lvq::Plane::Axes;

/// Far outliers are left out, since they would squeeze the rest into a dot.
ValueRange spanOf(const std::vector<QPointF>& points, int axis) {
  std::vector<double> values;
  for (const QPointF& point : points) {
    const double value = axis == 0 ? point.x() : point.y();
    if (std::isfinite(value)) values.push_back(value);
  }
  if (values.empty()) return {};
  std::ranges::sort(values);
  const std::size_t tail = values.size() / 100;
  const double bulk = values[values.size() - 1 - tail] - values[tail];
  ValueRange span{values.front(), values.back()};
  if (bulk > 0) {
    span = {*std::ranges::lower_bound(values, values[tail] - bulk),
            *(std::ranges::upper_bound(values, values[values.size() - 1 - tail] + bulk) - 1)};
  }
  const double margin =
      span.high > span.low ? (span.high - span.low) / 20 : std::max(1.0, std::abs(span.low));
  return {span.low - margin, span.high + margin};
}

/// `now` if it still suits what is `wanted`, or else that with room to move.
ValueRange steadied(const ValueRange& now, const ValueRange& wanted) {
  const double length = wanted.high - wanted.low;
  const bool holds = wanted.low + length / 25 >= now.low && wanted.high - length / 25 <= now.high;
  if (holds && length >= 0.75 * (now.high - now.low)) return now;
  return {wanted.low - length / 20, wanted.high + length / 20};
}

/// `now`, or if a prototype has left it, that with room to go on. Runaways are not followed far from the
/// samples.
ValueRange widened(ValueRange now, const ValueRange& samples, const std::vector<QPointF>& prototypes,
                   int axis) {
  const double step = (samples.high - samples.low) / 12;
  for (const QPointF& prototype : prototypes) {
    const double value = axis == 0 ? prototype.x() : prototype.y();
    if (value < samples.low - 3 * step || value > samples.high + 3 * step) continue;
    if (value < now.low + step / 4) now.low = value - step;
    if (value > now.high - step / 4) now.high = value + step;
  }
  return now;
}

bool continues(const lvq::Snapshot& before, const lvq::Snapshot& after) {
  return before.dataset == after.dataset && before.plan.recipe == after.plan.recipe &&
         before.plan.seed == after.plan.seed && before.model.labels == after.model.labels &&
         before.plane.axes == after.plane.axes && before.point.epoch <= after.point.epoch && !before.complete;
}

std::vector<QPointF> pointsOf(const std::vector<lvq::PlanePoint>& points) {
  std::vector<QPointF> converted(points.size());
  std::ranges::transform(points, converted.begin(),
                         [](lvq::PlanePoint point) { return QPointF(point.x, point.y); });
  return converted;
}

/// The data's own features are taken from the data, since a float cannot tell 1e9 from 1e9 + 1.
void placeExactly(const lvq::Snapshot& snapshot, std::vector<QPointF>& samples,
                  std::vector<QPointF>& prototypes) {
  const lvq::Dataset& dataset = *snapshot.dataset;
  const bool lanes = dataset.schema.features == 1;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const int row = snapshot.plane.verdicts[index].row;
    const double strewn = std::fmod(row * 0.618'033'988'75, 1.0) - 0.5;
    samples[index] = {dataset.value(row, 0),
                      lanes ? dataset.labels[row] + 0.7 * strewn : dataset.value(row, 1)};
  }
  for (int index = 0; index < std::ssize(prototypes); ++index) {
    const std::vector<double> values = snapshot.model.prototype(index);
    prototypes[index] = {values[0], lanes ? snapshot.model.labels[index] : values[1]};
  }
}

}  // namespace

void PlaneScene::follow(std::shared_ptr<const lvq::Snapshot> next) {
  if (next == snapshot) return;
  if (!next || next->plane.samples.empty()) {
    *this = {};
    return;
  }
  const bool sameRun = snapshot && continues(*snapshot, *next);
  const bool moved = !sameRun || next->point.epoch > snapshot->point.epoch;
  snapshot = std::move(next);
  const lvq::Plane& plane = snapshot->plane;
  samples = pointsOf(plane.samples);
  std::vector<QPointF> now = pointsOf(plane.prototypes);
  if (plane.axes == Axes::Features) placeExactly(*snapshot, samples, now);

  const std::size_t moments = std::clamp<std::size_t>(4000 / (now.size() + 1), 2, 24);
  if (!moved) prototypes.pop_front();
  // Learned axes turn, so a trail on them would not be the prototype's own way.
  if (!sameRun || snapshot->complete || plane.axes == Axes::Learned) prototypes.clear();
  prototypes.push_front(std::move(now));
  if (prototypes.size() > moments) prototypes.pop_back();

  const auto fit = [&](int axis, const ValueRange& before) {
    if (axis == 1 && hasLanes()) return ValueRange{-0.5, snapshot->dataset->schema.classes() - 0.5};
    const ValueRange span = spanOf(samples, axis);
    if (plane.axes != Axes::Learned) return widened(sameRun ? before : span, span, prototypes.front(), axis);
    const ValueRange wanted = widened(span, span, prototypes.front(), axis);
    return sameRun && !snapshot->complete ? steadied(before, wanted) : wanted;
  };
  const ValueRange x = fit(0, {bounds.left(), bounds.right()});
  const ValueRange y = fit(1, {bounds.top(), bounds.bottom()});
  bounds = {QPointF(x.low, y.low), QPointF(x.high, y.high)};
  if (!sameRun && snapshot->dataset->schema.isImage()) pixels = pixelRange(*snapshot->dataset);
  regions = plane.axes == Axes::Features ? decisionRegions(snapshot->model, bounds) : std::vector<Region>();
}

bool PlaneScene::hasLanes() const {
  return snapshot->plane.axes == Axes::Features && snapshot->dataset->schema.features == 1;
}

int PlaneScene::labelOf(int sample) const {
  return snapshot->dataset->labels[snapshot->plane.verdicts[sample].row];
}

bool PlaneScene::isMistake(int sample) const {
  return snapshot->model.labels[snapshot->plane.verdicts[sample].winner] != labelOf(sample);
}

QString PlaneScene::axisName(int axis) const {
  if (snapshot->plane.axes == Axes::Learned)
    return axis == 0 ? "Strongest learned direction" : "Second learned direction";
  if (snapshot->plane.axes == Axes::Principal) {
    if (axis == 0) return "Direction that parts the class means most";
    return snapshot->dataset->schema.classes() > 2 ? "Second such direction" : "Most remaining variance";
  }
  if (hasLanes() && axis == 1) return "Class";
  return oneLine(snapshot->dataset->schema.featureName(axis));
}

}  // namespace ks::ui
