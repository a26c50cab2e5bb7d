#pragma once

#include <QByteArray>

#include "app/formats/input.h"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib names it

namespace ks::app {

/// Reads a file from its start, and unpacks it if it is gzip. Faults fail the reading, and a stop is obeyed.
class PackedFile {
 public:
  explicit PackedFile(const Reading& reading);

  /// Returns how many bytes there were, which is under `count` only at the end.
  qint64 read(void* bytes, qint64 count);
  QByteArray read(qint64 count);

  qint64 storedBytes() const { return storedBytes_; }

  /// The most that the file can hold: its size, or what gzip could at best have packed into that.
  qint64 mostBytes() const;

 private:
  const Reading& reading_;
  qint64 storedBytes_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

/// The first bytes of the file, unpacked.
QByteArray unpackedStart(const Reading& reading, qint64 count);

}  // namespace ks::app
