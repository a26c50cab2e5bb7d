#include "ui/common/bar_table.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolTip>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/widgets.h"

namespace ks::ui {

class BarTable::Model : public TableModel {
 public:
  explicit Model(BarTable* table) : TableModel(table->columns_, table), content_(table->content_) {}
  using TableModel::change;

 private:
  QString cell(int row, int column) const override {
    return column < std::ssize(content_.rows[row]) ? content_.rows[row][column].text : QString();
  }

  const TableContent& content_;
};

class BarTable::Delegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const auto& table = *static_cast<const BarTable*>(parent());
    const int column = index.column();
    if (column >= std::ssize(table.content_.rows[index.row()])) return;
    const TableContent::Cell& cell = table.content_.rows[index.row()][column];
    const QRectF box = QRectF(option.rect).adjusted(table.content_.columns[column].indent, 0, 0, 0);
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setFont(fontOf(cell.pixels > 0 ? cell.pixels : table.content_.pixels, cell.strong));
    if (cell.bar) return cell.bar(*painter, box);
    paintText(*painter, box, cell.text, cell.ink, table.columns_[column].alignment);
  }
};

class BarTable::Header : public QHeaderView {
 public:
  using QHeaderView::QHeaderView;

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const auto& table = *static_cast<const BarTable*>(parent());
    QPainter painter(viewport());
    painter.setFont(smallFont());
    if (table.content_.underTitles) table.content_.underTitles(painter);
    for (int index = 0; const TableContent::Column& column : table.content_.columns) {
      const QRectF box(sectionPosition(index) + column.indent, 0, sectionSize(index) - column.indent,
                       height());
      if (!box.isEmpty())
        paintText(painter, box, column.title, theme().muted, table.columns_[index].alignment);
      ++index;
    }
  }
};

BarTable::BarTable(const char* id, int columns, std::function<TableContent(const BarTable&)> source)
    : source_(std::move(source)), columns_(columns, {"", 0, {}, ""}), model_(new Model(this)) {
  setObjectName(id);
  setHorizontalHeader(new Header(Qt::Horizontal, this));
  setItemDelegate(new Delegate(this));
  setModel(model_);
  makePlain(*this);
  verticalHeader()->setMinimumSectionSize(1);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  // The content marks the chosen row, and the scroll bar begins under the header.
  setStyleSheet(
      "QTableView, QTableView::item:selected { background: transparent; "
      "selection-background-color: transparent; } QScrollBar { margin-top: 20px; }");
}

void BarTable::refresh(int chosenRow) {
  chosen_ = chosenRow;
  if (!isVisible()) return;
  TableContent content = source_(*this);
  const auto rows = static_cast<int>(content.rows.size());
  const auto columns = static_cast<int>(content.columns.size());
  clearSpans();
  model_->change(rows, [&] { content_ = std::move(content); });
  int rest = width() - content_.margin;
  for (const TableContent::Column& column : content_.columns) rest -= qRound(std::max(column.width, 0.0));
  for (int index = 0; index < columns; ++index) {
    const auto& [title, wide, indent] = content_.columns[index];
    columns_[index] = {title, wide < 0 ? rest : qRound(wide), indent > 0 ? Qt::AlignLeft : Qt::AlignRight,
                       content_.help};
    setColumnHidden(index, wide == 0);
    if (wide != 0) setColumnWidth(index, columns_[index].width);
  }
  for (int row = 0; row < rows; ++row) {
    setRowHeight(row, qRound((row + 1) * content_.rowHeight) - qRound(row * content_.rowHeight));
    if (const auto cells = static_cast<int>(content_.rows[row].size()); cells < columns)
      setSpan(row, cells - 1, 1, columns - cells + 1);
  }
  horizontalHeader()->setFixedHeight(content_.headerHeight);
  updateGeometries();  // a figure cannot wait for the view's timers

  const QModelIndex name = model_->index(chosen_, 0);
  selectionModel()->select(name, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  if (std::exchange(chosenName_, name.data().toString()) != name.data().toString()) scrollTo(name);
  horizontalHeader()->viewport()->update();
  viewport()->update();
}

void BarTable::choose(int row) {
  setCurrentIndex(model_->index(row, 0));
  refresh(row);
  Q_EMIT chosen(row);
}

bool BarTable::viewportEvent(QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::Resize || type == QEvent::Show || type == QEvent::StyleChange) {
    refresh(chosen_);
  } else if (type == QEvent::Paint && content_.underRows) {
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    content_.underRows(painter);
  } else if (type == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    const int row = rowAt(help->y());
    QToolTip::showText(help->globalPos(), row < 0 ? QString() : tooltip(content_.describe(row)), this);
    return true;
  } else if (type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick) {
    const int row = rowAt(static_cast<QMouseEvent*>(event)->position().toPoint().y());
    if (row >= 0 && (type == QEvent::MouseButtonPress || row != chosen_)) choose(row);
    if (row >= 0 && type == QEvent::MouseButtonDblClick) Q_EMIT opened(row);
    return true;
  }
  // A drag would move the selection without choosing.
  return type == QEvent::MouseMove || type == QEvent::MouseButtonRelease || QTableView::viewportEvent(event);
}

void BarTable::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const int last = static_cast<int>(content_.rows.size()) - 1;
  if ((key == Qt::Key_Up || key == Qt::Key_Down) && last >= 0) {
    choose(std::clamp(chosen_ + (key == Qt::Key_Up ? -1 : 1), 0, last));
  } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && chosen_ >= 0) {
    Q_EMIT opened(chosen_);
  } else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): it scrolls, and chooses nothing
    QAbstractScrollArea::keyPressEvent(event);
  } else {
    event->ignore();
  }
}

}  // namespace ks::ui
