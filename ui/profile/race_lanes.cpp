#include "ui/profile/race_lanes.h"

#include <QPainter>
#include <cmath>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/lvq/class_style.h"
#include "ui/profile/lab_tables.h"
#include "ui/profile/lab_wording.h"

namespace ks::ui {
namespace {

constexpr double kLaneLine = 15;
constexpr std::size_t kMostSmoothEdges = 3'000;

}  // namespace

RaceLanes::RaceLanes() : PaintedView("raceLanes") {
  setAccessibleName("Playback of the race");
  setMinimumSize(240, 100);
}

void RaceLanes::setRace(std::shared_ptr<const lab::Race> race) {
  if (!race || !race_ || race->problem != race_->problem) cities_.clear();
  race_ = std::move(race);
  refresh();
}

void RaceLanes::setMoment(double ms) {
  ms_ = ms;
  update();
}

void RaceLanes::arrange() {
  maps_.clear();
  if (!race_ || !race_->problem) return;
  const auto framed = [](const lab::Rung& rung) { return !rung.frames.empty(); };
  if (cities_.empty() && std::ranges::any_of(race_->rungs, framed)) {
    for (const tour::MapPoint& city : race_->problem->layout()) cities_.append({city.x, -city.y});
  }
  const int count = race_->entrants;
  const auto side = [&](int across) {
    return std::min(1.0 * width() / across, height() / std::ceil(1.0 * count / across) - 2 * kLaneLine);
  };
  int across = 1;
  for (int other = 2; other <= count; ++other) across = side(other) > side(across) ? other : across;
  const QSizeF size(1.0 * width() / across, height() / std::ceil(1.0 * count / across));
  for (int index = 0; index < count; ++index) {
    const int row = index / across;
    maps_.push_back(
        {QRectF(QPointF(index % across * size.width(), row * size.height()), size).adjusted(3, 0, -3, -3)});
  }
}

QString RaceLanes::standing(int index) const {
  const lab::Rung& rung = race_->rungs[index];
  const std::optional<double> value = valueAt(*race_, rung, ms_);
  if (!value) return rung.ran() ? "setting up" : "did not run";
  if (race_->contest == lab::Contest::Tours) return formatLength(*value, race_->problem->hasWholeLengths());
  return *value >= 1 ? "done" : formatPercent(*value);
}

QPolygonF RaceLanes::pathOf(const std::vector<int>& order, const QRectF& box, double margin) const {
  const QRectF bounds = cities_.boundingRect();
  const double scale = std::min((box.width() - 2 * margin) / std::max(bounds.width(), 1e-300),
                                (box.height() - 2 * margin) / std::max(bounds.height(), 1e-300));
  QPolygonF path;
  for (const int city : order) path << (cities_[city] - bounds.center()) * scale + box.center();
  if (!race_->problem->route.open && !path.isEmpty()) path << QPointF(path.front());
  return path;
}

QPixmap RaceLanes::pictureOf(const std::vector<int>& order, const QSizeF& size, const QColor& colour) const {
  QPixmap picture((size * pixelRatio(*this)).toSize());
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  painter.setRenderHint(QPainter::Antialiasing, order.size() <= kMostSmoothEdges);
  painter.setPen(QPen(colour, 0));
  painter.drawPolyline(pathOf(order, picture.rect(), 2));
  painter.end();
  picture.setDevicePixelRatio(pixelRatio(*this));
  return picture;
}

void RaceLanes::drawMap(QPainter& painter, int index) {
  const lab::Rung& rung = race_->rungs[index];
  Map& map = maps_[index];
  const QRectF name(map.box.topLeft(), QSizeF(map.box.width(), kLaneLine));
  const QRectF area = map.box.adjusted(0, 2 * kLaneLine, 0, 0);
  painter.setFont(fontOf(11, true));
  paintText(painter, name, rungName(rung), theme().text, Qt::AlignHCenter);
  painter.setFont(fontOf(11));
  paintText(painter, name.translated(0, kLaneLine), standing(index), theme().muted, Qt::AlignHCenter);
  painter.fillRect(area, theme().field);
  if (rung.ran() && rung.frames.empty())
    paintText(painter, area, "too many to draw", theme().muted, Qt::AlignHCenter);

  const auto next = std::ranges::upper_bound(rung.frames, ms_, {}, &lab::Frame::ms);
  if (next == rung.frames.begin()) return;
  const std::vector<int>* order = std::prev(next)->order.get();
  if (drawingVectors() || (figureMode && order->size() <= kMostSmoothEdges)) {
    const double width =
        std::min(1.0, std::sqrt(area.width() * area.height() / static_cast<double>(order->size())) / 5);
    painter.setPen(
        QPen(rungColour(index, race_->entrants), width, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
    return painter.drawPolyline(pathOf(*order, area, 2));
  }
  if (std::exchange(map.order, order) != order)
    map.picture = pictureOf(*order, area.size(), rungColour(index, race_->entrants));
  painter.drawPixmap(area.topLeft(), map.picture);
}

void RaceLanes::drawLane(QPainter& painter, const QRectF& row, int index) const {
  constexpr double kFigureWidth = 58;
  const double done = valueAt(*race_, race_->rungs[index], ms_).value_or(0);
  const QColor colour = rungColour(index, race_->entrants);
  const double half = std::min(std::max(18.0, 0.3 * row.height()), 0.42 * row.height());
  const QRectF lane(QPointF(row.left() + 2, row.center().y() - half),
                    QPointF(row.right() - kFigureWidth, row.center().y() + half));
  const double front = lane.left() + done * lane.width();
  painter.fillRect(lane, theme().field);

  const bool audio = !race_->outline.empty();
  const std::size_t items = audio ? race_->outline.size() : race_->classes.size();
  const int count = std::min(static_cast<int>(items), static_cast<int>(lane.width() / (audio ? 2 : 4)));
  for (int item = 0; item < count; ++item) {
    const std::size_t source = item * items / count;
    const double left = lane.left() + item * lane.width() / count;
    const double reach = audio ? std::max(0.5, half * race_->outline[source]) : 0.7 * half;
    const QColor lit = audio ? colour : classColour(race_->classes[source]);
    painter.fillRect(
        QRectF(left, row.center().y() - reach, lane.width() / count - (audio ? 0 : 1), 2 * reach),
        item + 0.5 < done * count ? lit : theme().border);
  }
  if (done < 1) painter.fillRect(QRectF(front - 1, lane.top(), 2, lane.height()), colour);
  painter.setFont(fontOf(11, done >= 1));
  paintText(painter, row.adjusted(0, 0, -2, 0), standing(index), done >= 1 ? theme().text : theme().muted,
            Qt::AlignRight);
}

void RaceLanes::draw(QPainter& painter) {
  if (!race_) return;
  const RaceRows rows(*this, race_->entrants);
  if (maps_.empty()) {
    paintText(painter, {2, 0, rows.width, RaceRows::kHeader},
              race_->outline.empty() ? "Played back on one clock: samples searched, by class"
                                     : "Played back on one clock: audio filtered",
              theme().muted);
  }
  for (int index = 0; index < std::ssize(race_->rungs); ++index) {
    if (!maps_.empty()) {
      drawMap(painter, index);
    } else if (race_->rungs[index].ran()) {
      drawLane(painter, rows.row(index), index);
    }
  }
}

QString RaceLanes::describe(const QPointF& point) const {
  for (int index = 0; race_ && index < std::ssize(race_->rungs); ++index) {
    const QRectF box = maps_.empty() ? RaceRows(*this, race_->entrants).row(index) : maps_[index].box;
    if (box.contains(point))
      return QString("%1 after %2: %3")
          .arg(rungName(race_->rungs[index]), formatDuration(ms_), standing(index));
  }
  return {};
}

}  // namespace ks::ui
