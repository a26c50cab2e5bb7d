#include "ui/tour/tour_canvas.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/common/theme.h"
#include "ui/tour/edge_raster.h"

namespace ks::ui {
namespace {

constexpr double kMargin = 10;
constexpr double kZoomStep = 1.5;

// Past these, smooth drawing would not fit in a frame.
constexpr std::size_t kMostSmoothEdges = 6000;
constexpr double kMostSmoothPixels = 60'000;
constexpr std::size_t kMostDots = 6000;

}  // namespace

TourCanvas::TourCanvas() {
  setObjectName("tourCanvas");
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::OpenHandCursor);
  setMinimumSize(200, 150);
}

void TourCanvas::setProblem(const tour::Problem& problem) {
  const std::vector<tour::MapPoint> layout = problem.layout();
  const auto [left, right] =
      std::minmax_element(layout.begin(), layout.end(), [](auto a, auto b) { return a.x < b.x; });
  const auto [bottom, top] =
      std::minmax_element(layout.begin(), layout.end(), [](auto a, auto b) { return a.y < b.y; });
  const double side = std::max({right->x - left->x, top->y - bottom->y, 1e-30});
  constexpr double kThinnest = 1e-3;
  extent_ =
      QSizeF((right->x - left->x) / side, (top->y - bottom->y) / side).expandedTo({kThinnest, kThinnest});
  points_.clear();
  points_.reserve(layout.size());
  for (const auto [x, y] : layout)
    points_.emplace_back((x - (left->x + right->x) / 2) / side, ((top->y + bottom->y) / 2 - y) / side);
  tour_.reset();
  cities_ = {};
  fit();
}

void TourCanvas::setTour(std::shared_ptr<const tour::Snapshot> tour) {
  Q_ASSERT(!tour || tour->order.size() == points_.size());
  tour_ = std::move(tour);
  update();
}

QTransform TourCanvas::transform() const {
  const double scale = zoom_ * std::min((width() - 2 * kMargin) / extent_.width(),
                                        (height() - 2 * kMargin) / extent_.height());
  return {scale, 0, 0, scale, width() / 2.0 - scale * centre_.x(), height() / 2.0 - scale * centre_.y()};
}

void TourCanvas::zoomBy(double factor, QPointF anchor) {
  const QPointF held = transform().inverted().map(anchor);
  zoom_ = std::clamp(zoom_ * factor, 0.5, 1e6);
  panBy(anchor - transform().map(held));
}

void TourCanvas::zoomIn() {
  zoomBy(kZoomStep, QRectF(rect()).center());
}

void TourCanvas::zoomOut() {
  zoomBy(1 / kZoomStep, QRectF(rect()).center());
}

void TourCanvas::fit() {
  zoom_ = 1;
  centre_ = {};
  update();
}

void TourCanvas::panBy(QPointF pixels) {
  constexpr double kReach = 1;  // the cities cannot be lost far off the screen
  const QPointF moved = centre_ - pixels / transform().m11();
  centre_ = {std::clamp(moved.x(), -kReach, kReach), std::clamp(moved.y(), -kReach, kReach)};
  update();
}

void TourCanvas::paintEvent(QPaintEvent* /*event*/) {
  if (cities_.view != transform() || cities_.ink != theme().text ||
      cities_.image.size() != size() * devicePixelRatio())
    drawCityLayer();
  QPainter painter(this);
  if (tour_) paintEdges(painter);
  if (!tour_ || !cities_.crowded) painter.drawImage(0, 0, cities_.image);
}

void TourCanvas::paintEdges(QPainter& painter) const {
  const QTransform view = transform();
  const QRectF visible = rect();
  std::vector<QLineF> lines;
  double pixels = 0;
  QPointF previous = view.map(points_[tour_->order.back()]);
  for (const int city : tour_->order) {
    const QPointF at = view.map(points_[city]);
    if (const auto line = clipLine({std::exchange(previous, at), at}, visible)) {
      lines.push_back(*line);
      pixels += std::abs(line->dx()) + std::abs(line->dy());
    }
  }
  if (lines.size() > kMostSmoothEdges || pixels > kMostSmoothPixels) {
    painter.drawImage(0, 0, rasteriseEdges(lines, size(), devicePixelRatio(), theme().accent));
    return;
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme().accent, std::clamp(cities_.pitch / 11, 1.0, 2.4), Qt::SolidLine, Qt::FlatCap));
  painter.drawLines(lines.data(), static_cast<int>(lines.size()));
}

void TourCanvas::drawCityLayer() {
  cities_ = {.view = transform(), .ink = theme().text};
  const QRectF area = rect();
  std::vector<QLineF> specks;
  for (const QPointF point : points_) {
    if (const QPointF at = cities_.view.map(point); area.contains(at)) specks.emplace_back(at, at);
  }
  cities_.crowded = specks.size() > kMostDots;
  cities_.pitch = std::sqrt(width() * height() / (1.0 + static_cast<double>(specks.size())));
  cities_.image = rasteriseEdges(std::span(specks).first(cities_.crowded ? specks.size() : 0), size(),
                                 devicePixelRatio(), cities_.ink);
  if (cities_.crowded) return;

  QPainter painter(&cities_.image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(withAlpha(cities_.ink, 0.85));
  const double radius = std::clamp(cities_.pitch / 13, 0.8, 3.6);
  for (const QLineF& speck : specks) painter.drawEllipse(speck.p1(), radius, radius);
}

void TourCanvas::wheelEvent(QWheelEvent* event) {
  constexpr double kEighthsPerStep = 240;
  zoomBy(std::pow(kZoomStep, event->angleDelta().y() / kEighthsPerStep), event->position());
}

void TourCanvas::mousePressEvent(QMouseEvent* event) {
  dragFrom_ = event->position();
}

void TourCanvas::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() != Qt::NoButton)
    panBy(event->position() - std::exchange(dragFrom_, event->position()));
}

void TourCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
  dragFrom_ = event->position();
  fit();
}

void TourCanvas::keyPressEvent(QKeyEvent* event) {
  constexpr double kStride = 60;
  switch (event->key()) {
    case Qt::Key_Left:
      return panBy({kStride, 0});
    case Qt::Key_Right:
      return panBy({-kStride, 0});
    case Qt::Key_Up:
      return panBy({0, kStride});
    case Qt::Key_Down:
      return panBy({0, -kStride});
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return zoomIn();
    case Qt::Key_Minus:
      return zoomOut();
    case Qt::Key_0:
      return fit();
    default:
      QWidget::keyPressEvent(event);
  }
}

}  // namespace ks::ui
