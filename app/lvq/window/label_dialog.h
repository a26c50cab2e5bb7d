#pragma once

#include <QWidget>
#include <functional>

#include "app/io/reading.h"
#include "app/lvq/formats/vector_options.h"

namespace ks::app {

/// Asks which column of a table holds the labels, offering `titles`, and which are to be left out. Returns at
/// once; `chosen` gets `options` with the answers in them.
void askForRoles(QWidget* parent, const QString& fileName, const QStringList& titles,
                 const VectorOptions& options, const std::function<void(const VectorOptions&)>& chosen);

}  // namespace ks::app
