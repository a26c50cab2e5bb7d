#include "app/warps/window/source_file.h"

#include <QFileInfo>
#include <QStringEncoder>

#include "app/io/file.h"
#include "app/io/text.h"
#include "gpu/warps/kernel.h"

namespace ks::app {
namespace {

/// In UTF-32.
constexpr qint64 kMostSourceFileBytes = qint64{4} * warps::kMaxSourceBytes;

}  // namespace

SourceFile::SourceFile() {
  constexpr int kSettlingMs = 25;
  settling_.setSingleShot(true);
  settling_.setInterval(kSettlingMs);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!settling_.isActive()) settling_.start();
  });
  settling_.callOnTimeout(this, [this] {
    watch();
    Q_EMIT touched();
  });
}

void SourceFile::setPath(const QString& path, const QString& source) {
  path_ = path.isEmpty() ? path : absolutePath(path);
  if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
    watcher_.removePaths(old);
  watch();
  known_ = read();
  if (known_.isEmpty() || decodeText(known_.toStdString()) == source.toStdString()) return;
  known_.clear();  // it has been saved again since it was read
  settling_.start();
}

/// Many editors put a new file in the place of the old, which only its folder reports.
void SourceFile::watch() {
  if (path_.isEmpty()) return;
  const QString target = resolvedPath(path_);
  watcher_.addPaths({target, QFileInfo(target).path()});
}

QByteArray SourceFile::read() const {
  QFile file;
  return !path_.isEmpty() && isFile(path_) && openFile(file, path_).isEmpty()
             ? file.read(kMostSourceFileBytes + 1)
             : QByteArray();
}

bool SourceFile::differs() const {
  const QByteArray bytes = read();
  return !bytes.isEmpty() && bytes != known_;
}

std::optional<QString> SourceFile::takeNews() {
  const QByteArray bytes = read();
  std::optional<QString> source = sourceIn(bytes);
  if (source) known_ = bytes;
  return source;
}

std::optional<QString> SourceFile::sourceIn(const QByteArray& bytes) const {
  if (bytes.isEmpty() || bytes == known_) return std::nullopt;
  const Reading reading{path_};
  if (!looksLikeText(bytes.left(kSniffBytes))) reading.fail("it has changed, and is no longer text");
  const std::string source = decodeText(bytes.toStdString());
  if (std::ssize(source) > warps::kMaxSourceBytes)
    reading.fail("it has changed, and is now too long for a kernel");
  return QString::fromStdString(source);
}

void SourceFile::write(const QString& path, const QString& source) {
  const std::optional<QStringConverter::Encoding> marked = QStringConverter::encodingForData(known_);
  const QStringConverter::Encoding encoding = marked.value_or(QStringConverter::Utf8);
  const QString before = QStringDecoder(encoding)(known_);
  const bool returns = 2 * before.count('\r') > before.count('\n');
  const char* lineEnd = returns ? (before.contains('\n') ? "\r\n" : "\r") : "\n";
  QStringEncoder encoder(encoding,
                         marked ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
  saveFile(path, QByteArray(encoder(QString(source).replace('\n', lineEnd))));
  setPath(path, source);
}

}  // namespace ks::app
