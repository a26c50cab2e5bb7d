#include "app/storage/png_text.h"

#include <QtEndian>

#include "app/storage/zip.h"

namespace ks::app {
namespace {

constexpr QByteArrayView kSignature = "\x89PNG\r\n\x1A\n";
constexpr qint64 kPngWord = 4;

/// Removes the text up to the next zero byte, and that byte.
void skipField(QByteArray& data) {
  data.remove(0, data.indexOf('\0') + 1);
}

}  // namespace

bool isPng(QIODevice& file) {
  return file.seek(0) && file.peek(kSignature.size()) == kSignature;
}

std::optional<PngText> findPngText(QIODevice& file, QByteArrayView key) {
  const QByteArray wanted = key.toByteArray() + '\0';
  for (qint64 next = kSignature.size(); next < file.size() && file.seek(next);) {
    const QByteArray head = file.read(2 * kPngWord);
    if (head.size() < 2 * kPngWord) break;
    PngText chunk{head.sliced(kPngWord), file.pos(), qFromBigEndian<quint32>(head.constData())};
    if (chunk.type == "IEND") break;
    if ((chunk.type == "tEXt" || chunk.type == "zTXt" || chunk.type == "iTXt") &&
        file.read(wanted.size()) == wanted)
      return chunk;
    next = chunk.position + chunk.length + kPngWord;
  }
  return std::nullopt;
}

std::optional<QByteArray> readPngText(QIODevice& file, const PngText& chunk, qsizetype most) {
  if (chunk.length > most || chunk.position + chunk.length + kPngWord > file.size() ||
      !file.seek(chunk.position))
    return std::nullopt;
  QByteArray data = file.read(chunk.length);
  const QByteArray sum = file.read(kPngWord);
  if (sum.size() < kPngWord || qFromBigEndian<quint32>(sum.constData()) != crcOf(data, crcOf(chunk.type)))
    return std::nullopt;

  skipField(data);
  bool zipped = chunk.type == "zTXt";
  if (zipped) data.remove(0, 1);
  if (chunk.type == "iTXt") {
    zipped = !data.startsWith('\0');
    data.remove(0, 2);
    skipField(data);  // its language
    skipField(data);  // the key in that language
  }
  if (!zipped) return data;
  Inflater inflater;
  std::optional<QByteArray> text = inflater.add(data, most);
  return inflater.ended() ? text : std::nullopt;
}

}  // namespace ks::app
