#include "ui/lvq/relevance_view.h"

#include <QPainter>
#include <array>
#include <cmath>
#include <numeric>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/lvq/vector_pictures.h"

namespace ks::ui {
namespace {

constexpr double kHeading = 20;
constexpr double kScale = 30;    ///< under the heat image
constexpr double kCaption = 20;  ///< under a row's picture
constexpr double kFigure = 50;   ///< after a bar
constexpr std::array<QRgb, 5> kHeat{0x0B0D1E, 0x4A1C7A, 0xB5367A, 0xF98A4B, 0xFCF4B8};

QColor heat(double share) {
  const double place = std::clamp(share, 0.0, 1.0) * (kHeat.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), kHeat.size() - 2);
  return blend(kHeat[below], kHeat[below + 1], place - static_cast<double>(below));
}

QColor signedColour(double share) {
  return blend(theme().field, share < 0 ? theme().warm : theme().accent, std::min(std::abs(share), 1.0));
}

template <class ColourOf>
QImage mapImage(const lvq::ImageShape& shape, const ColourOf& colourOf) {
  QImage image(shape.columns, shape.rows, QImage::Format_RGB32);
  for (int y = 0; y < shape.rows; ++y) {
    auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
    for (int x = 0; x < shape.columns; ++x) line[x] = colourOf(y * shape.columns + x).rgb();
  }
  return image;
}

/// Of each run of `length` values.
template <class Value>
std::vector<double> sums(std::span<const Value> values, std::size_t length) {
  std::vector<double> totals(values.size() / length);
  for (std::size_t index = 0; index < values.size(); ++index) totals[index / length] += values[index];
  return totals;
}

std::vector<int> strongestFirst(const std::vector<double>& shares) {
  std::vector<int> order(shares.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int index) { return shares[index]; });
  return order;
}

void paintHeading(QPainter& painter, const QRectF& over, std::initializer_list<QString> wordings) {
  paintText(painter, {over.left(), over.top() - kHeading, over.width(), kHeading - 2},
            firstThatFits(wordings, over.width(), painter.font()), theme().muted);
}

}  // namespace

RelevanceView::RelevanceView() : PaintedView("relevances") {}

void RelevanceView::setModel(std::shared_ptr<const lvq::Model> model) {
  model_ = std::move(model);
  refresh();
}

void RelevanceView::arrange() {
  shares_ = model_ ? model_->relevances() : std::vector<double>();
  if (shares_.empty()) return scrollOver(rect(), 0);
  const auto features = static_cast<std::size_t>(model_->schema.features);
  rowShares_.assign(model_->rank(), 0);
  for (std::size_t row = 0; row < rowShares_.size(); ++row) {
    for (const double weight : std::span(model_->projection).subspan(row * features, features))
      rowShares_[row] += weight * weight;
  }
  trace_ = std::max(std::accumulate(rowShares_.begin(), rowShares_.end(), 0.0), 1e-300);
  for (double& share : rowShares_) share /= trace_;
  model_->schema.isImage() ? arrangeImages() : arrangeBars();
}

void RelevanceView::arrangeImages() {
  const lvq::ImageShape& shape = model_->schema.image;
  shares_ = sums<double>(shares_, shape.channels);
  const QSizeF unit = tileSize(shape, 1);
  const bool wide = width() >= height();
  const QSizeF room(wide ? 0.48 * width() : width(), (wide ? 1 : 0.56) * height() - kHeading - kScale);
  main_ = QRectF(QPointF(0, kHeading), unit.scaled(room, Qt::KeepAspectRatio)).toRect();
  side_ = wide ? QRectF(QPointF(main_.right() + 2 * kGap, kHeading), QPointF(width(), height()))
               : QRectF(QPointF(0, main_.bottom() + kScale + kHeading), QPointF(width(), height()));
  if (!wide) main_.moveLeft(std::floor((width() - main_.width()) / 2));

  // The grid that covers most of the room, with pictures that are still legible.
  int shown = 0;
  double covered = 0;
  for (int columns = 1; columns <= 6; ++columns) {
    for (int rows = 1; rows <= 5 && (rows - 1) * columns < model_->rank(); ++rows) {
      const QSizeF cell((side_.width() + kGap) / columns - kGap, side_.height() / rows - kCaption);
      const QSizeF tile = unit.scaled(cell, Qt::KeepAspectRatio);
      const int count = std::min(columns * rows, model_->rank());
      const double score = tile.width() * tile.height() * std::pow(count, 1.3);
      if (cell.height() < 10 || (tile.width() < 56 && count > 2) || score <= covered) continue;
      covered = score;
      shown = count;
      columns_ = columns;
      pitch_ = {std::floor(tile.width()) + kGap, std::floor(tile.height()) + kCaption};
    }
  }
  order_ = strongestFirst(rowShares_);
  order_.resize(shown);
  scrollOver(rect(), 0);
}

