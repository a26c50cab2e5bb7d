#pragma once

#include <QByteArray>
#include <QFile>
#include <memory>
#include <string>
#include <vector>

#include "app/io/reading.h"

namespace ks::app {

struct ZipEntry {
  std::string name;
  int method = 0;
  quint32 checksum = 0;
  quint64 packedBytes = 0;
  quint64 bytes = 0;
  quint64 offset = 0;  ///< of its header
};

/// The name of the first entry, if `start` begins a ZIP archive.
std::string firstZipName(const QByteArray& start);

/// The archive's directory. Faults fail the reading.
std::vector<ZipEntry> listZip(const Reading& reading);

/// Reads one entry from its start, stored or deflated. Faults fail the reading, and a stop is obeyed.
class ZipEntryReader {
 public:
  ZipEntryReader(const Reading& reading, ZipEntry entry);
  ZipEntryReader(const ZipEntryReader&) = delete;
  ZipEntryReader& operator=(const ZipEntryReader&) = delete;
  ~ZipEntryReader();

  /// Fewer only at the end, where the checksum is compared. Memory is taken as the bytes arrive.
  QByteArray read(qint64 count);

 private:
  struct Stream;

  const Reading& reading_;
  ZipEntry left_;  ///< its sizes count down
  std::unique_ptr<QFile> file_;
  std::unique_ptr<Stream> stream_;
  QByteArray packed_;
  quint32 checksum_ = 0;
};

}  // namespace ks::app
