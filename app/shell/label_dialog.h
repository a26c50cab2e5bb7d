#pragma once

#include <QWidget>
#include <functional>

namespace ks::app {

/// Asks which column of a table holds the labels, and offers `titles`. Returns at once; `chosen` gets what
/// VectorOptions::labelColumn takes.
void askForLabelColumn(QWidget* parent, const QString& fileName, const QStringList& titles,
                       const std::function<void(const std::string&)>& chosen);

}  // namespace ks::app
