#include "ui/lvq/plane_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/lvq/class_style.h"

namespace ks::ui {
namespace {

constexpr double kLine = 17;
constexpr double kMore = 70;  ///< for "and 1,000 more"

struct Tick {
  double value;
  QString label;
};

std::vector<Tick> ticksOf(const PlaneScene& scene, int axis, double length) {
  const QRectF& bounds = scene.bounds;
  std::vector<Tick> ticks;
  if (axis == 1 && scene.hasLanes()) {
    const lvq::Schema& schema = scene.snapshot->dataset->schema;
    const auto stride = static_cast<int>(std::ceil(15 * schema.classes() / length));
    for (int label = 0; label < schema.classes(); label += stride)
      ticks.push_back({1.0 * label, className(schema, label)});
    return ticks;
  }
  const ValueRange span =
      axis == 0 ? ValueRange{bounds.left(), bounds.right()} : ValueRange{bounds.top(), bounds.bottom()};
  const double spare = std::log10(std::max(std::abs(span.low), std::abs(span.high)) / (span.high - span.low));
  const int digits = 5 + static_cast<int>(std::clamp(spare, 0.0, 11.0));
  const std::vector<double> values = roundTicks(span.low, span.high, length / (axis == 0 ? 12 * digits : 30));
  ticks.reserve(values.size());
  for (const double value : values)
    ticks.push_back({value, QString::number(value, 'g', digits + 1).replace('-', QChar(u'−'))});
  return ticks;
}

}  // namespace

PlaneView::PlaneView() : PaintedView("plane") {
  setMouseTracking(true);
}

void PlaneView::setSnapshot(std::shared_ptr<const lvq::Snapshot> snapshot) {
  snapshot_ = std::move(snapshot);
  if (onScreen_) scene_ = *std::exchange(onScreen_, std::nullopt);
  if (!snapshot_ || (!isVisible() && snapshot_ != scene_.snapshot)) scene_ = {};
  refresh();
}

const PlaneScene& PlaneView::scene() {
  settle();
  return scene_;
}

void PlaneView::arrange() {
  // Trails and bounds come of the snapshots that there was time to show, so a figure starts afresh.
  if (figureMode && !onScreen_) onScreen_ = std::exchange(scene_, {});
  if (!figureMode && onScreen_) scene_ = *std::exchange(onScreen_, std::nullopt);
  scene_.follow(snapshot_);
  if (!scene_.snapshot) return;
  arrangeLegend();
  const double top = legend_.back().bottom() + 4;
  const double tall = std::max(height() - top - 2 * kLine, 10.0);
  double labels = 26;
  for (const Tick& tick : ticksOf(scene_, 1, tall))
    labels = std::max(labels, widthOf(tick.label, smallFont()));
  const double left = kLine + std::min(labels, std::floor(0.2 * width())) + 4;
  plot_ = {left, top, std::max(width() - left - 4, 10.0), tall};

  content_.fit(plot_);
}

void PlaneView::arrangeLegend() {
  const lvq::Schema& schema = scene_.snapshot->dataset->schema;
  const int lines = height() < 260 ? 1 : (height() < 600 ? 2 : 3);
  legend_ = {QRectF(0, 0, 18 + widthOf("Mistake", smallFont()), kLine)};
  legendRest_ = {};
  for (int label = 0; label < schema.classes(); ++label) {
    QRectF entry(legend_.back().topRight() + QPointF(kGap, 0),
                 QSizeF(14 + std::min(widthOf(className(schema, label), smallFont()), 110.0), kLine));
    const bool lastLine = entry.bottom() >= lines * kLine;
    if (lastLine && entry.right() + (label + 1 < schema.classes() ? kMore + kGap : 0) > width()) {
      legendRest_ = {entry.topLeft(), QPointF(width(), entry.bottom())};
      break;
    }
    if (entry.right() > width()) entry.moveTopLeft({0, entry.bottom()});
    legend_.push_back(entry);
  }
}

void PlaneView::draw(QPainter& painter) {
  if (!scene_.snapshot)
    return paintNote(painter, rect(), "Samples and prototypes appear here during training.");
  drawLegend(painter);
  drawAxes(painter);
  content_.draw(painter);
  drawReadout(painter);
}

void PlaneView::drawLegend(QPainter& painter) {
  const lvq::Schema& schema = scene_.snapshot->dataset->schema;
  painter.setPen(QPen(theme().text, 1));
  painter.setBrush(Qt::NoBrush);
  painter.drawEllipse(QPointF(7, kLine / 2), 4.5, 4.5);
  paintText(painter, legend_.front().adjusted(16, 0, 0, 0), "Mistake", theme().muted);
  const int listed = static_cast<int>(legend_.size()) - 1;
  for (int label = 0; label < listed; ++label) paintClassLabel(painter, legend_[label + 1], schema, label);
  if (listed < schema.classes())
    paintText(painter, legendRest_, QString("%1 more").arg(formatCount(schema.classes() - listed)),
              theme().muted);
}

void PlaneView::drawAxes(QPainter& painter) const {
  painter.fillRect(plot_, theme().field);
  for (const Tick& tick : ticksOf(scene_, 0, plot_.width())) {
    const double x = std::floor(toScreen({tick.value, 0}).x());
    const double wide = widthOf(tick.label, painter.font());
    painter.fillRect(QRectF(x, plot_.top(), 1, plot_.height() + 3), withAlpha(theme().border, 0.5));
    if (x + wide / 2 <= width())
      paintText(painter, {x - wide / 2, plot_.bottom() + 3, wide, 14}, tick.label, theme().muted,
                Qt::AlignHCenter);
  }
  for (const Tick& tick : ticksOf(scene_, 1, plot_.height())) {
    const double y = std::floor(toScreen({0, tick.value}).y());
    painter.fillRect(QRectF(plot_.left() - 3, y, plot_.width() + 3, 1), withAlpha(theme().border, 0.5));
    paintText(painter, {kLine - 2, y - 7, plot_.left() - kLine - 2, 14}, tick.label, theme().muted,
              Qt::AlignRight);
  }
  paintText(painter, {plot_.left(), plot_.bottom() + kLine, plot_.width(), kLine}, scene_.axisName(0),
            theme().muted, Qt::AlignHCenter);
  painter.save();
  painter.translate(0, plot_.bottom());
  painter.rotate(-90);
  paintText(painter, {0, 0, plot_.height(), 14}, scene_.axisName(1), theme().muted, Qt::AlignHCenter);
  painter.restore();
}

std::optional<PlaneView::Target> PlaneView::target() const {
  if (!pointer_ || !scene_.snapshot) return {};
  std::optional<Target> found;
  double nearest = 12;
  for (const bool isPrototype : {false, true}) {
    const std::vector<QPointF>& points = isPrototype ? scene_.prototypes.front() : scene_.samples;
    for (int index = 0; index < std::ssize(points); ++index) {
      const double distance = QLineF(*pointer_, toScreen(points[index])).length() -
                              (isPrototype ? content_.prototypeRadius() : 0);
      if (distance >= nearest) continue;
      nearest = distance;
      found = {isPrototype, index};
    }
  }
  return found;
}

QString PlaneView::readout() const {
  const std::optional<Target> pointed = target();
  if (!pointed) return {};
  const lvq::Dataset& dataset = *scene_.snapshot->dataset;
  const lvq::Model& model = scene_.snapshot->model;
  const auto withValues = [&](const QString& title, const std::vector<double>& values) {
    return dataset.schema.isImage() ? title : title + "\n" + listValues(dataset.schema, values);
  };
  if (pointed->isPrototype) {
    return withValues(
        QString("Class %1\nprototype %2")
            .arg(className(dataset.schema, model.labels[pointed->index]), formatCount(pointed->index + 1)),
        model.prototype(pointed->index));
  }
  const lvq::Verdict& verdict = scene_.snapshot->plane.verdicts[pointed->index];
  const QString answer = scene_.isMistake(pointed->index)
                             ? ", taken for " + className(dataset.schema, model.labels[verdict.winner])
                             : QString();
  return withValues(QString("Class %1%2\n%3")
                        .arg(className(dataset.schema, dataset.labels[verdict.row]), answer,
                             rowTitle(dataset, verdict.row)),
                    dataset.sample(verdict.row));
}

void PlaneView::drawReadout(QPainter& painter) const {
  const std::optional<Target> pointed = target();
  if (!pointed) return;
  const lvq::Snapshot& snapshot = *scene_.snapshot;
  const std::vector<QPointF>& prototypes = scene_.prototypes.front();
  const QPointF centre = toScreen((pointed->isPrototype ? prototypes : scene_.samples)[pointed->index]);
  painter.setPen(QPen(theme().text, 1.5));
  painter.setBrush(Qt::NoBrush);
  if (!pointed->isPrototype) {
    painter.drawEllipse(centre, 6, 6);
    painter.drawLine(centre, toScreen(prototypes[snapshot.plane.verdicts[pointed->index].winner]));
  }

  const QStringList lines = readout().split('\n').mid(0, (height() - 16) / 15);
  const QSizeF picture =
      snapshot.model.schema.isImage() ? tileSize(snapshot.model.schema.image, 84) : QSizeF(0, 0);
  double wide = picture.width();
  for (const QString& line : lines) wide = std::max(wide, widthOf(line, smallFont()));
  QRectF card(0, 0, std::min({wide, 260.0, width() - 20.0}) + 16,
              15 * static_cast<double>(lines.size()) + picture.height() + 14);
  card.moveTo(
      std::max(centre.x() + 14 + card.width() < width() ? centre.x() + 14 : centre.x() - 14 - card.width(),
               1.0),
      std::max(std::min(centre.y() + 10, height() - card.height() - 1), 1.0));
  painter.setPen(theme().faint);
  painter.setBrush(theme().card);
  painter.drawRoundedRect(card, 6, 6);
  QRectF line(card.left() + 8, card.top() + 5, card.width() - 16, 15);
  for (qsizetype index = 0; index < lines.size(); ++index, line.translate(0, 15))
    paintText(painter, line, lines[index], index == 0 ? theme().text : theme().muted);
  if (picture.isEmpty()) return;
  paintImage(painter, {line.topLeft() + QPointF(0, 2), picture},
             pointed->isPrototype ? imageOf(snapshot.model, pointed->index, scene_.pixels, 200)
                                  : imageOf(*snapshot.dataset, snapshot.plane.verdicts[pointed->index].row,
                                            scene_.pixels, 200));
}

void PlaneView::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position();
  update();
}

void PlaneView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

void PlaneView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) content_.restyle();
  PaintedView::changeEvent(event);
}

}  // namespace ks::ui
