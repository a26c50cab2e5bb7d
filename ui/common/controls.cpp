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

QComboBox* makePicker(const QString& name) {
  auto* picker = new QComboBox;
  picker->setObjectName(name.toLower());
  picker->setAccessibleName(name);
  picker->setItemDelegate(new QStyledItemDelegate(picker));  // the default one ignores the style sheet
  return picker;
}

QTabBar* makeViewTabs(const QString& id, const QActionGroup& views) {
  auto* tabs = new QTabBar;
  tabs->setObjectName(id);
  tabs->setProperty("role", "views");
  tabs->setDrawBase(false);
  tabs->setUsesScrollButtons(false);
  for (const QAction* action : views.actions()) tabs->addTab(action->text());
  return tabs;
}

}  // namespace ks::ui
