#pragma once

#include <QStringList>

#include "app/io/reading.h"

namespace ks::app {

struct ZipMember {
  QString name;
  bool deflated = false;
  quint64 size = 0;    ///< unpacked
  quint64 header = 0;  ///< where it starts
  quint64 packed = 0;
  quint32 checksum = 0;
};

/// The files in a ZIP archive, or their names. None if it is no such archive, or has lost its directory.
std::vector<ZipMember> listZip(const Reading& reading);
QStringList namesInZip(const Reading& reading);

/// Fails the reading if an archive is damaged, or unpacks to more than `most` bytes, whatever sizes it
/// states.
void checkZip(const Reading& reading, qint64 most);

}  // namespace ks::app
