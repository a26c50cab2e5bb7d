#pragma once

#include "app/lessons/stage.h"

namespace ks::app {

/// Those in sight: the window, the page, the page's cards, and the lab.
std::vector<Panel> panelsOf(QWidget& window, QWidget& page, QWidget& lab);

/// One of the panels by its name, or else any widget in sight by its id. Throws UsageError.
QWidget& findPanel(const std::vector<Panel>& panels, const QString& name);

/// The same, but it also refuses what is `private`.
QWidget& findFigurePanel(const std::vector<Panel>& panels, const QString& name);

}  // namespace ks::app
