#include "app/io/picture_format.h"

#include <QImageReader>

#include "app/io/file.h"
#include "app/io/paths.h"
#include "app/io/text.h"

namespace ks::app {

const char* pictureFormat(const QByteArray& start) {
  if (start.startsWith("\x89PNG")) return "png";
  if (start.startsWith("\xFF\xD8\xFF")) return "jpeg";
  if (start.startsWith("GIF87a") || start.startsWith("GIF89a")) return "gif";
  if (start.startsWith("RIFF") && start.mid(8, 4) == "WEBP") return "webp";
  if (looksLikeText(start)) return nullptr;  // a table may well begin with "BM" or "P5"
  if (start.startsWith("II*") || start.startsWith(QByteArrayView("MM\0*", 4))) return "tiff";
  if (start.startsWith("BM")) return "bmp";
  return nullptr;
}

bool isTooShortFor(qint64 bytes, qint64 pixels) {
  constexpr qint64 kSmall = 1 << 24;
  constexpr qint64 kMostToAByte = 10'000;  // a blank PNG of one bit has 8,256
  return pixels > std::max(kSmall, bytes * kMostToAByte);
}

/// Empty if it is none. Netpbm is a usual format for sets of faces.
QByteArray pictureFormatOf(const QString& path) {
  QFile file;
  const QByteArray start = openFile(file, path).isEmpty() ? file.peek(64) : QByteArray();
  if (const char* format = pictureFormat(start)) return format;
  const bool netpbm =
      start.size() > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' && start[2] <= ' ';
  return netpbm ? QImageReader::imageFormat(&file) : QByteArray();
}

}  // namespace ks::app
