#pragma once

#include <QStringList>
#include <memory>

#include "app/io/reading.h"

struct zip;       // NOLINT(readability-identifier-naming): libzip names it
struct zip_file;  // NOLINT(readability-identifier-naming)

namespace ks::app {

/// The names of the files in a ZIP archive. None if it is no such archive, or has lost its directory.
QStringList namesInZip(const Reading& reading);

/// The name of the first of them, if `start` begins an archive.
QByteArray firstZipName(const QByteArray& start);

/// Fails the reading if an archive is damaged, or unpacks to more than `most` bytes, whatever sizes it
/// states.
void checkZip(const Reading& reading, qint64 most);

/// Reads the files of an archive. Faults fail the reading, and a stop is obeyed.
class ZipReader {
 public:
  explicit ZipReader(const Reading& reading);

  /// Turns to a file, by its place among namesInZip. Returns the size that the archive states for it.
  quint64 open(qsizetype place);

  /// Fewer only at the file's end, where its checksum is compared. Memory is taken as the bytes arrive.
  QByteArray read(qint64 count);

 private:
  [[noreturn]] void fail() const;

  const Reading& reading_;
  std::shared_ptr<zip> archive_;
  std::shared_ptr<zip_file> file_;
};

}  // namespace ks::app
