#include "ui/lvq/prototype_gallery.h"

#include <QPainter>
#include <cmath>
#include <numeric>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/lvq/class_style.h"

namespace ks::ui {
namespace {

constexpr double kGalleryHeading = 19;
constexpr double kGutter = 40;  ///< for the profiles' scale

int rowsFor(std::size_t count, int columns) {
  return (static_cast<int>(count) + columns - 1) / columns;
}

struct Packing {
  int across = 1;
  int tileColumns = 1;
  double side = 0;
};

/// The packing with the largest tiles, favouring those without holes. If none is legible it overflows
/// downwards.
Packing pack(const QSizeF& room, const QSizeF& unit, int groups, int members, double headingWidth) {
  constexpr double kLeastSide = 16;
  Packing best;
  double bestScore = 0;
  for (int across = 1; across <= groups; ++across) {
    const double width = (room.width() + kGap) / across - kGap;
    if (across > 1 && width < headingWidth) break;
    const int down = rowsFor(groups, across);
    const double height = (room.height() + 2) / down - 2 - kGalleryHeading;
    for (int columns = 1; columns <= members && columns * unit.width() * kLeastSide <= width; ++columns) {
      const int rows = rowsFor(members, columns);
      const double side = std::min({width / columns / unit.width(), height / rows / unit.height(), 320.0});
      const double filled = 1.0 * groups * members / (1.0 * across * down * columns * rows);
      const double score = side * std::pow(filled, 0.35);
      if (side < kLeastSide || score <= bestScore) continue;
      best = {across, columns, side};
      bestScore = score;
    }
  }
  if (best.side > 0) return best;
  const double width = room.width() - kGap;
  const int columns = std::clamp(static_cast<int>(width / (30 * unit.width())), 1, members);
  const double block = std::max(columns * 30 * unit.width(), headingWidth) + kGap;
  const int across = std::clamp(static_cast<int>(width / block), 1, groups);
  return {across, columns, std::min((width / across - 4) / columns / unit.width(), 56.0)};
}

}  // namespace

PrototypeGallery::PrototypeGallery() : PaintedView("gallery") {}

void PrototypeGallery::setModel(std::shared_ptr<const lvq::Model> model) {
  model_ = std::move(model);
  refresh();
}

void PrototypeGallery::setWins(std::vector<int> wins) {
  wins_ = std::move(wins);
}

void PrototypeGallery::arrange() {
  groups_.assign(model_ ? model_->schema.classes() : 0, {});
  for (int prototype = 0; model_ && prototype < model_->size(); ++prototype) {
    Group& group = groups_[model_->labels[prototype]];
    group.label = model_->labels[prototype];
    group.members.push_back(prototype);
  }
  std::erase_if(groups_, [](const Group& group) { return group.members.empty(); });
  area_ = rect();
  if (!groups_.empty()) model_->schema.isImage() ? arrangeImages() : arrangeProfiles();
  scrollOver(area_, groups_.empty() ? 0 : groups_.back().box.bottom());
}

void PrototypeGallery::arrangeImages() {
  range_ = pixelRange(*model_);
  std::size_t most = 0;
  qsizetype letters = 0;
  for (const Group& group : groups_) {
    most = std::max(most, group.members.size());
    letters = std::max(letters, className(model_->schema, group.label).size());
  }
  const QSizeF unit = tileSize(model_->schema.image, 1);
  const double headingWidth = std::min(17 + 6.5 * static_cast<double>(letters), 76.0);
  const Packing packing =
      pack(area_.size(), unit, static_cast<int>(groups_.size()), static_cast<int>(most), headingWidth);
  across_ = packing.across;
  tileColumns_ = packing.tileColumns;
  pitch_ = {std::floor(packing.side * unit.width()), std::floor(packing.side * unit.height())};

  // What room is left goes partly between the groups, and otherwise around them.
  const int down = rowsFor(groups_.size(), across_);
  const QSizeF block(std::max(tileColumns_ * pitch_.width(), headingWidth),
                     rowsFor(most, tileColumns_) * pitch_.height() + kGalleryHeading);
  const bool scrolls = down * block.height() > height();
  const QSizeF spare(width() - (scrolls ? kScrollWidth : 0) - across_ * block.width(),
                     scrolls ? 0 : height() - down * block.height());
  const QSizeF gap(std::min(spare.width() / std::max(across_ - 1, 1), 28.0),
                   scrolls ? 4 : std::min(spare.height() / std::max(down - 1, 1), 12.0));
  const double left = (spare.width() - (across_ - 1) * gap.width()) / 2;
  const double top = scrolls ? 0 : (spare.height() - (down - 1) * gap.height()) / 2;
  for (int index = 0; index < std::ssize(groups_); ++index) {
    const int row = index / across_;
    groups_[index].box = {std::floor(left + index % across_ * (block.width() + gap.width())),
                          std::floor(top + row * (block.height() + gap.height())) + kGalleryHeading,
                          block.width(), block.height() - kGalleryHeading};
  }
}

void PrototypeGallery::arrangeProfiles() {
  range_ = profileRange(*model_);
  const lvq::Schema& schema = model_->schema;
  const auto count = static_cast<int>(groups_.size());
  const double room = width() - kGutter - kScrollWidth + kGap;
  const double wanted = std::clamp(schema.features / 4.5, 1.0, 4.0);  // a panel's width over its height
  double least = HUGE_VAL;
  for (int across = 1; across <= std::clamp(static_cast<int>(room / 110), 1, count); ++across) {
    const int rows = rowsFor(groups_.size(), across);
    const double shape = room / across / std::max(1.0 * height() / rows, 58.0);
    const double fault = std::abs(std::log(shape / wanted)) + 3.0 * (across * rows - count) / count;
    if (fault >= least) continue;
    least = fault;
    across_ = across;
  }
  const int down = rowsFor(groups_.size(), across_);
  const double panelWidth = std::floor(room / across_) - kGap;

  double longest = 0;
  for (int feature = 0; feature < schema.features; feature += 1 + schema.features / 40)
    longest = std::max(longest, widthOf(oneLine(schema.featureName(feature)), smallFont()));
  const bool level = longest + 4 <= panelWidth / schema.features;
  nameLength_ = level ? 0 : std::min({longest, 0.28 * height(), 120.0});
  area_.setBottom(std::floor(height() - (level ? 18 : 12 + kSlantRise * nameLength_)));
  const double pitch = std::max(std::floor(area_.height() / down), 58.0);
  for (int index = 0; index < count; ++index) {
    const int row = index / across_;
    groups_[index].box = {kGutter + index % across_ * (panelWidth + kGap), row * pitch + kGalleryHeading,
                          panelWidth, pitch - kGalleryHeading};
  }
}

QRectF PrototypeGallery::tileOf(const Group& group, int member) const {
  const int row = member / tileColumns_;
  const double gap = pitch_.width() < 36 ? 1 : 2;
  return {group.box.topLeft() + QPointF(member % tileColumns_ * pitch_.width(), row * pitch_.height()),
          pitch_ - QSizeF(gap, gap)};
}

void PrototypeGallery::draw(QPainter& painter) {
  if (groups_.empty()) return paintNote(painter, rect(), "The prototypes appear here when training starts.");
  if (!model_->schema.isImage()) {
    for (const Group& lowest : std::span(groups_).last(across_)) drawFeatureNames(painter, lowest.box);
    painter.save();
    painter.translate(0, area_.bottom());
    painter.rotate(-90);
    paintText(painter, {0, 0, area_.height(), 14}, "Scaled value", theme().muted, Qt::AlignHCenter);
    painter.restore();
  }
  painter.setClipRect(area_);
  painter.translate(0, -scrolled());
  const QFont heading = fontOf(12, true);
  for (const Group& group : groups_) {
    if (group.box.bottom() < scrolled() || group.box.top() - kGalleryHeading > scrolled() + height())
      continue;
    painter.setFont(heading);
    paintClassLabel(painter,
                    {group.box.left(), group.box.top() - kGalleryHeading, group.box.width(), kGalleryHeading},
                    model_->schema, group.label);
    model_->schema.isImage() ? drawImages(painter, group) : drawProfiles(painter, group);
  }
}

void PrototypeGallery::drawImages(QPainter& painter, const Group& group) const {
  const double side = std::max(pitch_.width(), pitch_.height()) * pixelRatio(*this);
  for (int member = 0; member < std::ssize(group.members); ++member) {
    const QRectF tile = tileOf(group, member);
    if (tile.bottom() >= scrolled() && tile.top() <= scrolled() + height())
      paintImage(painter, tile, imageOf(*model_, group.members[member], range_, side));
  }
}

void PrototypeGallery::drawProfiles(QPainter& painter, const Group& group) const {
  const QRectF& box = group.box;
  const int features = model_->schema.features;
  const double pitch = box.width() / features;
  painter.fillRect(box, theme().field);
  painter.setFont(smallFont());
  for (int feature = 0; pitch >= 12 && feature < features; ++feature)
    painter.fillRect(QRectF(std::floor(box.left() + (feature + 0.5) * pitch), box.top(), 1, box.height()),
                     withAlpha(theme().border, 0.45));
  for (const double tick : roundTicks(range_.low, range_.high, box.height() / 22)) {
    const double y = std::floor(box.bottom() - range_.share(tick) * box.height());
    painter.fillRect(QRectF(box.left(), y, box.width(), 1), withAlpha(theme().border, tick == 0 ? 1 : 0.45));
    if (box.left() == kGutter && y + 6 <= box.bottom())
      paintText(painter, {10, y - 7, kGutter - 14, 14}, formatValue(tick), theme().muted, Qt::AlignRight);
  }

  // Lines thin out as they multiply, which is both clearer and much faster.
  const double segments = model_->size() * std::min<double>(features, box.width());
  const double crowding = 2.2 / std::sqrt(static_cast<double>(group.members.size()));
  const QPen pen(withAlpha(classColour(group.label), std::clamp(crowding, 0.2, 1.0)),
                 segments < 600 ? 1.8 : 0, Qt::SolidLine, Qt::RoundCap);
  const auto stride = static_cast<int>(std::ceil(1.0 * model_->size() * features / 40'000));
  for (const int prototype : group.members)
    paintProfile(painter, box, scaledPrototype(*model_, prototype), range_, pen, stride);
}

void PrototypeGallery::drawFeatureNames(QPainter& painter, const QRectF& panel) const {
  const lvq::Schema& schema = model_->schema;
  const double pitch = panel.width() / schema.features;
  const double foot = groups_.back().box.bottom() > area_.bottom() ? area_.bottom() : panel.bottom();
  const int stride = nameLength_ == 0 ? 1 : static_cast<int>(std::ceil(16 / pitch));
  for (int feature = 0; feature < schema.features; feature += stride) {
    const double x = panel.left() + (feature + 0.5) * pitch;
    const QString name = oneLine(schema.featureName(feature));
    if (nameLength_ == 0) {
      paintText(painter, {x - pitch / 2, foot + 3, pitch, 14}, name, theme().muted, Qt::AlignHCenter);
    } else {
      paintSlanted(painter, {x, foot + 7}, std::min(nameLength_, (x - 5) / kSlantRise), name, theme().muted);
    }
  }
}

QString PrototypeGallery::titleOf(int prototype) const {
  QString title = QString("Prototype %1, of class %2")
                      .arg(formatCount(prototype + 1), className(model_->schema, model_->labels[prototype]));
  if (std::ssize(wins_) == model_->size()) {
    title += QString("\nNearest to %1 of the %2 training samples scored")
                 .arg(formatCount(wins_[prototype]),
                      formatCount(std::accumulate(wins_.begin(), wins_.end(), 0.0)));
  }
  return title;
}

QString PrototypeGallery::describe(const QPointF& point) const {
  const QPointF place = point + QPointF(0, scrolled());
  const auto group = std::ranges::find_if(
      groups_, [&](const Group& one) { return one.box.adjusted(0, -kGalleryHeading, 0, 0).contains(place); });
  if (group == groups_.end() || !area_.contains(point)) return {};
  const lvq::Schema& schema = model_->schema;
  if (place.y() < group->box.top()) return "Class " + className(schema, group->label);
  const auto cell = [](double offset, double length, int cells) {
    return std::clamp(static_cast<int>(offset / length * cells), 0, cells - 1);
  };
  if (!schema.isImage()) {
    const int feature = cell(place.x() - group->box.left(), group->box.width(), schema.features);
    const double share = (group->box.bottom() - place.y()) / group->box.height();
    const int nearest = std::ranges::min(group->members, {}, [&](int prototype) {
      return std::abs(range_.share(scaledPrototype(*model_, prototype)[feature]) - share);
    });
    return titleOf(nearest) + "\n" + listValues(schema, model_->prototype(nearest), feature);
  }
  for (int member = 0; member < std::ssize(group->members); ++member) {
    const QRectF tile = tileOf(*group, member);
    if (!tile.contains(place)) continue;
    const int row = cell(place.y() - tile.top(), tile.height(), schema.image.rows);
    const int column = cell(place.x() - tile.left(), tile.width(), schema.image.columns);
    const std::vector<double> values = model_->prototype(group->members[member]);
    QStringList levels;
    for (int channel = 0; channel < schema.image.channels; ++channel)
      levels.append(
          formatValue(values[(row * schema.image.columns + column) * schema.image.channels + channel]));
    return titleOf(group->members[member]) +
           QString("\nRow %1, column %2: %3").arg(row + 1).arg(column + 1).arg(levels.join(", "));
  }
  return {};
}

}  // namespace ks::ui
