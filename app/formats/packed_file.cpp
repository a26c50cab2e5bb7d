#include "app/formats/packed_file.h"

#include <zlib.h>

#include "app/formats/file.h"

namespace ks::app {

PackedFile::PackedFile(const Reading& reading)
    : reading_(reading),
      storedBytes_(openForReading(reading)->size()),
      file_(gzopen(QFile::encodeName(reading.path).constData(), "rb"), gzclose) {
  if (!file_) reading.fail("the file cannot be opened");
}

qint64 PackedFile::read(void* bytes, qint64 count) {
  constexpr qint64 kBlockBytes = 1 << 20;
  qint64 done = 0;
  for (int got = 1; done < count && got > 0; done += std::max(got, 0)) {
    throwIfStopped(reading_.stop);
    got = gzread(file_.get(), static_cast<char*>(bytes) + done, std::min(count - done, kBlockBytes));
  }
  if (done == count) return done;
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) reading_.fail(qt_error_string().toStdString());
  if (status == Z_BUF_ERROR) reading_.fail("the gzip file is cut short");
  if (status != Z_OK) reading_.fail("the gzip file is damaged");
  return done;
}

QByteArray PackedFile::read(qint64 count) {
  QByteArray bytes(std::min(count, mostBytes()), Qt::Uninitialized);
  bytes.resize(read(bytes.data(), bytes.size()));
  return bytes;
}

qint64 PackedFile::mostBytes() const {
  constexpr qint64 kBestRatio = 1032;  // of deflate
  return gzdirect(file_.get()) != 0 ? storedBytes_ : storedBytes_ * kBestRatio;
}

QByteArray unpackedStart(const Reading& reading, qint64 count) {
  return PackedFile(reading).read(count);
}

}  // namespace ks::app
