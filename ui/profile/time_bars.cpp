#include "ui/profile/time_bars.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <cmath>

#include "ui/common/theme.h"

namespace ks::ui {
namespace {

using Rows = std::vector<TimingTable::Row>;

constexpr int kTitleWidth = 32;

/// Whole decades of milliseconds that hold every row, laid across a cell.
struct Axis {
  int lowest = 0;
  int highest = 1;
  double left = 0;
  double width = 0;

  Axis(const Rows& rows, const QRect& cell)
      : left(cell.left() + kTitleWidth + 24), width(cell.width() - kTitleWidth - 48) {
    for (const TimingTable::Row& row : rows) {
      const double decade = std::log10(std::max(row.totalMs, 2e-3));
      lowest = std::min(lowest, static_cast<int>(std::floor(decade - 0.1)));
      highest = std::max(highest, static_cast<int>(std::ceil(decade)));
    }
  }

  double at(double decade) const { return left + width * (decade - lowest) / (highest - lowest); }
};

QString decadeText(int decade) {
  const int unit = decade < 0 ? -3 : (decade < 3 ? 0 : 3);
  return QString::number(std::pow(10, decade - unit)) + (unit < 0 ? " µs" : (unit == 0 ? " ms" : " s"));
}

QColor colourOf(Activity activity) {
  if (activity == Activity::CpuStage) return theme().accent;
  return activity == Activity::Copy ? theme().warm : theme().green;
}

class BarDelegate : public QStyledItemDelegate {
 public:
  BarDelegate(const Rows& rows, QObject* parent) : QStyledItemDelegate(parent), rows_(rows) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    const Axis axis(rows_, option.rect);
    if (axis.width <= 0) return;
    for (int decade = axis.lowest; decade <= axis.highest; ++decade) {
      painter->fillRect(QRect(qRound(axis.at(decade)), option.rect.top(), 1, option.rect.height()),
                        theme().border);
    }
    const TimingTable::Row& row = rows_[index.row()];
    const double length = std::max(2.0, axis.at(std::log10(row.totalMs)) - axis.left);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(colourOf(row.activity));
    painter->drawRoundedRect(QRectF(axis.left, option.rect.top() + 4, length, option.rect.height() - 8), 2,
                             2);
    painter->restore();
  }

 private:
  const Rows& rows_;
};

class AxisHeader : public QHeaderView {
 public:
  AxisHeader(const Rows& rows, int column) : QHeaderView(Qt::Horizontal), rows_(rows), column_(column) {}

 protected:
  void paintSection(QPainter* painter, const QRect& rect, int section) const override {
    constexpr double kLabelWidth = 46;
    painter->save();
    QHeaderView::paintSection(painter, rect, section);
    painter->restore();
    const Axis axis(rows_, rect);
    if (section != column_ || rows_.empty() || axis.width <= 0) return;

    QFont small = font();
    small.setPixelSize(11);
    painter->setFont(small);
    painter->setPen(theme().muted);
    painter->drawText(rect.adjusted(2, 0, 0, 0), Qt::AlignVCenter, "Total");
    const auto stride = static_cast<int>(std::ceil(kLabelWidth * (axis.highest - axis.lowest) / axis.width));
    for (int decade = axis.highest; decade >= axis.lowest; decade -= stride) {
      painter->drawText(QRectF(axis.at(decade) - kLabelWidth / 2, rect.top(), kLabelWidth, rect.height()),
                        Qt::AlignCenter, decadeText(decade));
    }
  }

 private:
  const Rows& rows_;
  int column_;
};

}  // namespace

void addTimeBars(QTableView& table, int column, const std::vector<TimingTable::Row>& rows) {
  table.setHorizontalHeader(new AxisHeader(rows, column));
  table.setItemDelegateForColumn(column, new BarDelegate(rows, &table));
}

}  // namespace ks::ui
