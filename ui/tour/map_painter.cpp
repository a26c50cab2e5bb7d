#include "ui/tour/map_painter.h"

#include <QtMath>
#include <cstring>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/tour/graticule.h"
#include "ui/tour/map_labels.h"

namespace ks::ui {
namespace {

constexpr std::size_t kMostDots = 6000;  // more would hide the tour
constexpr std::size_t kMostSmoothInAHurry = 12'000;
constexpr std::size_t kMostSmooth = 250'000;
constexpr float kLeastPitchForDots = 4;
constexpr float kLeastPitchForNames = 30;
constexpr float kLeastPitchForNumbers = 64;
constexpr QRgb kPaper = 0xFFFAF7F0;
constexpr QRgb kInk = 0xFF14181F;

/// 1 for a point of the map that is in view, else 0. It has no branches, which cities in no order would
/// mispredict.
struct InView {
  explicit InView(const Viewport& view) : low(view.toMap({0, 0})), high(view.toMap(2 * view.middle())) {}

  int operator()(QPointF at) const {
    return static_cast<int>(at.x() >= low.x()) & static_cast<int>(at.y() >= low.y()) &
           static_cast<int>(at.x() < high.x()) & static_cast<int>(at.y() < high.y());
  }

  QPointF low, high;
};

void drawArrow(Raster& raster, Spot from, Spot to, Pen pen) {
  const float size = 2.5F * pen.width + 2;
  const float length = std::hypot(to.x - from.x, to.y - from.y);
  if (length < 2.5F * size) return;
  const Spot along{(to.x - from.x) * size / length, (to.y - from.y) * size / length};
  const Spot tip{(from.x + to.x + along.x) / 2, (from.y + to.y + along.y) / 2};
  for (const float side : {-0.6F, 0.6F})
    raster.line(tip, {tip.x - along.x + side * along.y, tip.y - along.y - side * along.x}, pen);
}

}  // namespace

void MapPainter::setMap(std::shared_ptr<const CityMap> map) {
  map_ = std::move(map);
  projectOutline();
}

void MapPainter::setOutline(std::shared_ptr<const Outline> outline) {
  outline_ = std::move(outline);
  projectOutline();
}

void MapPainter::setReference(std::vector<int> order) {
  reference_ = std::move(order);
  stale_ = true;
}

void MapPainter::projectOutline() {
  stale_ = true;
  outlineLines_.clear();
  if (!outline_ || !map_ || map_->projection() == nullptr) return;
  for (const auto& line : *outline_) {
    for (std::size_t index = 1; index < line.size(); ++index) {
      // GeoJSON's lines are straight in longitude and latitude, and so are curves here.
      const tour::MapPoint from{qDegreesToRadians(line[index - 1].x), qDegreesToRadians(line[index - 1].y)};
      const double east = wrapAngle(qDegreesToRadians(line[index].x) - from.x);
      const double north = qDegreesToRadians(line[index].y) - from.y;
      const int pieces = 1 + static_cast<int>(std::hypot(east, north) / Projection::kArcPiece);
      const auto at = [&](int piece) {
        return tour::MapPoint{from.x + east * piece / pieces, from.y + north * piece / pieces};
      };
      for (int piece = 0; piece < pieces; ++piece)
        map_->projection()->addSegment(at(piece), at(piece + 1), outlineLines_);
    }
  }
}

bool MapPainter::prepare(const Viewport& view, double pixelRatio, bool withNames) {
  const auto ratio = static_cast<float>(pixelRatio);
  if (!stale_ && view.size == view_.size && view.scale == view_.scale &&
      view.centre.x() == view_.centre.x() && view.centre.y() == view_.centre.y() && ratio == ratio_ &&
      withNames == withNames_ && dark_ == theme().dark)
    return false;
  stale_ = false;
  view_ = view;
  ratio_ = ratio;
  withNames_ = withNames;
  dark_ = theme().dark;
  countCities();
  under_ = hasUnder() ? blank(ground()) : QImage();
  if (hasUnder()) drawUnder(under_);
  drawOver();
  return true;
}

bool MapPainter::trace(QPainter& painter, const Viewport& view, bool withNames) {
  stale_ = true;
  view_ = view;
  ratio_ = 1;
  withNames_ = withNames;
  countCities();
  tracer_ = visible_ <= kMostTraced ? &painter : nullptr;
  return tracer_ != nullptr;
}

Raster MapPainter::rasterOf(QImage& frame) const {
  if (tracer_ != nullptr) return {*tracer_, view_.size};
  return Raster(frame);
}

QColor MapPainter::ground() const {
  return map_->problem().drawing ? kPaper : theme().card;
}

QColor MapPainter::tourColour() const {
  return map_->problem().drawing ? kInk : theme().accent;
}

QImage MapPainter::blank(const QColor& fill) const {
  QImage image(view_.size * ratio_,
               fill.alpha() == 0 ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
  image.setDevicePixelRatio(ratio_);
  image.fill(fill);
  return image;
}

bool MapPainter::hasDots() const {
  return !map_->problem().drawing && visible_ <= kMostDots && pitch_ >= kLeastPitchForDots;
}

void MapPainter::countCities() {
  const InView inView(view_);
  visible_ = 0;
  for (const QPointF point : map_->points()) visible_ += inView(point);
  const QRectF bounds(view_.toScreen(map_->bounds().topLeft()), view_.toScreen(map_->bounds().bottomRight()));
  const QSizeF filled = bounds.intersected(QRectF({}, view_.size)).size().expandedTo(view_.size / 3);
  pitch_ = static_cast<float>(std::sqrt(filled.width() * filled.height() / std::max<double>(1, visible_)));
}

Pen MapPainter::pen(const QColor& colour, bool hurried, float weight, float opacity) const {
  const float width = map_->problem().drawing
                          ? std::min(0.42F * pitch_, 1.5F + 0.12F * std::min(pitch_, 20.0F))
                      : pitch_ < 2.2F ? pitch_ / 2.2F
                                      : std::clamp(pitch_ / 10, 1.0F, 2.2F);
  return {colour.rgb(), width * weight * ratio_, opacity,
          visible_ > (hurried ? kMostSmoothInAHurry : kMostSmooth) && width * ratio_ < 1.3F};
}

void MapPainter::fitToView(QImage& frame) const {
  if (frame.size() != view_.size * ratio_ || frame.devicePixelRatio() != ratio_) frame = blank(ground());
}

void MapPainter::begin(QImage& frame) const {
  if (tracer_ != nullptr) {
    tracer_->fillRect(QRect({}, view_.size), ground());
    return drawUnder(frame);
  }
  fitToView(frame);
  if (under_.isNull()) return frame.fill(ground());
  std::memcpy(frame.bits(), under_.constBits(), frame.sizeInBytes());
}

void MapPainter::drawLines(Raster& raster, std::span<const QLineF> lines, const Pen& pen) const {
  for (const QLineF& line : lines) raster.line(spotOf(line.p1()), spotOf(line.p2()), pen);
}

void MapPainter::drawLeg(Raster& raster, int from, int to, const Pen& pen, bool arrow) const {
  const Spot start = spotOf(from);
  const Spot end = spotOf(to);
  const Projection* projection = map_->projection();
  if (projection == nullptr && raster.misses(start, end)) return;
  if (projection != nullptr &&
      std::abs(end.x - start.x) + std::abs(end.y - start.y) > Projection::kArcPiece * view_.scale * ratio_) {
    arc_.clear();
    projection->addArc(map_->problem().radians(from), map_->problem().radians(to), arc_);
    return drawLines(raster, arc_, pen);
  }
  raster.line(start, end, pen);
  if (arrow) drawArrow(raster, start, end, pen);
}

template <class Ends>
std::size_t MapPainter::strideFor(std::size_t count, const Ends& ends, const Pen& pen) const {
  constexpr std::size_t kProbes = 256;
  const bool curved = map_->projection() != nullptr;
  const std::size_t gap = 1 + count / kProbes;
  double pixels = 0;
  for (std::size_t index = 0; index < count; index += gap) {
    const auto [from, to] = ends(index);
    const QLineF line(view_.toScreen(map_->points()[from]) * ratio_,
                      view_.toScreen(map_->points()[to]) * ratio_);
    if (const auto seen = clipLine(line, QRectF({}, view_.size * ratio_))) pixels += seen->length();
    if (curved) pixels += 30 * std::floor(line.length() / (Projection::kArcPiece * view_.scale * ratio_));
  }
  const double most = (pen.rough ? 4e6 : 2e6) * ratio_;
  return 1 + static_cast<std::size_t>(pixels * static_cast<double>(gap) / most);
}

std::size_t MapPainter::strideFor(std::span<const int> order, const Pen& pen) const {
  return strideFor(
      order.size() - 1, [order](std::size_t leg) { return std::pair(order[leg], order[leg + 1]); }, pen);
}

void MapPainter::drawPath(QImage& frame, std::span<const int> order, bool closed, const Pen& pen) const {
  if (order.size() < 2) return;
  Raster raster = rasterOf(frame);
  const std::size_t stride = strideFor(order, pen);
  const bool arrows = !map_->problem().isSymmetric();
  for (std::size_t leg = 0; leg + 1 < order.size(); leg += stride)
    drawLeg(raster, order[leg], order[leg + 1], pen, arrows);
  if (closed) drawLeg(raster, order.back(), order.front(), pen, arrows);
}

void MapPainter::beginWithPath(QImage& frame, std::span<const int> order, Polyline& line, bool closed,
                               const Pen& pen) const {
  const bool dense = pen.rough && tracer_ == nullptr && under_.isNull();
  // An arc may leave the box of its ends.
  if (order.size() < 2 || (!dense && map_->projection() != nullptr) || strideFor(order, pen) > 1) {
    begin(frame);
    return drawPath(frame, order, closed, pen);
  }
  if (line.stretches.empty()) line.assign(map_->points(), order);
  if (dense) {
    fitToView(frame);
    dense_.draw(frame, ground().rgb(), line, view_, pen);
    if (closed) Raster(frame).line(spotOf(order.back()), spotOf(order.front()), pen);
    return;
  }

  begin(frame);
  Raster raster = rasterOf(frame);
  const bool arrows = !map_->problem().isSymmetric();
  for (std::size_t first = 0; first + 1 < order.size(); first += Polyline::kLegs) {
    if (line.stretches[first / Polyline::kLegs].misses(view_)) continue;
    for (std::size_t leg = first; leg < std::min(first + Polyline::kLegs, order.size() - 1); ++leg)
      drawLeg(raster, order[leg], order[leg + 1], pen, arrows);
  }
  if (closed) drawLeg(raster, order.back(), order.front(), pen, arrows);
}

void MapPainter::drawEdges(QImage& frame, std::span<const tour::SharedEdge> edges, const Pen& pen) const {
  Raster raster = rasterOf(frame);
  const std::size_t stride = strideFor(
      edges.size(), [edges](std::size_t index) { return std::pair(edges[index].from, edges[index].to); },
      pen);
  Pen shaded = pen;
  for (std::size_t index = 0; index < edges.size(); index += stride) {
    shaded.opacity = pen.opacity * std::min(1.0F, edges[index].share);
    drawLeg(raster, edges[index].from, edges[index].to, shaded, false);
  }
}

bool MapPainter::hasUnder() const {
  return map_->projection() != nullptr || !reference_.empty();
}

void MapPainter::drawUnder(QImage& frame) const {
  if (map_->projection() != nullptr) {
    Raster raster = rasterOf(frame);
    for (const QLineF& line : Graticule(*map_->projection(), view_).lines) {
      raster.line(spotOf(view_.toMap(line.p1())), spotOf(view_.toMap(line.p2())),
                  {theme().border.rgb(), ratio_, 0.8F});
    }
    drawLines(raster, outlineLines_, {theme().muted.rgb(), ratio_, 0.6F});
  }
  const bool roomy = pitch_ > 2 * kLeastPitchForDots;
  drawPath(frame, reference_, !map_->problem().route.open,
           pen(theme().green, false, roomy ? 3 : 1, roomy ? 0.5F : 1));
}

void MapPainter::drawOver() {
  const tour::Problem& problem = map_->problem();
  labelBoxes_.clear();
  over_ = {};
  if (!hasDots() && problem.fixedEdges.empty() && !problem.route.start && !problem.route.end &&
      map_->projection() == nullptr)
    return;
  if (tracer_ == nullptr) over_ = blank(Qt::transparent);
  const float radius = std::clamp(pitch_ / 12, 0.8F, 3.4F);
  const std::vector<int> dotted = drawMarks(radius);
  if (!withNames_) return;
  if (tracer_ != nullptr) return drawLabels(*tracer_, dotted, radius);
  QPainter painter(&over_);
  drawLabels(painter, dotted, radius);
}

std::vector<int> MapPainter::drawMarks(float radius) {
  const tour::Problem& problem = map_->problem();
  Raster raster = rasterOf(over_);
  Pen fixed = pen(theme().violet, false, 2);
  fixed = {fixed.colour, std::max(fixed.width, 3 * ratio_)};
  for (const auto [from, to] : problem.fixedEdges) drawLeg(raster, from, to, fixed, false);

  std::vector<int> dotted;
  if (hasDots()) {
    const InView inView(view_);
    const std::span points(map_->points());
    dotted.resize(visible_ + 1);
    int found = 0;
    for (int city = 0; city < std::ssize(points); ++city) {
      dotted[found] = city;
      found += inView(points[city]);
    }
    dotted.pop_back();
  }
  for (const int city : dotted) raster.disc(spotOf(city), radius * ratio_, theme().text.rgb(), 0.85F);
  for (const auto& [city, colour] :
       {std::pair(problem.route.start, theme().green), {problem.route.end, theme().warm}}) {
    if (!city) continue;
    raster.disc(spotOf(*city), 6.5F * ratio_, colour.rgb(), 1);
    raster.disc(spotOf(*city), 2.5F * ratio_, ground().rgb(), 1);
  }
  return dotted;
}

void MapPainter::drawLabels(QPainter& painter, std::span<const int> dotted, float radius) {
  const tour::Problem& problem = map_->problem();
  const auto pixelOf = [this](int city) { return view_.toScreen(map_->points()[city]); };
  MapLabels labels(painter, view_.size, ground());
  // A figure is drawn once, so there is time to try every name.
  const float leastForNames = figureMode ? kLeastPitchForNames / 3 : kLeastPitchForNames;
  const bool named = pitch_ >= (problem.names.empty() ? kLeastPitchForNumbers : leastForNames);
  if (named || problem.route.start || problem.route.end || map_->projection() != nullptr) {
    for (const int city : dotted)
      labels.keepClear({pixelOf(city) - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius)});
  }
  if (problem.route.start) labels.placeBeside(pixelOf(*problem.route.start), 7, "Start", theme().green);
  if (problem.route.end) labels.placeBeside(pixelOf(*problem.route.end), 7, "End", theme().warm);
  if (named) {
    for (const int city : dotted) {
      const bool marked = problem.route.start == city || problem.route.end == city;
      labels.placeBeside(pixelOf(city), marked ? 7 : radius, text(problem.label(city)), theme().text);
    }
  }
  if (map_->projection() != nullptr) {
    for (const Graticule::Label& label : Graticule(*map_->projection(), view_).labels)
      labels.placeOn(label.at, label.text, theme().muted);
  }
  labelBoxes_ = labels.placed();
}

void MapPainter::drawSpecks(QImage& frame) const {
  if (hasDots()) return;
  Raster raster = rasterOf(frame);
  const QRgb colour = map_->problem().drawing ? kInk : theme().text.rgb();
  for (const QPointF point : map_->points())
    raster.speck(spotOf(point), colour, std::clamp(0.3F * pitch_ * pitch_, 0.05F, 0.85F));
}

}  // namespace ks::ui
