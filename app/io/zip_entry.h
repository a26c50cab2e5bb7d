#pragma once

#include <QByteArray>
#include <QFile>
#include <memory>
#include <string>

#include "app/io/zip_archive.h"

namespace ks::app {

/// The name of the first entry, if `start` begins a ZIP archive.
std::string firstZipName(const QByteArray& start);

/// Reads one entry from its start, stored or deflated. Faults fail the reading, and a stop is obeyed.
class ZipEntryReader {
 public:
  ZipEntryReader(const Reading& reading, ZipMember entry);
  ZipEntryReader(const ZipEntryReader&) = delete;
  ZipEntryReader& operator=(const ZipEntryReader&) = delete;
  ~ZipEntryReader();

  /// Fewer only at the end, where the checksum is compared. Memory is taken as the bytes arrive.
  QByteArray read(qint64 count);

 private:
  struct Stream;

  const Reading& reading_;
  ZipMember left_;  ///< its sizes count down
  std::unique_ptr<QFile> file_;
  std::unique_ptr<Stream> stream_;
  QByteArray packed_;
  quint32 checksum_ = 0;
};

}  // namespace ks::app
