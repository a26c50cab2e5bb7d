#include "ui/tour/map_view.h"

#include <QElapsedTimer>
#include <QPainter>
#include <QWheelEvent>

#include "ui/common/figure_mode.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr double kMargin = 10;
constexpr double kZoomStep = 1.5;
constexpr double kLeastZoom = 0.25;
constexpr double kMostZoom = 1e6;
constexpr int kTileGap = 6;
constexpr int kTileCaption = 17;

}  // namespace

MapView::MapView() : pace_({}, {}, [this] { redraw(); }) {
  setAttribute(Qt::WA_OpaquePaintEvent);  // or every frame would repaint the card and the window behind it
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(200, 150);
  settling_.setSingleShot(true);
  settling_.setInterval(150);
  settling_.callOnTimeout([this] { update(); });
}

void MapView::redraw() {
  stale_ = true;
  update();
}

void MapView::forgetLines() {
  for (Polyline& line : lines_) line.stretches.clear();
}

void MapView::setProblem(std::shared_ptr<const tour::Problem> problem, bool edited) {
  map_ = std::make_shared<const CityMap>(std::move(problem), edited ? map_.get() : nullptr,
                                         edited ? orientation() : Orientation());
  painter_.setMap(map_);
  painter_.setReference({});
  scene_ = {};
  lines_ = {};
  sketch_.clear();
  frameMs_ = 0;
  edited ? redraw() : fit();
}

void MapView::setOrientation(Orientation orientation) {
  if (!map_ || orientation == map_->orientation()) return;
  const auto moved = [orientation, old = map_->orientation()](QPointF point) {
    return orientation.apply(old.undo(point));
  };
  centre_ = moved(centre_);
  fitted_ = QRectF(moved(fitted_.topLeft()), moved(fitted_.bottomRight())).normalized();
  map_ = std::make_shared<const CityMap>(map_->oriented(orientation));
  painter_.setMap(map_);
  forgetLines();
  redraw();
}

void MapView::setScene(Scene scene) {
  Q_ASSERT(!scene.snapshot || scene.snapshot->order.size() == map_->points().size());
  const bool running = scene.view == scene_.view && scene.snapshot && scene_.snapshot;
  const bool same = running && scene.view == View::Best && scene.snapshot->order == scene_.snapshot->order;
  scene_ = std::move(scene);
  if (same) return;
  forgetLines();
  running&& Throttle::thrifty() ? pace_.request() : redraw();
}

void MapView::setOutline(std::shared_ptr<const Outline> outline) {
  painter_.setOutline(std::move(outline));
  redraw();
}

void MapView::setReference(std::vector<int> order) {
  painter_.setReference(std::move(order));
  redraw();
}

void MapView::setSketch(std::vector<int> order, bool alone) {
  sketch_ = std::move(order);
  sketchAlone_ = alone;
  redraw();
}

int MapView::tiles() const {
  return scene_.view == View::Chains
             ? std::min(kChainsShown, static_cast<int>(scene_.snapshot->chains.size()))
             : 1;
}

/// The columns and rows in which the map comes out largest.
QSize MapView::grid() const {
  QSize best(1, tiles());
  const auto scaleIn = [this](QSize cells) {
    return std::min(width() / fitted_.width() / cells.width(), height() / fitted_.height() / cells.height());
  };
  for (int columns = 2; columns <= tiles(); ++columns) {
    const QSize cells(columns, (tiles() + columns - 1) / columns);
    if (scaleIn(cells) > scaleIn(best)) best = cells;
  }
  return best;
}

QRect MapView::tileRect(int tile) const {
  if (tiles() == 1) return rect();
  const QSize cells = grid();
  const QSize pitch((width() + kTileGap) / cells.width(), (height() + kTileGap) / cells.height());
  return {QPoint(tile % cells.width() * pitch.width(), tile / cells.width() * pitch.height()),
          (pitch - QSize(kTileGap, kTileGap + kTileCaption)).expandedTo({1, 1})};
}

