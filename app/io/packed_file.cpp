#include "app/io/packed_file.h"

#include <zlib.h>

#include <QtEndian>

#include "app/io/file.h"

namespace ks::app {
namespace {

constexpr qint64 kInflatedBlockBytes = 1 << 20;

/// What the end of a whole gzip file says of its unpacked size, which wraps round at 4 GB.
quint32 statedSize(const Reading& reading) {
  const std::unique_ptr<QFile> file = openForReading(reading);
  quint32 size = 0;
  if (file->seek(std::max<qint64>(0, file->size() - qint64{sizeof size})))
    file->read(reinterpret_cast<char*>(&size), sizeof size);
  return qFromLittleEndian(size);
}

}  // namespace

PackedFile::PackedFile(const Reading& reading)
    : reading_(reading),
      storedBytes_(openForReading(reading)->size()),
      file_(gzopen(bytesOfPath(reading.path).constData(), "rb"), gzclose) {
  if (!file_) reading.fail("the file cannot be opened");
}

qint64 PackedFile::read(void* bytes, qint64 count) {
  qint64 done = 0;
  for (int got = 1; done < count && got > 0; done += std::max(got, 0)) {
    throwIfStopped(reading_.stop);
    got = gzread(file_.get(), static_cast<char*>(bytes) + done, std::min(count - done, kInflatedBlockBytes));
    if (status_ == Z_OK) gzerror(file_.get(), &status_);
  }
  if (done == count) return done;
  if (status_ == Z_ERRNO) reading_.fail(qt_error_string().toStdString());
  if (status_ == Z_BUF_ERROR) reading_.fail("the gzip file is cut short");
  if (status_ != Z_OK) reading_.fail("the gzip file is damaged");
  return done;
}

QByteArray PackedFile::read(qint64 count) {
  QByteArray bytes(sizeUpTo(count), Qt::Uninitialized);
  bytes.resize(read(bytes.data(), bytes.size()));
  return bytes;
}

bool PackedFile::isPacked() const {
  return gzdirect(file_.get()) == 0;
}

qint64 PackedFile::sizeUpTo(qint64 enough) const {
  const qint64 most = std::min(enough, isPacked() ? storedBytes_ * kBestDeflateRatio : storedBytes_);
  if (!isPacked() || most <= kTrustedBytes || statedSize(reading_) == static_cast<quint32>(enough))
    return most;
  PackedFile again(reading_);
  std::vector<char> block(kInflatedBlockBytes);
  qint64 size = 0;
  for (qint64 got = 1; got > 0 && size < most; size += got)
    got = again.read(block.data(), std::min(kInflatedBlockBytes, most - size));
  return size;
}

QByteArray unpackedStart(const Reading& reading, qint64 count) {
  return PackedFile(reading).read(count);
}

}  // namespace ks::app
