#include "app/filter/formats/audio_container.h"

#include <QtEndian>
#include <algorithm>
#include <map>

namespace ks::app {
namespace {

constexpr quint64 kUnknownSize = 0xFFFFFFFF;
constexpr int kMostChunks = 1000;
constexpr int kMp2Codec = 0x50;
constexpr int kMp3Codec = 0x55;

template <class Number>
Number numberAt(QIODevice& file, qint64 offset, bool bigEndian = false) {
  const QByteArray bytes = bytesAt(file, offset, sizeof(Number));
  return bigEndian ? qFromBigEndian<Number>(bytes.constData()) : qFromLittleEndian<Number>(bytes.constData());
}

qint64 skipId3(QIODevice& file) {
  qint64 start = 0;
  for (int count = 0; count < kMostChunks; ++count) {
    const QByteArray header = bytesAt(file, start, 10);
    if (!header.startsWith("ID3")) break;
    qint64 size = 0;
    for (const char byte : header.right(4)) size = size << 7 | (byte & 0x7F);
    start += 10 + size + ((header[5] & 0x10) != 0 ? 10 : 0);
  }
  return std::min(start, file.size());
}

bool isChunkAt(QIODevice& file, qint64 offset, bool bigEndian) {
  const QByteArray name = bytesAt(file, offset, 4);
  return std::all_of(name.begin(), name.end(), [](char byte) { return byte >= ' ' && byte <= '~'; }) &&
         offset + 8 + numberAt<quint32>(file, offset + 4, bigEndian) <= file.size();
}

/// What programs that write to a pipe put in place of a size: all ones, or just under 2 GB.
bool isPlaceholder(quint64 size) {
  return size == kUnknownSize || (size >= 0x7FFF'0000 && size <= 0x8000'0000);
}

/// Whether what follows the stated samples can only be more of them: too much for padding, not blank, and
/// neither a chunk nor a tag.
bool samplesGoOn(QIODevice& file, qint64 end, bool bigEndian) {
  constexpr qint64 kMostPadding = 4096;
  if (file.size() - end <= kMostPadding || isTagAt(file, end)) return false;
  if (isChunkAt(file, end, bigEndian) || isChunkAt(file, end + 1, bigEndian)) return false;
  const auto blank = [&](qint64 at) { return bytesAt(file, at, kMostPadding).count('\0') == kMostPadding; };
  return !blank(end) || !blank((end + file.size() - kMostPadding) / 2) || !blank(file.size() - kMostPadding);
}

/// `size` is what the header says of the samples at `body`. In a plain WAV it has wrapped round past 4 GB.
void checkWaveData(QIODevice& file, ContainerCheck& check, qint64 body, quint64 size, bool wraps) {
  const auto present = static_cast<quint64>(file.size() - body);
  if (wraps && isPlaceholder(size) && (size > present || !isChunkAt(file, body + size, check.bigEndian))) {
    check.endlessFrom = body;
  } else if (size > present) {
    check.truncated = true;
  } else if (wraps && present - size > kUnknownSize) {
    check.endlessFrom = body;
    const qint64 end = body + size + ((present - size) & ~kUnknownSize);
    check.unfinished = samplesGoOn(file, end, check.bigEndian);
    if (!check.unfinished) check.samplesEnd = end;
  } else if (size == 0 ? present > 0 && !isChunkAt(file, body, check.bigEndian)
                       : samplesGoOn(file, body + size, check.bigEndian)) {
    check.endlessFrom = body;
    check.unfinished = true;
  }
}

void checkWave(QIODevice& file, ContainerCheck& check) {
  qint64 longSizeAt = -1;
  qint64 chunk = check.start + 12;
  for (int count = 0; count < kMostChunks && chunk + 8 <= file.size(); ++count) {
    const QByteArray name = bytesAt(file, chunk, 4);
    const auto size = numberAt<quint32>(file, chunk + 4, check.bigEndian);
    const qint64 body = chunk + 8;
    if (name == "ds64") longSizeAt = body + 8;
    if (name == "fmt ") check.waveCodec = numberAt<quint16>(file, body, check.bigEndian);
    if (name == "data" && (check.waveCodec == kMp3Codec || check.waveCodec == kMp2Codec)) {
      check.start = body;
      return;
    }
    if (name == "data") {
      const bool isLong = longSizeAt >= 0 && size == kUnknownSize;
      checkWaveData(file, check, body, isLong ? numberAt<quint64>(file, longSizeAt) : size, !isLong);
      if (check.endlessFrom >= 0) check.patches.push_back({chunk + 4, "\xFF\xFF\xFF\xFF"});
      return;
    }
    chunk = body + size + size % 2;
  }
}

/// Sony's Wave64 has names of 16 bytes, and sizes of 8 that include the chunk's header.
void checkWave64(QIODevice& file, ContainerCheck& check) {
  constexpr qint64 kHeader = 24;
  qint64 chunk = check.start + kHeader + 16;
  for (int count = 0; count < kMostChunks && chunk + kHeader <= file.size(); ++count) {
    const auto size = numberAt<qint64>(file, chunk + 16);
    const bool fits = size >= kHeader && size <= file.size() - chunk;
    if (bytesAt(file, chunk, 4) == "data") {
      constexpr qint64 kLargerThanAnyFile = qint64{1} << 60;
      if (size <= kHeader || size >= kLargerThanAnyFile) check.endlessFrom = chunk + kHeader;
      check.truncated = !fits && check.endlessFrom < 0;
      return;
    }
    if (!fits) return;
    chunk += (size + 7) / 8 * 8;
  }
}

/// A whole Ogg stream ends with a complete page that is marked as the last.
void checkOgg(QIODevice& file, ContainerCheck& check) {
  constexpr qint64 kLongestPage = 65307;
  constexpr qsizetype kHeader = 27;
  // Opus has loudspeakers only in the first two families of its channel mapping.
  const QByteArray head = bytesAt(file, check.start + kHeader + 1, 19);
  if (head.startsWith("OpusHead") && static_cast<quint8>(head.back()) > 1) check.layout = 0;
  const qint64 count = std::min(kLongestPage, file.size());
  const QByteArray tail = bytesAt(file, file.size() - count, count);
  const qsizetype page = tail.lastIndexOf(QByteArrayView("OggS\0", 5));
  check.truncated = page < 0 || page + kHeader > tail.size();
  if (check.truncated) return;
  const auto segments = static_cast<quint8>(tail[page + kHeader - 1]);
  qsizetype end = page + kHeader + segments;
  for (const char length : tail.mid(page + kHeader, segments)) end += static_cast<quint8>(length);
  check.truncated = (tail[page + 5] & 4) == 0 || end > tail.size();
}

void checkFlac(QIODevice& file, ContainerCheck& check) {
  constexpr quint32 kComments = 4;
  qint64 block = check.start + 4;
  for (int count = 0; count < kMostChunks && block < file.size(); ++count) {
    const auto header = numberAt<quint32>(file, block, true);
    const qint64 size = header & 0xFF'FFFF;
    const QByteArray tags =
        (header >> 24 & 0x7F) == kComments ? bytesAt(file, block + 4, size).toUpper() : "";
    if (const qsizetype at = tags.indexOf(kFlacLayoutTag); at >= 4) {
      const qsizetype length = qFromLittleEndian<quint32>(tags.constData() + at - 4);
      check.layout = tags.mid(at, length).mid(kFlacLayoutTag.size()).toUInt(nullptr, 16);
    }
    if (header >> 31 != 0) return;
    block += 4 + size;
  }
}

/// Core Audio's description, in AIFF or CAF. libsndfile misses it ahead of the format, and knows few of its
/// tags.
void readAppleLayout(QIODevice& file, qint64 body, ContainerCheck& check) {
  constexpr quint16 kBitmap = 1;
  // The tags whose channels are in WAV's order, or that FFmpeg writes for those.
  static const std::map<quint16, std::uint32_t> kLayouts{
      {108, 0x33},  {113, 0x7},   {115, 0x107}, {117, 0x37},  {121, 0x3F},
      {125, 0x13F}, {126, 0xFF},  {128, 0x63F}, {131, 0x103}, {132, 0x603},
      {133, 0xB},   {134, 0x10B}, {135, 0x60B}, {136, 0xF},   {137, 0x10F}};
  const auto tag = numberAt<quint16>(file, body, true);
  if (tag == kBitmap) check.layout = numberAt<quint32>(file, body + 4, true);
  if (kLayouts.contains(tag)) check.layout = kLayouts.at(tag);
}

void checkAiff(QIODevice& file, ContainerCheck& check) {
  qint64 chunk = check.start + 12;
  for (int count = 0; count < kMostChunks && chunk + 8 <= file.size(); ++count) {
    if (bytesAt(file, chunk, 4) == "CHAN") readAppleLayout(file, chunk + 8, check);
    const qint64 size = numberAt<quint32>(file, chunk + 4, true);
    chunk += 8 + size + size % 2;
  }
}

void checkCaf(QIODevice& file, ContainerCheck& check) {
  constexpr qint64 kHeader = 12;
  check.end = check.start + 8;
  for (int count = 0; count < kMostChunks && bytesAt(file, check.end, 4) != "caff"; ++count) {
    const auto size = numberAt<qint64>(file, check.end + 4, true);
    if (size < 0 || size > file.size() - check.end - kHeader) return;
    if (bytesAt(file, check.end, 4) == "chan") readAppleLayout(file, check.end + kHeader, check);
    check.end += kHeader + size;
  }
}

}  // namespace

QByteArray bytesAt(QIODevice& file, qint64 offset, qint64 count) {
  return (file.seek(offset) ? file.read(count) : QByteArray()).leftJustified(count, '\0');
}

bool isTagAt(QIODevice& file, qint64 offset) {
  const QByteArray bytes = bytesAt(file, offset, 8);
  return bytes.startsWith("ID3") || bytes.startsWith("TAG") || bytes == "APETAGEX";
}

ContainerCheck checkContainer(QIODevice& file) {
  ContainerCheck check{skipId3(file)};
  const QByteArray magic = bytesAt(file, check.start, 4);
  const auto promises = [&](quint64 bytes) {
    return bytes > static_cast<quint64>(file.size() - check.start);
  };
  const auto endAfter = [&](quint64 bytes) {
    check.end = promises(bytes) ? 0 : check.start + static_cast<qint64>(bytes);
  };
  check.bigEndian = magic == "RIFX";
  if (magic == "BW64") check.patches.push_back({check.start, "RF64"});  // the same, under ITU's name
  if (magic == "RIFF" || magic == "RIFX" || magic == "RF64" || magic == "BW64") checkWave(file, check);
  if (magic == "RIFF" || magic == "RIFX")
    endAfter(8 + quint64{numberAt<quint32>(file, check.start + 4, check.bigEndian)});
  if (magic == "riff") {
    checkWave64(file, check);
    endAfter(numberAt<quint64>(file, check.start + 16));
  }
  if (magic == "caff") checkCaf(file, check);
  if (magic == "FORM") {
    const quint64 size = numberAt<quint32>(file, check.start + 4, true);
    const bool piped = size >> 16 == 0x7F00;  // what SoX writes when it cannot know
    check.truncated = !piped && promises(size + 7);
    endAfter(size + 8);
    checkAiff(file, check);
  }
  if (magic == ".snd") {
    const quint64 size = numberAt<quint32>(file, check.start + 8, true);
    check.truncated = size != kUnknownSize && promises(numberAt<quint32>(file, check.start + 4, true) + size);
    endAfter(numberAt<quint32>(file, check.start + 4, true) + size);
  }
  if (magic == "OggS") checkOgg(file, check);
  if (magic == "fLaC") checkFlac(file, check);
  return check;
}

}  // namespace ks::app
