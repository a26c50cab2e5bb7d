#pragma once

#include <QAbstractTableModel>
#include <QTableView>
#include <functional>
#include <span>

#include "ui/common/throttle.h"

namespace ks::ui {

/// A read-only table whose columns are described once, and whose rows change many times a second.
class TableModel : public QAbstractTableModel {
 public:
  struct Column {
    const char* title;
    int width;  ///< 0 takes the remaining room
    Qt::Alignment alignment;
    const char* help;
  };

  TableModel(std::span<const Column> columns, QObject* parent);

  int rowCount(const QModelIndex& parent) const final { return parent.isValid() ? 0 : rows_; }
  int columnCount(const QModelIndex& parent) const final {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
  }
  QVariant data(const QModelIndex& index, int role) const final;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const final;

  /// Becomes the model of `table`, and sizes its columns.
  void attach(QTableView& table);

 protected:
  virtual QString cell(int row, int column) const = 0;

  /// Calls `swap()` to change the data, which then has `rows` rows. Scrolling and selection stay where they
  /// are.
  void change(int rows, const std::function<void()>& swap);

 private:
  std::span<const Column> columns_;
  int rows_ = 0;
  Throttle announce_;  ///< nobody can read figures that change on every frame
};

}  // namespace ks::ui