QPoint MapView::tileOriginAt(QPointF position) const {
  for (int tile = tiles() - 1; tile > 0; --tile) {
    const QPoint origin = tileRect(tile).topLeft();
    if (position.x() >= origin.x() && position.y() >= origin.y()) return origin;
  }
  return {};
}

Viewport MapView::viewport() const {
  const QSize size = tileRect(0).size();
  const QSizeF room = (QSizeF(size) - 2 * QSizeF(kMargin, kMargin)).expandedTo({1, 1});
  return {size, centre_, zoom_ * std::min(room.width() / fitted_.width(), room.height() / fitted_.height())};
}

void MapView::zoomBy(double factor, QPointF anchor) {
  anchor -= tileOriginAt(anchor);
  const QPointF held = viewport().toMap(anchor);
  zoom_ = std::clamp(zoom_ * factor, kLeastZoom, kMostZoom);
  panBy(anchor - viewport().toScreen(held));
}

void MapView::zoomIn() {
  zoomBy(kZoomStep, viewport().middle());
}

void MapView::zoomOut() {
  zoomBy(1 / kZoomStep, viewport().middle());
}

void MapView::fit() {
  if (map_) fitted_ = map_->bounds();
  zoom_ = 1;
  centre_ = fitted_.center();
  redraw();
}

void MapView::panBy(QPointF pixels) {
  constexpr std::size_t kMostMovedSmoothly = 100'000;
  if (!map_) return;
  if (map_->points().size() > kMostMovedSmoothly) settling_.start();
  moveTo(centre_ - pixels / viewport().scale);
}

bool MapView::inAHurry() const {
  return Throttle::thrifty() || settling_.isActive();
}

void MapView::moveTo(QPointF centre) {
  // The cities cannot be lost far off the screen.
  const QRectF home = map_->bounds().united(fitted_);
  const double reach = std::max(home.width(), home.height());
  const QPointF moved = centre - home.center();
  centre_ =
      home.center() + QPointF(std::clamp(moved.x(), -reach, reach), std::clamp(moved.y(), -reach, reach));
  update();
}

MapView::Framing MapView::framing() const {
  if (!map_) return {};
  const QRectF home = map_->bounds();
  const QPointF offset = centre_ - home.center();
  // An edit moves the bounds, and leaves the view where it was.
  const double grown = std::max(home.width() / fitted_.width(), home.height() / fitted_.height());
  return {zoom_ * grown, {0.5 + offset.x() / home.width(), 0.5 + offset.y() / home.height()}};
}

void MapView::setFraming(Framing framing) {
  fit();
  const QPointF offset = framing.centre - QPointF(0.5, 0.5);
  if (!map_ || !std::isfinite(framing.zoom + offset.x() + offset.y())) return;
  zoom_ = std::clamp(framing.zoom, kLeastZoom, kMostZoom);
  moveTo(centre_ + QPointF(offset.x() * fitted_.width(), offset.y() * fitted_.height()));
}

void MapView::drawTile(const MapPainter& artist, QImage& frame, Polyline& line, int tile,
                       bool hurried) const {
  const bool closed = !map_->problem().route.open;
  const float strength = sketchAlone_ ? 0.18F : 1;
  const Pen plain = artist.pen(artist.tourColour(), hurried, 1, strength);
  if (!scene_.snapshot) {
    artist.begin(frame);
    artist.drawSpecks(frame);
  } else if (scene_.view == View::Hot || scene_.view == View::Chains) {
    const bool hot = scene_.view == View::Hot && !map_->problem().drawing;
    artist.beginWithPath(frame, scene_.snapshot->chains[tile], line, closed,
                         hot ? artist.pen(theme().warm, hurried, 1, strength) : plain);
  } else if (scene_.view == View::Consensus) {
    artist.begin(frame);
    artist.drawEdges(frame, scene_.snapshot->consensus, plain);
  } else if (scene_.view == View::Changes) {
    artist.beginWithPath(frame, scene_.snapshot->order, line, closed,
                         artist.pen(artist.tourColour(), hurried, 1, 0.5F * strength));
    artist.drawEdges(frame, scene_.removed, artist.pen(theme().faint, hurried, 0.6F, strength));
    artist.drawEdges(frame, scene_.added, artist.pen(theme().warm, hurried, 1.5F, strength));
  } else {
    artist.beginWithPath(frame, scene_.snapshot->order, line, closed, plain);
  }
  artist.drawPath(frame, sketch_, closed && sketch_.size() == map_->points().size(),
                  artist.pen(theme().rose, hurried, sketchAlone_ ? 1.2F : 0.7F));
}

