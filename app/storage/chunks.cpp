#include "app/storage/chunks.h"

#include <fmt/format.h>

#include <QtEndian>

#include "app/io/file.h"
#include "app/storage/fields.h"

namespace ks::app {
namespace {

constexpr quint32 kRecordingVersion = 1;
constexpr qsizetype kWord = sizeof(quint32);
constexpr qsizetype kMostChunkBytes = 512 << 20;

QByteArray word(quint32 value) {
  QByteArray bytes(kWord, 0);
  qToLittleEndian(value, bytes.data());
  return bytes;
}

quint32 wordAt(const QByteArray& bytes, qsizetype position) {
  return qFromLittleEndian<quint32>(bytes.begin() + position);
}

}  // namespace

QByteArray ChunkWriter::header() {
  return kRecordingMark.toByteArray() + word(kRecordingVersion);
}

QByteArray ChunkWriter::frame(const QCborMap& chunk) {
  const QByteArray plain = chunk.toCborValue().toCbor(QCborValue::UseFloat);
  if (plain.size() > kMostChunkBytes)
    throw Error(fmt::format("a part of the run is past the limit of {} MiB", kMostChunkBytes >> 20));
  const QByteArray zipped = deflater_.add(plain, Deflater::After::Flush);
  const QByteArray length = word(zipped.size());
  return length + word(crcOf(zipped, crcOf(length))) + zipped;
}

ChunkReader::ChunkReader(const Reading& reading) : reading_(reading), file_(openForReading(reading)) {
  const QByteArray start = file_->read(kRecordingMark.size() + kWord);
  if (!start.startsWith(kRecordingMark)) reading.fail("this is not a Kernelscope recording");
  if (start.size() < kRecordingMark.size() + kWord)
    reading.fail("the recording is cut short before its first run");
  const quint32 version = wordAt(start, kRecordingMark.size());
  if (version == 0) reading.fail("the recording is damaged: it has no version");
  if (version > kRecordingVersion) {
    reading.fail(fmt::format(
        "this recording has format version {}, and this Kernelscope reads up to version {}; open it "
        "with a newer release",
        version, kRecordingVersion));
  }
}

std::optional<QCborMap> ChunkReader::next() {
  const qint64 position = file_->pos();
  reading_.progress(static_cast<double>(position) / static_cast<double>(file_->size()));
  const QByteArray head = file_->read(2 * kWord);
  if (head.size() < 2 * kWord || wordAt(head, 0) > file_->size() - file_->pos()) return std::nullopt;

  const QByteArray zipped =
      wordAt(head, 0) <= 2 * kMostChunkBytes ? file_->read(wordAt(head, 0)) : QByteArray();
  if (crcOf(zipped, crcOf(head.first(kWord))) == wordAt(head, kWord)) {
    const QByteArray plain = inflater_.add(zipped, kMostChunkBytes).value_or(QByteArray());
    unpacked_ += static_cast<double>(plain.size());
    if (unpacked_ > kMaxUnpackedBytes)
      reading_.fail(
          fmt::format("the file unpacks to more than the limit of {} GiB", kMaxUnpackedBytes / 0x1p30));
    QCborParserError error;
    const QCborValue chunk = QCborValue::fromCbor(plain, &error);
    if (chunk.isMap() && error.error == QCborError::NoError) return chunk.toMap();
  }
  fault_ = inflater_.overflowed() ? fmt::format("has a part at byte {} that is past the limit of {} MiB",
                                                position, kMostChunkBytes >> 20)
                                  : fmt::format("is damaged at byte {}", position);
  return std::nullopt;
}

}  // namespace ks::app
