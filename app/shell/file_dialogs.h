#pragma once

#include <QWidget>
#include <functional>

// These return at once, so that a run goes on being drawn; `chosen` is called if the user picks a file.

namespace ks::app {

void askForInput(QWidget* parent, const std::function<void(const QString&)>& chosen);

/// The suffix of `suggestion` is added to a name that has none.
void askForOutput(QWidget* parent, const QString& title, const QString& filter, const QString& suggestion,
                  const std::function<void(const QString&)>& chosen);

}  // namespace ks::app
