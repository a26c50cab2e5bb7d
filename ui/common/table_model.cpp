#include "ui/common/table_model.h"

#include <QHeaderView>

#include "ui/common/format.h"

namespace ks::ui {

TableModel::TableModel(std::span<const Column> columns, QObject* parent)
    : QAbstractTableModel(parent),
      columns_(columns),
      announce_(Throttle::Interval(150), Throttle::Interval(1500), [this] {
        const int last = columnCount({}) - 1;
        if (rows_ > 0) Q_EMIT dataChanged(index(0, 0), index(rows_ - 1, last));
      }) {}

QVariant TableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::DisplayRole) return cell(index.row(), index.column());
  return role == Qt::TextAlignmentRole ? headerData(index.column(), Qt::Horizontal, role) : QVariant();
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= std::ssize(columns_)) return {};
  const Column& column = columns_[section];
  if (role == Qt::DisplayRole) return column.title;
  if (role == Qt::ToolTipRole) return *column.help == '\0' ? QVariant() : tooltip(column.help);
  return role == Qt::TextAlignmentRole ? QVariant((column.alignment | Qt::AlignVCenter).toInt()) : QVariant();
}

void TableModel::attach(QTableView& table) {
  table.setModel(this);
  // A header may draw an axis for the rows. Announcing that it had changed would paint the whole table again.
  connect(this, &TableModel::dataChanged, &table,
          [&table] { table.horizontalHeader()->viewport()->update(); });
  for (int section = 0; section < std::ssize(columns_); ++section) {
    if (columns_[section].width > 0) {
      table.setColumnWidth(section, columns_[section].width);
    } else {
      table.horizontalHeader()->setSectionResizeMode(section, QHeaderView::Stretch);
    }
  }
}

void TableModel::change(int rows, const std::function<void()>& swap) {
  if (rows < rows_) {
    beginRemoveRows({}, rows, rows_ - 1);
    rows_ = rows;
    endRemoveRows();
  }
  swap();
  if (rows > rows_) {
    beginInsertRows({}, rows_, rows - 1);
    rows_ = rows;
    endInsertRows();
  }
  announce_.request();
}

}  // namespace ks::ui
