#include "app/shell/reading_line.h"

#include <QAction>
#include <QEvent>
#include <algorithm>

#include "app/session/input_reader.h"
#include "app/session/table_options.h"

namespace ks::app {

ReadingLine::ReadingLine(QMenuBar& menus, QAction* review, Opener& opener)
    : QWidget(&menus), menus_(menus), review_(review), button_(ui::makeSmallButton(review)) {
  setProperty("private", true);  // it names columns that a figure does not show
  line_->setObjectName("readingLine");
  button_->setObjectName("readingButton");
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 2, 10, 0);
  line_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  menus.installEventFilter(this);
  layout->addWidget(line_, 1);
  layout->addWidget(button_);
  connect(review, &QAction::triggered, this, [this, &opener] {
    if (controller_ != nullptr && controller_->reading.table) opener.review(*controller_->reading.table);
  });
}

bool ReadingLine::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) fitRoom();
  return false;
}

void ReadingLine::fitRoom() {
  int left = 0;
  for (QAction* menu : menus_.actions())
    left = std::max(left, menus_.actionGeometry(menu).right() + 2 * ui::kGap);
  setGeometry(left, 0, menus_.width() - left, menus_.height());
}

void ReadingLine::showOf(const Controller* controller) {
  controller_ = controller;
  const bool known = controller != nullptr && !controller->reading.line.isEmpty();
  setVisible(known);
  fitRoom();
  review_->setEnabled(known && controller->reading.table);
  button_->setVisible(review_->isEnabled());
  if (known) line_->setContent("Read: " + controller->reading.line);
}

Buttons ReadingLine::buttonsFor(const Remedies& remedies) const {
  if (!review_->isEnabled()) return {};
  const auto isConcerned = [&remedies](const InputOption* option) {
    return option->type != InputOption::Type::File && concerns(remedies, option->name);
  };
  if (std::ranges::none_of(withTableOptions(controller_->workbench()->reader.options), isConcerned))
    return {};
  return {{kCheckTheReading, [review = review_] { review->trigger(); }}};
}

}  // namespace ks::app
