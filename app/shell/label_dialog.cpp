#include "app/shell/label_dialog.h"

#include <QDialog>
#include <QLineEdit>
#include <QPushButton>

#include "ui/common/controls.h"
#include "ui/common/widgets.h"

namespace ks::app {

void askForLabelColumn(QWidget* parent, const QString& fileName, const QStringList& titles,
                       const std::function<void(const std::string&)>& chosen) {
  auto* dialog = new QDialog(parent);
  dialog->setObjectName("labelDialog");
  dialog->setWindowTitle("Choose the Label Column");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFixedWidth(420);

  QComboBox* column = ui::makePicker("Label column");
  column->setToolTip("The classifier learns to tell this column from the others.");
  column->setEditable(true);
  column->setInsertPolicy(QComboBox::NoInsert);
  column->setCompleter(nullptr);  // it would turn a typed "1" into a title that starts so
  column->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  column->addItems(QStringList{"first", "last"} + titles);
  column->setCurrentIndex(-1);
  column->lineEdit()->setPlaceholderText("Work it out");
  QLabel* question =
      ui::makeLabel(QString("Which column of “%1” holds the classes?").arg(fileName), "heading");
  QLabel* hint = ui::makeLabel("Pick one, or type its title or its number, counting from 1.", "muted");
  for (QLabel* label : {question, hint}) label->setWordWrap(true);

  auto* cancel = new QPushButton("Cancel");
  auto* read = new QPushButton("Read Again");
  read->setDefault(true);
  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(cancel);
  buttons->addWidget(read);
  auto* layout = new QVBoxLayout(dialog);
  layout->setContentsMargins(16, 14, 16, 14);
  layout->setSpacing(ui::kGap);
  for (QWidget* part : std::initializer_list<QWidget*>{question, hint, column}) layout->addWidget(part);
  layout->addSpacing(4);
  layout->addLayout(buttons);

  QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
  QObject::connect(read, &QPushButton::clicked, dialog, &QDialog::accept);
  QObject::connect(dialog, &QDialog::accepted, parent,
                   [column, chosen] { chosen(column->currentText().trimmed().toStdString()); });
  dialog->open();
}

}  // namespace ks::app
