#pragma once

#include <QByteArray>

#include "app/io/reading.h"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib names it

namespace ks::app {

/// So much is unpacked into memory without first finding out whether it is of any use.
inline constexpr qint64 kTrustedBytes = 32 << 20;

/// Nothing that deflate has packed unpacks to more than so many times its size.
inline constexpr qint64 kBestDeflateRatio = 1032;

/// Reads a file from its start, and unpacks it if it is gzip. Faults fail the reading, and a stop is obeyed.
class PackedFile {
 public:
  explicit PackedFile(const Reading& reading);

  /// Returns how many bytes there were, which is under `count` only at the end.
  qint64 read(void* bytes, qint64 count);
  QByteArray read(qint64 count);

  qint64 storedBytes() const { return storedBytes_; }

  /// The unpacked size, or `enough` if it may be that or more. Ask before making room for so much: a gzip
  /// file that promises a lot is unpacked once to no place, to see.
  qint64 sizeUpTo(qint64 enough) const;

 private:
  bool isPacked() const;

  const Reading& reading_;
  qint64 storedBytes_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  int status_ = 0;  ///< zlib's first error, which since 1.3.2 it may forget at the next read
};

/// The first bytes of the file, unpacked.
QByteArray unpackedStart(const Reading& reading, qint64 count);

}  // namespace ks::app
