#pragma once

#include "ui/common/table_model.h"
#include "ui/common/theme.h"

namespace ks::ui {

/// What a BarTable shows at its present size, in the present theme.
struct TableContent {
  static constexpr double kRest = -1;

  struct Column {
    const char* title;
    double width;       ///< 0 hides it, and `kRest` takes the remaining room
    double indent = 0;  ///< text without one stands on the right
  };

  struct Cell {
    QString text;
    QColor ink = theme().text;
    bool strong = false;
    int pixels = 0;                                     ///< 0 for the table's
    std::function<void(QPainter&, const QRectF&)> bar;  ///< painted in place of the text
  };

  int headerHeight = 0;
  double rowHeight = 0;
  int margin = 0;  ///< right of the columns, where a scroll bar may lie
  int pixels = 11;
  const char* help = "";  ///< the header's tooltip
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;       ///< the last cell of a short row spans the rest
  std::function<QString(int row)> describe;  ///< its tooltip, as plain text
  std::function<void(QPainter&)> underTitles, underRows;
};

/// A table whose cells may hold bars. It asks for its content only while it is shown.
class BarTable : public QTableView {
  Q_OBJECT

 public:
  BarTable(const char* id, int columns, std::function<TableContent(const BarTable&)> source);

  /// The data has changed. Scrolls to the chosen row, which is −1 for none, if it has another name than
  /// before.
  void refresh(int chosenRow);

  int chosenRow() const { return chosen_; }
  QRect rowBox(int row) const { return {0, rowViewportPosition(row), width(), rowHeight(row)}; }
  QSize sizeHint() const override { return minimumSize(); }

 Q_SIGNALS:
  void chosen(int row);  ///< by the user
  void opened(int row);

 protected:
  bool viewportEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  class Model;
  class Delegate;
  class Header;

  void choose(int row);

  std::function<TableContent(const BarTable&)> source_;
  TableContent content_;
  std::vector<TableModel::Column> columns_;
  Model* model_;
  int chosen_ = -1;
  QString chosenName_;
};

}  // namespace ks::ui
