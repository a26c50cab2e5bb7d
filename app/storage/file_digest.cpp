#include "app/storage/file_digest.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <map>
#include <mutex>

#include "app/io/paths.h"
#include "app/io/picture_format.h"
#include "app/session/input_reader.h"

namespace ks::app {
namespace {

QByteArray sumOf(const QString& path, const std::stop_token& stop) {
  QFile file;
  if (!openFile(file, path).isEmpty()) return {};
  QCryptographicHash hash(QCryptographicHash::Sha256);
  for (qint64 left = file.size(); left > 0;) {
    throwIfStopped(stop);
    const QByteArray piece = file.read(std::min<qint64>(left, 1 << 20));
    if (piece.isEmpty()) return {};
    hash.addData(piece);
    left -= piece.size();
  }
  return hash.result().toHex();
}

/// Unsaved work is written again and again, and a long recording takes seconds to sum.
QByteArray rememberedSumOf(const QString& path, const std::stop_token& stop) {
  constexpr qint64 kSlowBytes = 4 << 20;
  static std::mutex mutex;
  static std::map<std::tuple<QString, qint64, QDateTime>, QByteArray> known;
  QFile file;
  if (!isFile(path) || !openFile(file, path).isEmpty()) return {};
  if (file.size() < kSlowBytes) return sumOf(path, stop);
  const std::tuple key(
      path, file.size(),
      std::max(file.fileTime(QFile::FileModificationTime), file.fileTime(QFile::FileMetadataChangeTime)));
  std::unique_lock lock(mutex);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  lock.unlock();
  QByteArray sum = sumOf(path, stop);
  lock.lock();
  if (!sum.isEmpty()) known[key] = sum;
  return sum;
}

/// The folders that its pictures lie in are their classes, so the names count too.
QByteArray sumOfFolder(const QString& path, const std::stop_token& stop) {
  QCryptographicHash hash(QCryptographicHash::Sha256);
  for (const QString& name : filesBelow(path, false, stop)) {
    throwIfStopped(stop);
    const QString file = path + '/' + name;
    if (isPictureFile(file)) hash.addData(sumOf(file, stop) + bytesOfPath(name) + '\n');
  }
  return hash.result().toHex();
}

}  // namespace

std::string digestOf(const LoadRequest& source, const std::stop_token& stop) {
  QStringList paths;
  for (const QString& path : source.files()) paths << source.workbench->reader.filesReadWith(path);
  paths.removeDuplicates();
  QByteArray sums;
  for (const QString& path : paths) {
    const QByteArray sum = isFolder(path) ? sumOfFolder(path, stop) : rememberedSumOf(path, stop);
    if (sum.isEmpty()) return {};
    sums += sum;
  }
  if (paths.size() > 1) sums = QCryptographicHash::hash(sums, QCryptographicHash::Sha256).toHex();
  return "sha256:" + sums.toStdString();
}

}  // namespace ks::app
