#include "app/formats/audio_container.h"

#include <QtEndian>
#include <algorithm>

namespace ks::app {
namespace {

constexpr quint32 kUnknownSize = 0xFFFFFFFF;

/// Padded with zeros past the end of the file.
QByteArray bytesAt(QIODevice& file, qint64 offset, qint64 count) {
  return (file.seek(offset) ? file.read(count) : QByteArray()).leftJustified(count, '\0');
}

quint32 littleAt(QIODevice& file, qint64 offset) {
  return qFromLittleEndian<quint32>(bytesAt(file, offset, 4).constData());
}

qint64 skipId3(QIODevice& file) {
  const QByteArray header = bytesAt(file, 0, 10);
  if (!header.startsWith("ID3")) return 0;
  qint64 size = 0;
  for (const char byte : header.right(4)) size = size << 7 | (byte & 0x7F);
  const qint64 end = 10 + size + ((header[5] & 0x10) != 0 ? 10 : 0);
  const QByteArray magic = bytesAt(file, end, 4);
  return magic == "RIFF" || magic == "RF64" || magic == "FORM" || magic == "fLaC" ? end : 0;
}

bool isChunkAt(QIODevice& file, qint64 offset) {
  const QByteArray name = bytesAt(file, offset, 4);
  return std::all_of(name.begin(), name.end(), [](char byte) { return byte >= ' ' && byte <= '~'; }) &&
         offset + 8 + littleAt(file, offset + 4) <= file.size();
}

void checkWave(QIODevice& file, ContainerCheck& check) {
  constexpr int kMostChunks = 1000;
  quint64 longSize = 0;
  qint64 chunk = check.start + 12;
  for (int count = 0; count < kMostChunks && chunk + 8 <= file.size(); ++count) {
    const QByteArray name = bytesAt(file, chunk, 4);
    const quint32 size = littleAt(file, chunk + 4);
    const qint64 body = chunk + 8;
    if (name == "ds64") longSize = qFromLittleEndian<quint64>(bytesAt(file, body + 8, 8).constData());
    if (name == "data") {
      if (size == 0 && body < file.size() && !isChunkAt(file, body)) check.zeroSizeAt = chunk + 4;
      check.truncated = (size == kUnknownSize ? longSize : size) > static_cast<quint64>(file.size() - body);
      return;
    }
    chunk = body + size + size % 2;
  }
}

/// A whole Ogg stream ends with a complete page that is marked as the last.
bool oggIsCut(QIODevice& file) {
  constexpr qint64 kLongestPage = 65307;
  constexpr qsizetype kHeader = 27;
  const qint64 count = std::min(kLongestPage, file.size());
  const QByteArray tail = bytesAt(file, file.size() - count, count);
  const qsizetype page = tail.lastIndexOf(QByteArrayView("OggS\0", 5));
  if (page < 0 || page + kHeader > tail.size()) return true;
  const auto segments = static_cast<quint8>(tail[page + kHeader - 1]);
  qsizetype end = page + kHeader + segments;
  for (const char length : tail.mid(page + kHeader, segments)) end += static_cast<quint8>(length);
  return (tail[page + 5] & 4) == 0 || end > tail.size();
}

}  // namespace

ContainerCheck checkContainer(QIODevice& file) {
  ContainerCheck check{skipId3(file)};
  const QByteArray magic = bytesAt(file, check.start, 4);
  if (magic == "RIFF" || magic == "RF64") checkWave(file, check);
  if (magic == "FORM")
    check.truncated = check.start + 8 + qbswap(littleAt(file, check.start + 4)) > file.size() + 1;
  if (magic == "OggS") check.truncated = oggIsCut(file);
  return check;
}

}  // namespace ks::app
