#include "app/lvq/window/label_dialog.h"

#include <QDialog>
#include <QLineEdit>
#include <QPushButton>

#include "app/io/rows.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"

namespace ks::app {
namespace {

QString listOfColumns(const std::vector<std::string>& columns) {
  QStringList cells;
  for (const std::string& column : columns) {
    const bool plain = column.find_first_of(",\"") == std::string::npos;
    cells << (plain ? ui::text(column) : '"' + ui::text(column).replace('"', "\"\"") + '"');
  }
  return cells.join(", ");
}

std::vector<std::string> columnsInList(const std::string& list) {
  std::vector<std::string> columns;
  for (Rows rows(list, ','); rows.next();) {
    for (const std::string_view cell : rows.cells()) {
      if (!cell.empty()) columns.push_back(cellText(cell));
    }
  }
  return columns;
}

}  // namespace

void askForRoles(QWidget* parent, const QString& fileName, const QStringList& titles,
                 const VectorOptions& options, const std::function<void(const VectorOptions&)>& chosen) {
  auto* dialog = new QDialog(parent);
  dialog->setObjectName("labelDialog");
  dialog->setWindowTitle("Choose the Label and Features");
  dialog->setAttribute(Qt::WA_DeleteOnClose);

  QComboBox* column = ui::makePicker("Label column");
  column->setToolTip("The classifier learns to tell this column from the others.");
  column->setEditable(true);
  column->setInsertPolicy(QComboBox::NoInsert);
  column->setCompleter(nullptr);  // it would turn a typed "1" into a title that starts so
  column->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  column->addItems(QStringList{"first", "last"} + titles);
  column->setCurrentIndex(-1);
  column->setEditText(ui::text(options.labelColumn));
  column->lineEdit()->setPlaceholderText("Work it out");
  QLabel* question =
      ui::makeLabel(QString("Which column of “%1” holds the classes?").arg(fileName), "heading");
  QLabel* hint = ui::makeLabel("Pick one, or type its title or its number, counting from 1.", "muted");

  auto* leftOut = new QLineEdit(listOfColumns(options.ignoredColumns));
  leftOut->setObjectName("leftOutColumns");
  leftOut->setAccessibleName("Columns to leave out");
  leftOut->setToolTip("Put a title that has a comma in double quotes.");
  leftOut->setPlaceholderText("None");
  QLabel* second = ui::makeLabel("Which columns are to be left out?", "heading");
  QLabel* secondHint = ui::makeLabel("Type titles or numbers, with commas between them.", "muted");
  for (QLabel* label : {question, hint, second, secondHint}) {
    label->setWordWrap(true);
    label->setFixedWidth(388);
  }
  for (QWidget* field : std::initializer_list<QWidget*>{column, leftOut}) field->setFixedHeight(28);

  auto* cancel = new QPushButton("Cancel");
  auto* read = new QPushButton("Read Again");
  read->setObjectName("readAgain");
  read->setDefault(true);
  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(cancel);
  buttons->addWidget(read);
  auto* layout = new QVBoxLayout(dialog);
  layout->setContentsMargins(16, 14, 16, 14);
  layout->setSpacing(ui::kGap);
  layout->setSizeConstraint(QLayout::SetFixedSize);
  for (QWidget* part : std::initializer_list<QWidget*>{question, hint, column}) layout->addWidget(part);
  layout->addSpacing(8);
  for (QWidget* part : std::initializer_list<QWidget*>{second, secondHint, leftOut}) layout->addWidget(part);
  layout->addSpacing(4);
  layout->addLayout(buttons);

  QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
  QObject::connect(read, &QPushButton::clicked, dialog, &QDialog::accept);
  QObject::connect(dialog, &QDialog::accepted, parent, [column, leftOut, options, chosen] {
    VectorOptions answers = options;
    answers.labelColumn = column->currentText().trimmed().toStdString();
    answers.ignoredColumns = columnsInList(leftOut->text().toStdString());
    chosen(answers);
  });
  dialog->open();
}

}  // namespace ks::app
