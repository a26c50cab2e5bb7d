#include "app/tour/window/column_dialog.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTableWidget>

#include "app/workbench.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace ks::app {
namespace {

class ColumnDialog : public QDialog {
 public:
  ColumnDialog(QWidget* parent, const ColumnPreview& preview) : QDialog(parent) {
    setObjectName("columnDialog");
    setWindowTitle("Choose Columns");
    for (const std::string& heading : preview.headings) {
      const QString title = ui::text(heading).simplified();
      titles_ << (title.isEmpty() ? QString("Column %1").arg(titles_.size() + 1) : title);
    }
    fillTable(preview);

    auto* pickers = new QGridLayout;
    pickers->setVerticalSpacing(2);
    const auto positionOf = [](const Column& column) { return std::get<int>(column); };
    const ColumnChoice& guess = preview.choice;
    kind_ = addPicker(*pickers, ui::makeLabel("Coordinates", "muted"), "kind",
                      {"x and y", "Longitude and latitude"}, guess.geographic ? 1 : 0);
    x_ = addPicker(*pickers, xLabel_, "x", titles_, positionOf(guess.x));
    y_ = addPicker(*pickers, yLabel_, "y", titles_, positionOf(guess.y));
    name_ = addPicker(*pickers, ui::makeLabel("Names", "muted"), "name", QStringList("None") + titles_,
                      1 + positionOf(guess.name.value_or(ColumnChoice::kNoColumn)));

    kind_->setToolTip("Longitudes and latitudes are measured along the globe, in kilometres.");
    x_->setToolTip("The column that runs across the map.");
    y_->setToolTip("The column that runs up the map.");
    name_->setToolTip("Labels the cities on the map and in exported tours.");

    QLabel* doubt = ui::makeLabel(preview.doubt.empty() ? "" : sentence(ui::text(preview.doubt)), "");
    doubt->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    open_ = buttons->button(QDialogButtonBox::Open);
    open_->setObjectName("columnsOpen");
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* footer = new QHBoxLayout;
    footer->addWidget(fault_, 1);
    footer->addWidget(buttons);

    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(10);
    layout->addWidget(ui::makeLabel("Which columns hold the cities?", "title"));
    layout->addWidget(doubt);
    doubt->setHidden(preview.doubt.empty());
    layout->addLayout(pickers);
    layout->addWidget(new ui::Card("First rows", table_), 1);
    layout->addLayout(footer);
    resize(760, 460);
    showChoice();
  }

  ColumnChoice choice() const {
    return {x_->currentIndex(), y_->currentIndex(), kind_->currentIndex() == 1, name_->currentIndex() - 1};
  }

 private:
  static QString sentence(QString words) {
    words[0] = words[0].toUpper();
    return words.endsWith('.') || words.endsWith('?') ? words : words + '.';
  }

  QComboBox* addPicker(QGridLayout& grid, QLabel* label, const QString& id, const QStringList& items,
                       int current) {
    auto* picker = new QComboBox;
    picker->setObjectName("columns." + id);
    picker->setItemDelegate(new QStyledItemDelegate(picker));  // the default one ignores the style sheet
    picker->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    picker->addItems(items);
    picker->setCurrentIndex(std::clamp(current, 0, picker->count() - 1));
    label->setBuddy(picker);
    connect(picker, &QComboBox::activated, this, &ColumnDialog::showChoice);
    const int column = grid.count() / 2;
    grid.addWidget(label, 0, column);
    grid.addWidget(picker, 1, column);
    grid.setColumnStretch(column, column == 0 ? 5 : 4);
    return picker;
  }

  void fillTable(const ColumnPreview& preview) {
    constexpr int kWidestColumn = 220;
    ui::makePlain(*table_);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    table_->setFocusPolicy(Qt::NoFocus);
    table_->setColumnCount(static_cast<int>(titles_.size()));
    table_->setRowCount(static_cast<int>(preview.rows.size()));
    table_->setHorizontalHeaderLabels(titles_);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    table_->verticalHeader()->setDefaultSectionSize(22);
    for (int row = 0; row < table_->rowCount(); ++row) {
      for (int column = 0; column < table_->columnCount(); ++column)
        table_->setItem(row, column, new QTableWidgetItem(ui::text(preview.rows[row][column]).simplified()));
    }
    table_->resizeColumnsToContents();
    for (int column = 0; column < table_->columnCount(); ++column)
      table_->setColumnWidth(column, std::clamp(table_->columnWidth(column) + 24, 90, kWidestColumn));
  }

  void showChoice() {
    const bool geographic = kind_->currentIndex() == 1;
    xLabel_->setText(geographic ? "Longitude" : "x");
    yLabel_->setText(geographic ? "Latitude" : "y");
    const int x = x_->currentIndex();
    const int y = y_->currentIndex();
    const int name = name_->currentIndex() - 1;
    const bool distinct = x != y && name != x && name != y;
    open_->setEnabled(distinct);
    fault_->setText(distinct ? "" : "Each needs a column of its own.");
    for (int column = 0; column < table_->columnCount(); ++column) {
      const ui::Theme& theme = ui::theme();
      const QColor ink =
          column == x || column == y ? theme.accent : (column == name ? theme.text : theme.faint);
      for (int row = 0; row < table_->rowCount(); ++row) table_->item(row, column)->setForeground(ink);
    }
  }

  QStringList titles_;
  QTableWidget* table_ = new QTableWidget;
  QLabel* xLabel_ = ui::makeLabel("", "muted");
  QLabel* yLabel_ = ui::makeLabel("", "muted");
  QLabel* fault_ = ui::makeLabel("", "muted");
  QComboBox* kind_;
  QComboBox* x_;
  QComboBox* y_;
  QComboBox* name_;
  QPushButton* open_;
};

}  // namespace

void askForColumns(QWidget* parent, const ColumnPreview& preview,
                   const std::function<void(const ColumnChoice&)>& chosen) {
  auto* dialog = new ColumnDialog(parent, preview);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QDialog::accepted, parent, [dialog, chosen] { chosen(dialog->choice()); });
  dialog->open();
}

}  // namespace ks::app
