#pragma once

#include <QFile>
#include <QSaveFile>
#include <memory>
#include <optional>

#include "app/io/paths.h"
#include "app/io/reading.h"

namespace ks::app {

/// How much of a file's start is enough to tell its kind.
inline constexpr qint64 kSniffBytes = 4096;

/// Fails the reading if the file is missing, unreadable, not a regular file, or empty.
std::unique_ptr<QFile> openForReading(const Reading& reading);

/// If `start` begins a well-known kind of file that Kernelscope cannot read: its name, and what to do.
std::optional<std::string> foreignFormat(const QByteArray& start);

/// A file that replaces `path` on `commit`, and otherwise leaves it untouched. Failures throw Error.
class OutputFile {
 public:
  explicit OutputFile(const QString& path);

  const QString& path() const { return path_; }
  QFileDevice& device() { return file_; }
  void write(QByteArrayView bytes);
  void commit();
  [[noreturn]] void fail(const QString& cause) const;

 private:
  QString path_;
  // Qt cannot name a file that is not UTF-8, so it writes a stand-in through an alias of the folder.
  std::shared_ptr<const std::filesystem::path> folder_;
  QString target_;
  QSaveFile file_;
};

/// Writes a whole OutputFile.
void saveFile(const QString& path, QByteArrayView bytes);

/// Throws UsageError if writing `output` would replace `input`.
void refuseOverwrite(const QString& input, const QString& output);

}  // namespace ks::app
