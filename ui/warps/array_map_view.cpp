#include "ui/warps/array_map_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/common/controls.h"
#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/warps/access_wording.h"
#include "ui/warps/step_wording.h"

namespace ks::ui {
namespace {

constexpr double kMapText = 14;
constexpr int kMostDrawnCells = 8192;

/// So that the dots of the access stand out on it.
QColor softened(const QColor& colour) {
  return blend(colour, theme().card, 0.4);
}

}  // namespace

ArrayMapView::ArrayMapView() : PaintedView("arrayMap") {
  setAccessibleName("Map of an array");
  setMinimumSize(160, 56);
  describeView(this, "Click a cell to go to the access that first read it, or last wrote it.");
}

void ArrayMapView::setScene(const WarpScene& scene, const Choice& choice) {
  const bool same = scene.trace == scene_.trace && choice == choice_;
  scene_ = scene;
  choice_ = choice;
  if (!same) refresh();
  update();
}

QPointF ArrayMapView::pointOf(int cell) {
  settle();
  return rectOf(cell).center();
}

std::int64_t ArrayMapView::countAt(int cell) const {
  return choice_.writes ? map_->cells[cell].writes : map_->cells[cell].reads;
}

const warps::Moment& ArrayMapView::momentAt(int cell) const {
  return choice_.writes ? map_->cells[cell].lastWrite : map_->cells[cell].firstRead;
}

QColor ArrayMapView::colourAt(int cell) const {
  if (countAt(cell) == 0) return theme().field;
  const warps::Moment& moment = momentAt(cell);
  switch (choice_.colours) {
    case Colours::Warp:
      return softened(
          numberColour(std::int64_t{moment.block} * scene_.result->launch.warpsInBlock() + moment.warp()));
    case Colours::Block:
      return softened(numberColour(moment.block));
    case Colours::Lane:
      return softened(laneColour(moment.lane()));
    case Colours::Count:
      break;
  }
  const double share =
      most_ > least_ ? static_cast<double>(countAt(cell) - least_) / static_cast<double>(most_ - least_) : 1;
  return blend(theme().card, theme().accent, 0.2 + 0.55 * share);
}

void ArrayMapView::arrange() {
  map_ = nullptr;
  most_ = 0;
  image_ = {};
  if (scene_.trace == nullptr || choice_.array < 0 ||
      choice_.array >= std::ssize(scene_.result->report.arrays))
    return;
  const auto found = std::ranges::find(scene_.trace->maps, choice_.array, &warps::ArrayMap::array);
  if (found == scene_.trace->maps.end()) return;
  map_ = &*found;

  int firstUsed = -1;
  int lastUsed = -1;
  for (int cell = 0; cell < std::ssize(map_->cells); ++cell) {
    if (countAt(cell) == 0) continue;
    least_ = firstUsed < 0 ? countAt(cell) : std::min(least_, countAt(cell));
    most_ = std::max(most_, countAt(cell));
    if (firstUsed < 0) firstUsed = cell;
    lastUsed = cell;
  }
  if (most_ == 0) return;
  layOutCells(QRectF(rect()).adjusted(2, kMapText + 4, -2, height() > 90 ? -kMapText - 3 : -2), firstUsed,
              lastUsed);
  if (end_ - first_ <= kMostDrawnCells && std::min(cell_.width(), cell_.height()) >= 1) return;
  image_ = QImage(columns_, (end_ - first_ + columns_ - 1) / columns_, QImage::Format_RGB32);
  image_.fill(theme().card);
  for (int cell = first_; cell < end_; ++cell)
    image_.setPixel((cell - first_) % columns_, (cell - first_) / columns_, colourAt(cell).rgb());
}

/// A matrix keeps its rows. Any other array is wrapped, and a long one is cut to the part that is used.
void ArrayMapView::layOutCells(const QRectF& room, int firstUsed, int lastUsed) {
  constexpr double kLargest = 18;
  constexpr int kShort = 1024;
  const auto cells = static_cast<int>(map_->cells.size());
  const int rowBytes = columnsOf(choice_.array, *scene_.result) * array().elementBytes;
  const bool matrix = rowBytes > 0 && rowBytes % map_->cellBytes == 0;
  const auto fit = [&](int columns) {
    const bool whole = matrix || cells <= kShort;
    columns_ = columns;
    first_ = whole ? 0 : firstUsed / columns * columns;
    end_ = whole ? cells : std::min(cells, (lastUsed / columns + 1) * columns);
    const int rows = (end_ - first_ + columns - 1) / columns;
    cell_ = {std::min(kLargest, room.width() / columns), std::min(kLargest, room.height() / rows)};
    grid_ = {room.topLeft(), QSizeF(columns, rows)};
    return std::min(cell_.width(), cell_.height());
  };

  int best = matrix ? rowBytes / map_->cellBytes : std::min(cells, warps::kBanks);
  const bool banked = array().space == warps::Space::Shared && fit(best) >= 2;  // a column for each bank
  for (int columns = 2 * best; !matrix && !banked && columns <= cells; columns *= 2)
    if (fit(columns) > fit(best)) best = columns;
  const double side = fit(best);
  if (side >= 1.5) cell_ = {side, side};
  grid_.setSize({grid_.width() * cell_.width(), grid_.height() * cell_.height()});
}

QRectF ArrayMapView::rectOf(int cell) const {
  const int row = (cell - first_) / columns_;
  const int column = (cell - first_) % columns_;
  return {grid_.topLeft() + QPointF(column * cell_.width(), row * cell_.height()), cell_};
}

int ArrayMapView::cellAt(const QPointF& point) const {
  if (most_ == 0 || !grid_.contains(point)) return -1;
  const QPointF within = point - grid_.topLeft();
  const int cell = first_ + static_cast<int>(within.y() / cell_.height()) * columns_ +
                   std::min(columns_ - 1, static_cast<int>(within.x() / cell_.width()));
  return cell < end_ ? cell : -1;
}

QString ArrayMapView::heading() const {
  const QString name = oneLine(array().name) + "[ ]";
  if (choice_.colours == Colours::Count) {
    const QString most = formatCount(static_cast<double>(most_));
    return QString("%1 of %2: %3 a cell")
        .arg(choice_.writes ? "Writes" : "Reads", name,
             least_ == most_ ? most : formatCount(static_cast<double>(least_)) + " (pale) to " + most);
  }
  constexpr std::array kWho{"warp", "block", "lane"};
  const QString verb = choice_.writes ? "wrote" : "read";
  return QString("Which %1 %2 %3%4")
      .arg(kWho.at(static_cast<int>(choice_.colours)), verb, name,
           most_ == 1       ? ""
           : choice_.writes ? " last"
                            : " first");
}

QString ArrayMapView::caption(double width) const {
  const auto elementOf = [this](int cell) {
    return std::min<std::int64_t>(std::int64_t{cell} * map_->cellBytes, array().bytes) / array().elementBytes;
  };
  const auto all = static_cast<double>(elementOf(static_cast<int>(map_->cells.size())));
  QString extent = countOf(all, "element");
  if (first_ > 0 || end_ < std::ssize(map_->cells))
    extent = QString("[%1] to [%2] of %3")
                 .arg(indexText(elementOf(first_)), indexText(elementOf(end_) - 1), formatCount(all));
  if (array().space == warps::Space::Shared)
    extent += " in block " + placeText(scene_.result->launch.grid, scene_.trace->block);
  const QString rows = end_ - first_ > columns_
                           ? ", " + formatCount(static_cast<double>(elementOf(columns_))) + " a row"
                           : QString();
  return firstThatFits({extent + rows, extent}, width, fontOf(10));
}

void ArrayMapView::draw(QPainter& painter) {
  if (scene_.trace == nullptr) return;
  if (most_ == 0) {
    // A map leaves out the accesses that could not be made.
    const bool failed =
        std::ranges::count(scene_.result->report.faults, choice_.array, &warps::Fault::array) > 0;
    const QString where = map_ != nullptr && array().space == warps::Space::Shared ? " in this block" : "";
    return paintNote(painter, rect(),
                     map_ != nullptr
                         ? QString(failed ? "No thread %1 %2[ ]%3 without a fault." : "No thread %1 %2[ ]%3.")
                               .arg(choice_.writes ? "wrote" : "read", oneLine(array().name), where)
                         : "This array has no map.");
  }
  painter.setFont(fontOf(11, true));
  paintText(painter, {2, 0, width() - 2.0, kMapText}, heading(), theme().text);
  painter.setFont(fontOf(10));
  if (height() > 90)
    paintText(painter, {2, grid_.bottom() + 3, width() - 2.0, kMapText}, caption(width() - 2), theme().muted);
  drawCells(painter);
  if (!scene_.empty()) drawAccess(painter);
}

void ArrayMapView::drawCells(QPainter& painter) const {
  if (!image_.isNull()) {
    // A viewer would blur an image that it has to enlarge.
    const auto times = [](double side) {
      return drawingVectors() ? std::clamp(static_cast<int>(3 * side), 1, 8) : 1;
    };
    painter.setRenderHint(QPainter::SmoothPixmapTransform, std::min(cell_.width(), cell_.height()) < 1);
    painter.drawImage(
        grid_, image_.scaled(image_.width() * times(cell_.width()), image_.height() * times(cell_.height())));
  } else {
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (int cell = first_, end = 0; cell < end_; cell = end) {
      const QColor colour = colourAt(cell);
      end = cell + 1;
      while (seam() == 0 && end < end_ && (end - first_) % columns_ != 0 && colourAt(end) == colour) ++end;
      painter.fillRect((rectOf(cell) | rectOf(end - 1)).adjusted(0, 0, -seam(), -seam()), colour);
    }
    painter.setRenderHint(QPainter::Antialiasing);
  }
  painter.setPen(theme().border);
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(grid_.adjusted(-0.5, -0.5, 0, 0));
}

void ArrayMapView::drawAccess(QPainter& painter) const {
  const warps::Access* access = scene_.access();
  if (access == nullptr) return;
  std::vector<int> cells;
  for (const int lane : lanesIn(access->lanes & ~strayLanes(*access, *scene_.result))) {
    if (access->arrays[lane] != choice_.array) continue;
    const auto offset = static_cast<int>(access->offsets[lane]);
    for (int cell = offset / map_->cellBytes; cell <= (offset + access->bytes - 1) / map_->cellBytes; ++cell)
      if (cell >= first_ && cell < end_) cells.push_back(cell);
  }
  const double radius = std::clamp(0.3 * std::min(cell_.width(), cell_.height()), 1.3, 3.5);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().text);
  for (const int cell : cells)
    painter.drawEllipse(rectOf(cell).adjusted(0, 0, -seam(), -seam()).center(), radius, radius);
}

