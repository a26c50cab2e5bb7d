#include "ui/profile/roofline_chart.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/profile/roofline_labels.h"

namespace ks::ui {
namespace {

constexpr double kLine = 15;  // of text, at a scale of 1

QTransform turned(const QPointF& origin, double angle) {
  return QTransform::fromTranslate(origin.x(), origin.y()).rotate(-angle);
}

QString slopeText(const Roof& roof) {
  return roof.name + " " + roof.rateText();
}

}  // namespace

RooflineChart::RooflineChart() : PaintedView("rooflineChart") {
  setAccessibleName("Roofline chart");
  setMinimumSize(420, 110);
  setFocusPolicy(Qt::ClickFocus);
}

void RooflineChart::setScene(RooflineScene scene) {
  scene_ = std::move(scene);
  refresh();
}

const std::vector<RooflineChart::Point>& RooflineChart::points() {
  settle();
  return points_;
}

const RooflineAxes& RooflineChart::axes() {
  settle();
  return axes_;
}

QFont RooflineChart::lettering(bool strong) const {
  return fontOf(qRound(11 * scale_), strong);
}

void RooflineChart::arrange() {
  scale_ = std::clamp(std::min(height() / 330.0, width() / 760.0), 1.0, 1.5);
  const std::vector<Roof> roofs = scene_.ceilings ? roofsOf(*scene_.ceilings) : std::vector<Roof>();
  nameWidth_ = 0;
  double rateWidth = 0;
  for (const Roof& roof : roofs) {
    if (!roof.flat()) continue;
    nameWidth_ = std::max(nameWidth_, widthOf(roof.name + "  ", lettering()));
    rateWidth = std::max(rateWidth, widthOf(roof.rateText(), lettering(true)));
  }
  axes_ = {scene_, roofs,
           QRectF(rect()).adjusted(std::round(56 * scale_), 7, -nameWidth_ - rateWidth - 24 * scale_,
                                   -std::round(32 * scale_))};
  placeRoofs(roofs);
  placePoints();
  placeLabels();
}

void RooflineChart::placeRoofs(std::span<const Roof> roofs) {
  lines_.clear();
  const auto highest = [roofs](bool flat) {
    const auto found = std::ranges::find(roofs, flat, &Roof::flat);
    return found == roofs.end() ? 0 : found->rate;
  };
  const double top = highest(true);
  const double steepest = highest(false);
  if (top == 0 || steepest == 0) return;

  std::vector<double> heights;
  for (const Roof& roof : roofs) {
    if (!roof.flat()) continue;
    const QPointF start = axes_.at(std::max(axes_.leastIntensity(), roof.rate / steepest), roof.rate);
    lines_.push_back({roof, {start, {axes_.area().right(), start.y()}}});
    heights.push_back(start.y());
  }
  spreadApart(heights, (kLine - 1) * scale_, kLine * scale_ / 2, axes_.area().bottom());
  for (std::size_t index = 0; index < heights.size(); ++index)
    lines_[index].label = {axes_.area().right() + 14 * scale_, heights[index]};

  for (const Roof& roof : roofs) {
    if (roof.flat()) continue;
    const double first = std::max(axes_.leastIntensity(), axes_.leastRate() / roof.rate);
    lines_.push_back({roof, {axes_.at(first, first * roof.rate), axes_.at(top / roof.rate, top)}});
  }
}

void RooflineChart::placePoints() {
  points_.clear();
  for (int index = 0; index < std::ssize(scene_.entries); ++index) {
    const RooflineScene::Entry& entry = scene_.entries[index];
    if (!entry.standing.hasPoint()) continue;
    points_.push_back({index, axes_.at(entry.standing.intensity(), entry.standing.operationsPerSecond),
                       scale_ * std::max(3.0, 10 * std::sqrt(entry.timeShare)),
                       entry.title + (entry.standing.fromMoves ? "*" : "")});
  }
  std::ranges::sort(points_, {}, [](const Point& point) { return std::pair(-point.radius, point.entry); });
}

void RooflineChart::placeLabels() {
  LabelPlacer placer(axes_.area().adjusted(2, -6, 0, 0));
  for (const Point& point : points_) placer.addDisc(point.centre, point.radius);
  for (Line& line : lines_) {
    placer.avoid(line.line);
    if (!line.roof.flat()) labelSlope(line, placer);
  }
  // Every label has room to be bold, so that a selection moves none. Only one that was left out displaces
  // others.
  const auto labelAll = [this](LabelPlacer room, int first) {
    const auto place = [&](Point& point) {
      point.label = room.placeBeside(point.centre, point.radius + 2 * scale_,
                                     {widthOf(point.text, lettering(true)) + 2, (kLine - 1) * scale_});
    };
    for (const bool early : {true, false}) {
      for (Point& point : points_) {
        if ((point.entry == first) == early) place(point);
      }
    }
  };
  labelAll(placer, -1);
  const auto selected = std::ranges::find(points_, scene_.selected, &Point::entry);
  if (selected != points_.end() && !selected->label) labelAll(placer, scene_.selected);
}

// The memory's name goes under its slope and a cache's over it, at the first place that is free. Failing
// that, it goes to the top left corner, which lies above every roof.
void RooflineChart::labelSlope(Line& slope, LabelPlacer& placer) const {
  const double tall = kLine * scale_;
  const QRectF box(0, -tall / 2, widthOf(slopeText(slope.roof), lettering(true)), tall);
  const auto take = [&](const QPointF& origin, double angle) {
    const QPolygonF shape = turned(origin, angle).map(QPolygonF(box));
    const auto crossed = [&shape](const Line& line) {
      return line.roof.flat() && crosses(line.line, shape.boundingRect());
    };
    if (!placer.isFree(shape) || std::ranges::any_of(lines_, crossed)) return false;
    slope.label = origin;
    slope.angle = angle;
    placer.block(shape);
    return true;
  };
  const QTransform along = turned(slope.line.p1(), slope.line.angle());
  for (int distance = qRound(12 * scale_); distance + box.width() < slope.line.length(); distance += 6) {
    if (take(along.map(QPointF(distance, (slope.roof.main ? 0.62 : -0.62) * tall)), slope.line.angle()))
      return;
  }
  const auto place = static_cast<double>(std::ranges::count_if(
      lines_, [&slope](const Line& line) { return !line.roof.flat() && line.roof.rate > slope.roof.rate; }));
  slope.label = axes_.area().topLeft() + QPointF(8, (0.5 + 1.1 * place) * tall);
  placer.block(box.translated(slope.label));
}

void RooflineChart::draw(QPainter& painter) {
  if (lines_.empty() && points_.empty()) {
    return paintNote(
        painter, rect(),
        scene_.entries.empty()
            ? "Nothing has been timed yet. The kernels of a run on the CPU or a card are placed here."
            : "Nothing on this device counts both bytes and operations, so there is no point to place.");
  }
  painter.setFont(lettering());
  axes_.paint(painter, scale_);
  shadeRoof(painter);
  drawRoofs(painter);
  drawPoints(painter);
  drawLabels(painter);

  const QRectF area = axes_.area();
  const QRectF foot(area.left(), area.bottom() + kLine * scale_ + 1, area.width() / 2 - 60 * scale_,
                    kLine * scale_);
  const QRectF right(QPointF(area.center().x() + 60 * scale_, foot.top()),
                     QPointF(width() - 10, foot.bottom()));
  const bool fromMoves = std::ranges::any_of(
      points_, [this](const Point& point) { return scene_.entries[point.entry].standing.fromMoves; });
  painter.setFont(lettering());
  paintText(painter, foot,
            points_.empty()
                ? "No kernel to place yet"
                : firstThatFits({"Area: share of the time", "Area: time"}, foot.width(), painter.font()),
            theme().muted);
  if (fromMoves) {
    paintText(painter, right,
              firstThatFits(
                  {"* Moves × the operations of one, counted from the source", "* Counted from the source"},
                  right.width(), painter.font()),
              theme().muted, Qt::AlignRight);
  }
}

void RooflineChart::shadeRoof(QPainter& painter) const {
  if (lines_.empty() || !(scene_.ceilings->memory > 0 && scene_.ceilings->singlePrecision > 0)) return;
  const double memory = scene_.ceilings->memory;
  const double peak = scene_.ceilings->singlePrecision;
  const QRectF area = axes_.area();
  const QPointF ridge = axes_.at(peak / memory, peak);
  const QPointF start = axes_.at(axes_.leastIntensity(), axes_.leastIntensity() * memory);
  painter.save();
  painter.setClipRect(area);
  painter.setPen(Qt::NoPen);
  painter.setBrush(withAlpha(colourOf(Standing::Bound::Memory), 0.07));
  painter.drawPolygon(
      QPolygonF({start, ridge, {ridge.x(), area.bottom()}, {start.x(), std::max(start.y(), area.bottom())}}));
  painter.fillRect(QRectF(ridge, area.bottomRight()), withAlpha(colourOf(Standing::Bound::Arithmetic), 0.07));
  painter.restore();
}

void RooflineChart::drawRoofs(QPainter& painter) const {
  const double tall = kLine * scale_;
  for (const auto& [roof, line, label, angle] : lines_) {
    const QColor colour = colourOf(roof.bound);
    const QPen thin(withAlpha(colour, 0.75), scale_, Qt::DashLine);
    painter.setPen(thin);
    painter.drawLine(line);
    if (roof.main) {
      // The solid part ends where the two main roofs meet.
      const lab::Ceilings& ceilings = *scene_.ceilings;
      const bool meets = ceilings.memory > 0 && ceilings.singlePrecision > 0;
      const QPointF ridge =
          meets ? axes_.at(ceilings.singlePrecision / ceilings.memory, ceilings.singlePrecision) : line.p1();
      painter.setPen(QPen(colour, 2.2 * scale_, Qt::SolidLine, Qt::RoundCap));
      painter.drawLine(ridge, roof.flat() ? line.p2() : line.p1());
    }
    if (roof.flat()) {
      painter.setPen(QPen(withAlpha(colour, 0.5), 1));
      painter.drawLine(line.p2(), label - QPointF(3, 0));
      const QRectF box(label.x(), label.y() - tall / 2, width(), tall);
      painter.setFont(lettering());
      paintText(painter, box, roof.name, roof.main ? theme().text : theme().muted);
      painter.setFont(lettering(true));
      paintText(painter, box.translated(nameWidth_, 0), roof.rateText(), colour);
    } else {
      painter.save();
      painter.setTransform(turned(label, angle), true);
      painter.setFont(lettering(true));
      paintText(painter, {0, -tall / 2, 1.0 * width(), tall}, slopeText(roof), colour);
      painter.restore();
    }
  }
}

void RooflineChart::drawPoints(QPainter& painter) const {
  for (const Point& point : points_) {
    const Standing& standing = scene_.entries[point.entry].standing;
    const QColor colour = colourOf(standing.holder());
    if (point.entry == scene_.selected) {
      const double ring = point.radius + 2.5 * scale_;
      const QPointF roof = standing.share > 0
                               ? axes_.at(standing.intensity(), standing.operationsPerSecond / standing.share)
                               : point.centre;
      painter.setPen(QPen(theme().text, scale_, Qt::DotLine));
      if (roof.y() < point.centre.y() - ring) painter.drawLine(point.centre - QPointF(0, ring), roof);
      painter.setPen(QPen(theme().text, 1.5 * scale_));
      painter.setBrush(Qt::NoBrush);
      painter.drawEllipse(point.centre, ring, ring);
    }
    painter.setPen(QPen(theme().card, 1));
    painter.setBrush(withAlpha(colour, 0.9));
    painter.drawEllipse(point.centre, point.radius, point.radius);
  }
}

void RooflineChart::drawLabels(QPainter& painter) const {
  for (const Point& point : points_) {
    if (!point.label) continue;
    const QRectF& box = *point.label;
    QLineF leader(nearestIn(box, point.centre), point.centre);
    if (leader.length() > point.radius + 8 * scale_) {
      leader.setLength(leader.length() - point.radius);
      painter.setPen(QPen(theme().faint, 1));
      painter.drawLine(leader);
    }
    const Qt::Alignment side = box.right() < point.centre.x()
                                   ? Qt::AlignRight
                                   : (box.left() > point.centre.x() ? Qt::AlignLeft : Qt::AlignHCenter);
    painter.setFont(lettering(point.entry == scene_.selected));
    if (std::ranges::any_of(lines_, [&box](const Line& line) { return crosses(line.line, box); }))
      painter.fillRect(box, withAlpha(theme().card, 0.8));
    paintText(painter, box, point.text, theme().text, side);
  }
}

int RooflineChart::entryAt(const QPointF& place) {
  settle();
  return hit(place);
}

int RooflineChart::hit(const QPointF& place) const {
  // Small points lie on top, and so are asked first.
  for (const double slack : {0.0, 5.0}) {
    const auto found = std::find_if(points_.rbegin(), points_.rend(), [&](const Point& point) {
      return QLineF(point.centre, place).length() <= point.radius + slack ||
             (point.label && point.label->contains(place));
    });
    if (found != points_.rend()) return found->entry;
  }
  return -1;
}

QString RooflineChart::describe(const QPointF& place) const {
  if (const int entry = hit(place); entry >= 0) return scene_.entries[entry].description();
  if (lines_.empty() || !axes_.area().contains(place)) return {};
  return "The lines are the best rates that short loops reached on this device. Under the slope, a kernel "
         "does so little with each byte that memory limits it first; under the flat part, arithmetic does.";
}

}  // namespace ks::ui
