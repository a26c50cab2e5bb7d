#include "ui/common/controls.h"

#include <QStyledItemDelegate>

#include "ui/common/format.h"

namespace ks::ui {

QAction* makeAction(QObject* owner, const QString& id, const QString& title, const QKeySequence& keys,
                    const QString& brief, const QString& help) {
  auto* action = new QAction(title, owner);
  action->setObjectName(id);
  action->setShortcut(keys);
  action->setIconText(brief);
  action->setIconVisibleInMenu(false);
  if (!help.isEmpty())
    action->setToolTip(
        tooltip(help + (keys.isEmpty() ? "" : " (" + keys.toString(QKeySequence::NativeText) + ")")));
  return action;
}

QString idOf(const QString& name) {
  QString id;
  for (const QString& word : name.toLower().split(' ', Qt::SkipEmptyParts))
    id += id.isEmpty() ? word : word.front().toUpper() + word.mid(1);
  return id;
}

void markChrome(std::initializer_list<QWidget*> widgets) {
  for (QWidget* widget : widgets) widget->setProperty("chrome", true);
}

void markViewControl(QWidget* control, const QString& help) {
  control->setProperty("viewControl", true);
  control->setToolTip(tooltip(help));
}

void describeView(QWidget* view, const QString& use) {
  view->setFocusPolicy(static_cast<Qt::FocusPolicy>(view->focusPolicy() | Qt::TabFocus));
  view->setAccessibleDescription(use);
}

QComboBox* makePicker(const QString& name) {
  auto* picker = new QComboBox;
  picker->setObjectName(idOf(name));
  picker->setAccessibleName(name);
  picker->setItemDelegate(new QStyledItemDelegate(picker));  // the default one ignores the style sheet
  return picker;
}

QTabBar* makeViewTabs(const QString& id, const QActionGroup& views) {
  auto* tabs = new QTabBar;
  tabs->setObjectName(id);
  tabs->setAccessibleName("Views");
  tabs->setProperty("role", "views");
  tabs->setDrawBase(false);
  tabs->setUsesScrollButtons(false);
  for (const QAction* action : views.actions())
    tabs->setTabToolTip(tabs->addTab(action->text()), action->toolTip());
  return tabs;
}

}  // namespace ks::ui
