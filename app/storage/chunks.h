#pragma once

#include <QCborMap>
#include <QFile>

#include "app/io/reading.h"
#include "app/storage/zip.h"

// A recording's bytes: a mark and a version, then chunks. Each has its length, a CRC-32, and a CBOR map as
// the next piece of one zlib stream.

namespace ks::app {

inline constexpr QByteArrayView kRecordingMark = "\x89KSREC\r\n";

class ChunkWriter {
 public:
  static QByteArray header();

  /// Throws Error for a chunk that is past the limit.
  QByteArray frame(const QCborMap& chunk);

 private:
  Deflater deflater_;
};

class ChunkReader {
 public:
  /// Fails the reading unless the file is a recording of a known version.
  explicit ChunkReader(const Reading& reading);

  /// Nothing at the file's end, or where it is cut short, damaged or past the limit for a chunk.
  std::optional<QCborMap> next();

  /// What is wrong with the chunk that was refused, and where, in words that follow "the recording".
  const std::optional<std::string>& fault() const { return fault_; }

 private:
  const Reading& reading_;
  std::unique_ptr<QFile> file_;
  Inflater inflater_;
  std::optional<std::string> fault_;
  double unpacked_ = 0;
};

}  // namespace ks::app
