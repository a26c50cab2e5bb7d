#include "ui/common/controls_menu.h"

#include <QComboBox>
#include <QToolButton>

#include "ui/common/format.h"
#include "ui/common/keyboard_guide.h"

namespace ks::ui {
namespace {

bool needsEntry(const QWidget& widget) {
  if (const auto* picker = qobject_cast<const QComboBox*>(&widget)) return picker->count() > 0;
  const auto* button = qobject_cast<const QToolButton*>(&widget);
  if (button == nullptr) return false;
  const QAction* action = button->defaultAction();
  if (action == nullptr) return !button->text().isEmpty() || !button->accessibleName().isEmpty();
  return action->menu() == nullptr &&
         std::ranges::none_of(action->associatedObjects(), [](const QObject* user) {
           return qobject_cast<const QMenu*>(user) != nullptr;
         });
}

const QWidget* panelOf(const QWidget& control) {
  const QWidget* panel = control.parentWidget();
  while (!panel->isWindow() && panel->objectName() != "card" && !panel->objectName().endsWith("Bar"))
    panel = panel->parentWidget();
  return panel;
}

}  // namespace

ControlsMenu::ControlsMenu(QWidget* window) : QMenu("&Controls", window), window_(window) {
  setObjectName("controlsMenu");
  setToolTipsVisible(true);
  connect(this, &QMenu::aboutToShow, this, &ControlsMenu::fill);
}

void ControlsMenu::fill() {
  clear();
  qDeleteAll(findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  const QWidget* panel = nullptr;
  for (QWidget* control : inReadingOrder(*window_, needsEntry)) {
    if (std::exchange(panel, panelOf(*control)) != panelOf(*control)) addSeparator();
    auto* picker = qobject_cast<QComboBox*>(control);
    picker != nullptr ? addPicker(picker) : addButton(static_cast<QToolButton*>(control));
  }
}

void ControlsMenu::addButton(QToolButton* button) {
  QString title = button->defaultAction() != nullptr ? button->defaultAction()->text() : button->text();
  if (!button->accessibleName().isEmpty()) title = menuText(button->accessibleName());
  QAction* entry = addAction(title, button, &QToolButton::click);
  entry->setToolTip(button->toolTip());
  entry->setEnabled(button->isEnabled());
  entry->setCheckable(button->isCheckable());
  entry->setChecked(button->isChecked());
}

void ControlsMenu::addPicker(QComboBox* picker) {
  QMenu* choices = addMenu(menuText(picker->accessibleName()));
  choices->setEnabled(picker->isEnabled());
  for (int index = 0; index < picker->count(); ++index) {
    // A run may change the list while the menu is open.
    QAction* entry = choices->addAction(menuText(picker->itemText(index)), picker, [picker, index] {
      if (index >= picker->count()) return;
      picker->setCurrentIndex(index);
      Q_EMIT picker->activated(index);
    });
    entry->setCheckable(true);
    entry->setChecked(index == picker->currentIndex());
  }
}

}  // namespace ks::ui
