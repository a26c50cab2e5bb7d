#pragma once

#include <QActionGroup>
#include <QComboBox>
#include <QTabBar>

// The controls that more than one page has.

namespace ks::ui {

/// `id` is its object name, and `brief` is for its button.
QAction* makeAction(QObject* owner, const QString& id, const QString& title, const QKeySequence& keys = {},
                    const QString& brief = {}, const QString& help = {});

/// "Race chart" gives "raceChart". Workspaces and lessons know controls by these names.
QString idOf(const QString& name);

/// An empty picker in the style sheet's look. Its object name is the id of `name`.
QComboBox* makePicker(const QString& name);

/// Leaves the widgets out of a figure of their panel.
void markChrome(std::initializer_list<QWidget*> widgets);

/// For a picker or a switch that changes only how results are looked at. A workspace keeps its state.
void markViewControl(QWidget* control, const QString& help);

/// Lets Tab reach a painted view or a table, and tells a screen reader how it is used. A tooltip would be in
/// the way there.
void describeView(QWidget* view, const QString& use);

/// A tab for each of a page's views, with its action's tooltip. The caller keeps the two in step.
QTabBar* makeViewTabs(const QString& id, const QActionGroup& views);

}  // namespace ks::ui