QRectF RelevanceView::tileOf(int place) const {
  const int row = place / columns_;
  return {side_.topLeft() + QPointF(place % columns_ * pitch_.width(), row * pitch_.height()),
          pitch_ - QSizeF(kGap, kCaption)};
}

void RelevanceView::drawHeat(QPainter& painter) const {
  const double top = std::max(std::ranges::max(shares_), 1e-30);
  paintHeading(painter, main_, {"Each pixel's share of the distance", "Each pixel's share"});
  paintImage(painter, main_,
             mapImage(model_->schema.image, [&](int pixel) { return heat(shares_[pixel] / top); }));
  QLinearGradient scale(main_.left(), 0, main_.right(), 0);
  for (int stop = 0; stop < std::ssize(kHeat); ++stop)
    scale.setColorAt(stop / (kHeat.size() - 1.0), kHeat[stop]);
  painter.fillRect(QRectF(main_.left(), main_.bottom() + 6, main_.width(), 6), scale);
  const QRectF labels(main_.left(), main_.bottom() + 14, main_.width(), 14);
  paintText(painter, labels, "0", theme().muted);
  paintText(painter, labels, formatPercent(top), theme().muted, Qt::AlignRight);
}

void RelevanceView::drawRows(QPainter& painter) const {
  const lvq::Schema& schema = model_->schema;
  const auto features = static_cast<std::size_t>(schema.features);
  paintHeading(painter, side_,
               {"The projection's strongest rows: blue adds, orange subtracts",
                "The projection's strongest rows", "Strongest rows of Ω"});
  for (int place = 0; place < std::ssize(order_); ++place) {
    const int row = order_[place];
    const std::vector<double> weights =
        sums(std::span(model_->projection).subspan(row * features, features), schema.image.channels);
    const auto [least, most] = std::ranges::minmax(weights);
    const double top = 0.8 * std::max({-least, most, 1e-30});
    const QRectF tile = tileOf(place);
    const QString name = QString("Row %1").arg(row + 1);
    paintImage(painter, tile,
               mapImage(schema.image, [&](int pixel) { return signedColour(weights[pixel] / top); }));
    paintText(
        painter, {tile.left(), tile.bottom() + 1, tile.width() + kGap - 1, 14},
        firstThatFits({name + " · " + formatPercent(rowShares_[row]), name}, tile.width(), painter.font()),
        theme().muted);
  }
}

void RelevanceView::arrangeBars() {
  const int features = model_->schema.features;
  order_ = strongestFirst(shares_);
  nameWidth_ = 0;
  for (int feature = 0; feature < features; feature += 1 + features / 60)
    nameWidth_ = std::max(nameWidth_, widthOf(oneLine(model_->schema.featureName(feature)), fontOf(12)));
  nameWidth_ = std::min(nameWidth_ + (features > 60 ? 8 : 0), 0.34 * width()) + kGap;

  const double room = height() - kHeading - 16;  // the matrix has its columns' numbers below
  const double tall = std::clamp(std::floor(room / features), 16.0, 90.0);
  const double cell = std::min(tall, std::floor((width() - nameWidth_) * 0.5 / features));
  const bool matrix = features > 1 && tall * features <= room && cell >= 14 && width() >= 420;
  pitch_ = {cell, tall};
  side_ = matrix ? QRectF(width() - cell * features, kHeading, cell * features, tall * features) : QRectF();
  main_ = {QPointF(0, kHeading), QPointF(matrix ? side_.left() - 24 : width() - kScrollWidth, height())};
  scrollOver(QRectF(rect()).adjusted(0, kHeading, 0, 0), tall * features);
}

