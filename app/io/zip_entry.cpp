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

}  // namespace

std::string firstZipName(const QByteArray& start) {
  return start.startsWith("PK\3\4") ? start.mid(kEntryHeaderBytes, littleAt<quint16>(start, 26)).toStdString()
                                    : "";
}

struct ZipEntryReader::Stream : z_stream {};

ZipEntryReader::ZipEntryReader(const Reading& reading, ZipMember entry)
    : reading_(reading),
      left_(std::move(entry)),
      file_(openForReading(reading)),
      stream_(std::make_unique<Stream>()) {
  const QByteArray header = zipRecordAt(reading, *file_, left_.header, kEntryHeaderBytes, "PK\3\4");
  if ((littleAt<quint16>(header, 6) & 1) != 0 || (!left_.deflated && littleAt<quint16>(header, 8) != 0))
    reading.fail("the archive is encrypted, or packed otherwise than by deflate");
  file_->skip(littleAt<quint16>(header, 26) + littleAt<quint16>(header, 28));
  if (left_.packed > static_cast<quint64>(file_->bytesAvailable()) ||
      left_.size > left_.packed * (left_.deflated ? kBestDeflateRatio : 1))
    reading.fail(kDamagedZip);
  if (inflateInit2(stream_.get(), -MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

ZipEntryReader::~ZipEntryReader() {
  inflateEnd(stream_.get());
}

QByteArray ZipEntryReader::read(qint64 count) {
  constexpr qint64 kZipBlockBytes = 1 << 20;
  count = std::min(count, static_cast<qint64>(left_.size));
  QByteArray bytes;
  for (qint64 done = 0; done < count;) {
    throwIfStopped(reading_.stop);
    const qint64 wanted = std::min(count - done, kZipBlockBytes);
    bytes.resize(done + wanted);
    auto* const block = reinterpret_cast<Bytef*>(bytes.data() + done);
    qint64 got = 0;
    if (!left_.deflated) {
      got = file_->read(bytes.data() + done, wanted);
      if (got <= 0) reading_.fail(kDamagedZip);
    } else {
      if (stream_->avail_in == 0) {
        packed_ = file_->read(std::min(kZipBlockBytes, static_cast<qint64>(left_.packed)));
        left_.packed -= packed_.size();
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
  left_.size -= count;
  if (left_.size == 0 && checksum_ != left_.checksum) reading_.fail(kDamagedZip);
  return bytes;
}

}  // namespace ks::app