void MapView::paintTileCaption(QPainter& painter, int tile) const {
  const QRect box = tileRect(tile);
  const std::vector<double>& lengths = scene_.snapshot->chainLengths;
  QFont small = font();
  small.setPixelSize(11);
  painter.setFont(small);
  painter.setPen(theme().border);
  painter.drawRect(box.adjusted(0, 0, -1, -1));
  painter.setPen(theme().muted);
  painter.drawText(
      QRect(box.left(), box.bottom() + 1, box.width(), kTileCaption), Qt::AlignCenter,
      QString("Chain %1").arg(tile + 1) +
          (tile < std::ssize(lengths) ? " · " + lengthText(lengths[tile], map_->problem()) : ""));
}

/// What is kept for the screen is neither used nor disturbed.
void MapView::paintFigure(QPainter& painter) const {
  MapPainter artist = painter_;
  const bool traced = drawingVectors() && artist.trace(painter, viewport(), tiles() == 1);
  if (!traced) artist.prepare(viewport(), pixelRatio(*this), tiles() == 1);
  QImage frame;
  for (int tile = 0; tile < tiles(); ++tile) {
    painter.save();
    painter.setClipRect(tileRect(tile));
    painter.translate(tileRect(tile).topLeft());
    painter.setRenderHint(QPainter::Antialiasing);
    Polyline line;
    drawTile(artist, frame, line, tile, false);
    if (traced) artist.drawOver();
    for (const QImage& layer : {frame, artist.over()})
      if (!traced && !layer.isNull()) painter.drawImage(0, 0, layer);
    painter.restore();
    if (tiles() > 1) paintTileCaption(painter, tile);
  }
}

void MapView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (!map_ || tiles() > 1) painter.fillRect(rect(), theme().card);
  if (!map_) return;
  if (figureMode) return paintFigure(painter);
  const bool moved = painter_.prepare(viewport(), devicePixelRatio(), tiles() == 1);
  if (std::exchange(stale_, false) || moved || std::ssize(frames_) != tiles() || hurried_ != inAHurry()) {
    QElapsedTimer cost;
    cost.start();
    hurried_ = inAHurry();
    frames_.resize(tiles());
    for (int tile = 0; tile < tiles(); ++tile)
      drawTile(painter_, frames_[tile], lines_[tile], tile, hurried_);
    ++framesDrawn_;
    // A run on the CPU gets new frames for a tenth of a core, or up to a quarter where they would be too few
    // to follow. A frame that was merely interrupted counts little.
    constexpr double kLongestWaitMs = 140;
    frameMs_ = std::min(1e-6 * static_cast<double>(cost.nsecsElapsed()), 1.2 * frameMs_ + 0.2);
    const double waitMs = std::clamp(kLongestWaitMs, 4 * frameMs_, 10 * frameMs_);
    pace_.setThriftyInterval(std::chrono::milliseconds(static_cast<int>(waitMs)));
  }
  for (int tile = 0; tile < tiles(); ++tile) {
    painter.drawImage(tileRect(tile).topLeft(), frames_[tile]);
    if (!painter_.over().isNull()) painter.drawImage(tileRect(tile).topLeft(), painter_.over());
    if (tiles() > 1) paintTileCaption(painter, tile);
  }
}

void MapView::wheelEvent(QWheelEvent* event) {
  constexpr double kEighthsPerStep = 240;
  zoomBy(std::pow(kZoomStep, event->angleDelta().y() / kEighthsPerStep), event->position());
}

void MapView::keyPressEvent(QKeyEvent* event) {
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