void RelevanceView::drawBars(QPainter& painter) const {
  const double left = nameWidth_;
  const double length = (main_.width() - left - kFigure) / std::max(shares_[order_.front()], 1e-30);
  const double tall = pitch_.height();
  const double even = std::floor(left + length / static_cast<double>(order_.size()));
  paintHeading(painter, main_,
               {"Each scaled feature's share of the distance; dashed: an even share",
                "Each scaled feature's share of the distance", "Share of the distance"});
  painter.save();
  painter.setClipRect(main_);
  painter.setPen(QPen(theme().faint, 1, Qt::DashLine));
  painter.drawLine(QLineF(even + 0.5, kHeading, even + 0.5,
                          std::min(main_.bottom(), kHeading + tall * static_cast<double>(order_.size()))));
  painter.setFont(fontOf(12));
  for (auto place = static_cast<int>(scrolled() / tall); place < std::ssize(order_); ++place) {
    const double y = kHeading + place * tall - scrolled();
    if (y > height()) break;
    const double share = shares_[order_[place]];
    const double thickness = std::min(std::round(0.66 * tall), 34.0);
    const QRectF bar(left, std::floor(y + (tall - thickness) / 2), std::max(share * length, 1.0), thickness);
    paintName(painter, {0, y, left - kGap, tall}, oneLine(model_->schema.featureName(order_[place])),
              theme().text, Qt::AlignRight);
    painter.fillRect(bar, bar.right() >= even ? theme().accent : blend(theme().accent, theme().card, 0.5));
    const QString figure = share < 1e-4 ? "<0.01%" : formatPercent(share);
    const QRectF label(bar.right() + 4, y + tall / 2 - 7, widthOf(figure, painter.font()), 14);
    painter.fillRect(label, theme().card);
    paintText(painter, label, figure, theme().muted);
  }
  painter.restore();
}

double RelevanceView::mixture(int one, int other) const {
  double sum = 0;
  for (std::size_t row = 0; row < model_->projection.size(); row += model_->schema.features)
    sum += 1.0 * model_->projection[row + one] * model_->projection[row + other];
  return sum / trace_;
}

void RelevanceView::drawMatrix(QPainter& painter) const {
  const double top = std::max(shares_[order_.front()], 1e-30);
  paintHeading(painter, side_, {"ΩᵀΩ: blue above zero, orange below", "ΩᵀΩ"});
  for (int row = 0; row < std::ssize(order_); ++row) {
    const double y = side_.top() + row * pitch_.height();
    const QString number = QString::number(order_[row] + 1);
    paintText(painter, {side_.left() - 22, y, 18, pitch_.height()}, number, theme().muted, Qt::AlignRight);
    paintText(painter, {side_.left() + row * pitch_.width() - 2, side_.bottom() + 1, pitch_.width() + 3, 14},
              number, theme().muted, Qt::AlignHCenter);
    for (int column = 0; column < std::ssize(order_); ++column) {
      const double value = mixture(order_[row], order_[column]);
      const double strength = std::pow(std::abs(value) / top, 0.7);
      const QRectF cell(QPointF(side_.left() + column * pitch_.width(), y), pitch_ - QSizeF(1, 1));
      painter.fillRect(cell, signedColour(std::copysign(strength, value)));
      if (pitch_.width() < 36 || std::abs(value) < 0.005) continue;
      paintText(painter, cell, QString::number(value, 'f', 2).replace('-', QChar(u'−')),
                strength > (theme().dark ? 0.55 : 0.75) ? theme().onAccent : theme().text, Qt::AlignHCenter);
    }
  }
}

void RelevanceView::draw(QPainter& painter) {
  if (shares_.empty()) {
    paintNote(painter, rect(),
              "Only GMLVQ learns which features matter. Choose it as the algorithm, and train.");
  } else if (model_->schema.isImage()) {
    drawHeat(painter);
    drawRows(painter);
  } else {
    drawBars(painter);
    if (!side_.isEmpty()) drawMatrix(painter);
  }
}

QString RelevanceView::describe(const QPointF& point) const {
  if (shares_.empty()) return {};
  const lvq::Schema& schema = model_->schema;
  if (schema.isImage()) {
    if (!main_.contains(point)) return {};
    const QPointF inside = point - main_.topLeft();
    const int row =
        std::min(static_cast<int>(inside.y() / main_.height() * schema.image.rows), schema.image.rows - 1);
    const int column = std::min(static_cast<int>(inside.x() / main_.width() * schema.image.columns),
                                schema.image.columns - 1);
    return QString("Row %1, column %2: %3")
        .arg(row + 1)
        .arg(column + 1)
        .arg(formatPercent(shares_[row * schema.image.columns + column]));
  }
  const auto place = static_cast<int>((point.y() - kHeading + scrolled()) / pitch_.height());
  if (point.y() < kHeading || place >= schema.features) return {};
  const QString name = oneLine(schema.featureName(order_[place]));
  if (!side_.contains(point)) return name + ": " + formatPercent(shares_[order_[place]]);
  const int other =
      order_[std::min(static_cast<int>((point.x() - side_.left()) / pitch_.width()), schema.features - 1)];
  return QString("%1 with %2: %3")
      .arg(name, oneLine(schema.featureName(other)), formatValue(mixture(order_[place], other)));
}

}  // namespace ks::ui
