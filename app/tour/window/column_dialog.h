#pragma once

#include <QWidget>
#include <functional>

#include "app/tour/formats/column_choice.h"

namespace ks::app {

/// Shows the top of a table and asks which columns hold the cities. Returns at once; `chosen` is called if
/// the user goes through with it.
void askForColumns(QWidget* parent, const ColumnPreview& preview,
                   const std::function<void(const ColumnChoice&)>& chosen);

}  // namespace ks::app
