#pragma once

#include <QActionGroup>
#include <QComboBox>
#include <QTabBar>

// The controls that more than one page has.

namespace ks::ui {

/// `id` is its object name, and `brief` is for its button.
QAction* makeAction(QObject* owner, const QString& id, const QString& title, const QKeySequence& keys = {},
                    const QString& brief = {}, const QString& help = {});

/// An empty picker in the style sheet's look. Its object name is `name` in lower case.
QComboBox* makePicker(const QString& name);

/// A tab for each of a page's views. The caller keeps the two in step.
QTabBar* makeViewTabs(const QString& id, const QActionGroup& views);

}  // namespace ks::ui
