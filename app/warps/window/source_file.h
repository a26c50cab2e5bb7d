#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <optional>

namespace ks::app {

/// The file behind the editor. It is written as it was found, with its line ends and its byte-order mark, and
/// watched for what other programs write.
class SourceFile : public QObject {
  Q_OBJECT

 public:
  SourceFile();

  const QString& path() const { return path_; }  ///< empty if there is no file

  /// `source` is what has been read from it.
  void setPath(const QString& path, const QString& source);

  /// Whether it has changed since `setPath`, `write` or `takeNews`. One that is missing or empty, as in the
  /// middle of another editor's saving, has not.
  bool differs() const;

  /// Its source, if it differs. Throws Error if that is none.
  std::optional<QString> news() const { return sourceIn(read()); }
  std::optional<QString> takeNews();

  /// That becomes its path. Throws Error, and then nothing has changed.
  void write(const QString& path, const QString& source);

 Q_SIGNALS:
  void touched();  ///< there may be news

 private:
  QByteArray read() const;
  std::optional<QString> sourceIn(const QByteArray& bytes) const;
  void watch();

  QString path_;
  QByteArray known_;
  QFileSystemWatcher watcher_;
  QTimer settling_;
};

}  // namespace ks::app