QString ArrayMapView::describe(const QPointF& point) const {
  const int cell = cellAt(point);
  if (cell < 0)
    return most_ > 0 ? caption(HUGE_VAL) + ". Dots mark the access above, and blank cells are untouched."
                     : QString();
  const std::int64_t first = std::int64_t{cell} * map_->cellBytes / array().elementBytes;
  const std::int64_t last =
      (std::min<std::int64_t>((cell + std::int64_t{1}) * map_->cellBytes, array().bytes) - 1) /
      array().elementBytes;
  QStringList lines{QString("%1[%2]").arg(oneLine(array().name), indexText(first)) +
                    (last > first ? QString(" to [%1]").arg(last) : QString())};
  const auto tell = [&](const QString& verb, std::int64_t times, const QString& which,
                        const warps::Moment& by, int line) {
    const warps::Launch& launch = scene_.result->launch;
    lines << (times == 0 ? "Never " + verb.toLower()
                         : QString("%1 %2 by thread %3 of block %4, in line %5")
                               .arg(verb, times == 1 ? "once," : countOf(times, "time") + ", " + which,
                                    placeText(launch.block, by.thread), placeText(launch.grid, by.block),
                                    QString::number(line)));
  };
  const warps::Use& use = map_->cells[cell];
  tell("Read", use.reads, "first", use.firstRead, use.readLine);
  tell("Written", use.writes, "last", use.lastWrite, use.writeLine);
  return lines.join('\n');
}

void ArrayMapView::mousePressEvent(QMouseEvent* event) {
  const int cell = cellAt(event->position());
  if (cell < 0 || countAt(cell) == 0) return;
  const warps::Moment moment = momentAt(cell);  // a copy, since the answer may end the trace
  Q_EMIT momentChosen(moment);
}

}  // namespace ks::ui
