#include "app/io/zip_entry.h"

#include <zlib.h>

#include <QtEndian>
#include <algorithm>
#include <new>

#include "app/io/file.h"
#include "app/io/packed_file.h"

namespace ks::app {
namespace {

constexpr qint64 kEntryHeaderBytes = 30;
constexpr const char* kDamagedZip = "the archive is damaged or cut short";

/// 0 past the end.
template <class Whole>
Whole littleAt(const QByteArray& bytes, qsizetype at) {
  return at + qsizetype{sizeof(Whole)} <= bytes.size() ? qFromLittleEndian<Whole>(bytes.constData() + at) : 0;
}

QByteArray zipRecordAt(const Reading& reading, QFile& file, quint64 offset, quint64 count, const char* mark) {
  const auto size = static_cast<quint64>(file.size());
  if (offset > size || count > size - offset || !file.seek(static_cast<qint64>(offset)))
    reading.fail(kDamagedZip);
  QByteArray bytes = file.read(static_cast<qint64>(count));
  if (!bytes.startsWith(mark)) reading.fail(kDamagedZip);
  return bytes;
}

/// A size or an offset that does not fit 32 bits is in an extra field.
void widenEntry(ZipEntry& entry, const QByteArray& extras) {
  for (qsizetype at = 0; at < extras.size(); at += 4 + littleAt<quint16>(extras, at + 2)) {
    if (littleAt<quint16>(extras, at) != 1) continue;
    for (qsizetype next = at + 4; quint64 * field : {&entry.bytes, &entry.packedBytes, &entry.offset}) {
      if (*field != 0xFFFFFFFF) continue;
      *field = littleAt<quint64>(extras, next);
      next += 8;
    }
  }
}

}  // namespace

std::string firstZipName(const QByteArray& start) {
  return start.startsWith("PK\3\4") ? start.mid(kEntryHeaderBytes, littleAt<quint16>(start, 26)).toStdString()
                                    : "";
}

std::vector<ZipEntry> listZip(const Reading& reading) {
  constexpr qint64 kLongestTail = 0x10000 + 42;
  constexpr quint64 kLongestDirectory = 1 << 20;
  const std::unique_ptr<QFile> file = openForReading(reading);
  const qint64 tailBytes = std::min(file->size(), kLongestTail);
  const QByteArray tail = zipRecordAt(reading, *file, file->size() - tailBytes, tailBytes, "");
  const qsizetype end = tail.lastIndexOf("PK\5\6");
  if (end < 0) reading.fail(kDamagedZip);
  quint64 size = littleAt<quint32>(tail, end + 12);
  quint64 offset = littleAt<quint32>(tail, end + 16);
  if (end >= 20 && tail.mid(end - 20, 4) == "PK\6\7") {
    const QByteArray wide = zipRecordAt(reading, *file, littleAt<quint64>(tail, end - 12), 56, "PK\6\6");
    size = littleAt<quint64>(wide, 40);
    offset = littleAt<quint64>(wide, 48);
  }
  if (size > kLongestDirectory)
    reading.fail("the archive's list of entries is longer than the limit of 1 MB");

  const QByteArray list = zipRecordAt(reading, *file, offset, size, "");
  std::vector<ZipEntry> entries;
  for (qsizetype at = 0; at < list.size();) {
    if (list.mid(at, 4) != "PK\1\2") reading.fail(kDamagedZip);
    const int nameBytes = littleAt<quint16>(list, at + 28);
    const int extraBytes = littleAt<quint16>(list, at + 30);
    entries.push_back({list.mid(at + 46, nameBytes).toStdString(), littleAt<quint16>(list, at + 10),
                       littleAt<quint32>(list, at + 16), littleAt<quint32>(list, at + 20),
                       littleAt<quint32>(list, at + 24), littleAt<quint32>(list, at + 42)});
    widenEntry(entries.back(), list.mid(at + 46 + nameBytes, extraBytes));
    at += 46 + nameBytes + extraBytes + littleAt<quint16>(list, at + 32);
  }
  return entries;
}

struct ZipEntryReader::Stream : z_stream {};

ZipEntryReader::ZipEntryReader(const Reading& reading, ZipEntry entry)
    : reading_(reading),
      left_(std::move(entry)),
      file_(openForReading(reading)),
      stream_(std::make_unique<Stream>()) {
  const QByteArray header = zipRecordAt(reading, *file_, left_.offset, kEntryHeaderBytes, "PK\3\4");
  if ((littleAt<quint16>(header, 6) & 1) != 0 || (left_.method != 0 && left_.method != Z_DEFLATED))
    reading.fail("the archive is encrypted, or packed otherwise than by deflate");
  file_->skip(littleAt<quint16>(header, 26) + littleAt<quint16>(header, 28));
  if (left_.packedBytes > static_cast<quint64>(file_->bytesAvailable()) ||
      left_.bytes > left_.packedBytes * (left_.method == 0 ? 1 : kBestDeflateRatio))
    reading.fail(kDamagedZip);
  if (inflateInit2(stream_.get(), -MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

ZipEntryReader::~ZipEntryReader() {
  inflateEnd(stream_.get());
}

QByteArray ZipEntryReader::read(qint64 count) {
  constexpr qint64 kZipBlockBytes = 1 << 20;
  count = std::min(count, static_cast<qint64>(left_.bytes));
  QByteArray bytes;
  for (qint64 done = 0; done < count;) {
    throwIfStopped(reading_.stop);
    const qint64 wanted = std::min(count - done, kZipBlockBytes);
    bytes.resize(done + wanted);
    auto* const block = reinterpret_cast<Bytef*>(bytes.data() + done);
    qint64 got = 0;
    if (left_.method == 0) {
      got = file_->read(bytes.data() + done, wanted);
      if (got <= 0) reading_.fail(kDamagedZip);
    } else {
      if (stream_->avail_in == 0) {
        packed_ = file_->read(std::min(kZipBlockBytes, static_cast<qint64>(left_.packedBytes)));
        left_.packedBytes -= packed_.size();
        stream_->next_in = reinterpret_cast<Bytef*>(packed_.data());
        stream_->avail_in = packed_.size();
      }
      stream_->next_out = block;
      stream_->avail_out = wanted;
      const int status = inflate(stream_.get(), Z_NO_FLUSH);
      got = wanted - stream_->avail_out;
      if (status != Z_OK && (status != Z_STREAM_END || done + got < count)) reading_.fail(kDamagedZip);
    }
    checksum_ = crc32_z(checksum_, block, got);
    done += got;
  }
  left_.bytes -= count;
  if (left_.bytes == 0 && checksum_ != left_.checksum) reading_.fail(kDamagedZip);
  return bytes;
}

}  // namespace ks::app
