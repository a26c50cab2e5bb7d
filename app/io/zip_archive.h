#pragma once

#include <QStringList>

#include "app/io/reading.h"

namespace ks::app {

/// The names of the files in a ZIP archive. None if it is no such archive, or has lost its directory.
QStringList namesInZip(const Reading& reading);

/// Fails the reading if an archive is damaged, or unpacks to more than `most` bytes, whatever sizes it
/// states.
void checkZip(const Reading& reading, qint64 most);

}  // namespace ks::app
