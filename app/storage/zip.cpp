#include "app/storage/zip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>

#include "app/io/packed_file.h"

namespace ks::app {

struct ZipStream : z_stream {};

namespace {

using Room = std::array<char, 1 << 15>;

bool isSound(int status) {
  return status == Z_OK || status == Z_BUF_ERROR || status == Z_STREAM_END;
}

void feed(z_stream& stream, QByteArrayView bytes) {
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
}

int pump(z_stream& stream, int (*step)(z_streamp, int), int flush, QByteArray& out) {
  Room room;
  stream.next_out = reinterpret_cast<Bytef*>(room.data());
  stream.avail_out = room.size();
  const int status = step(&stream, flush);
  out.append(room.data(), static_cast<qsizetype>(room.size() - stream.avail_out));
  return status;
}

/// Unpacks the rest of the input to no place, on a copy of the stream, and stops counting once past `most`.
/// Nothing if it is damaged.
std::optional<qsizetype> sizeOfRest(z_stream& stream, qsizetype most) {
  z_stream copy{};
  if (inflateCopy(&copy, &stream) != Z_OK) throw std::bad_alloc();
  std::vector<Bytef> nowhere(1 << 20);
  int status = Z_OK;
  qsizetype size = 0;
  do {
    copy.next_out = nowhere.data();
    copy.avail_out = nowhere.size();
    status = inflate(&copy, Z_SYNC_FLUSH);
    size += std::ssize(nowhere) - copy.avail_out;
  } while (status == Z_OK && copy.avail_out == 0 && size <= most);
  inflateEnd(&copy);
  return isSound(status) ? std::optional(size) : std::nullopt;
}

}  // namespace

// Z_FILTERED passes over short matches, which in measured numbers cost more than they save.
Deflater::Deflater() : stream_(std::make_unique<ZipStream>()) {
  if (deflateInit2(stream_.get(), 5, Z_DEFLATED, MAX_WBITS, 8, Z_FILTERED) != Z_OK) throw std::bad_alloc();
}

Deflater::~Deflater() {
  deflateEnd(stream_.get());
}

QByteArray Deflater::add(QByteArrayView bytes, After after) {
  const int flush = std::array{Z_BLOCK, Z_SYNC_FLUSH, Z_FINISH}[static_cast<int>(after)];
  feed(*stream_, bytes);
  QByteArray out;
  do {
    pump(*stream_, deflate, flush, out);
  } while (stream_->avail_out == 0);
  return out;
}

Inflater::Inflater() : stream_(std::make_unique<ZipStream>()) {
  if (inflateInit(stream_.get()) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() {
  inflateEnd(stream_.get());
}

std::optional<QByteArray> Inflater::add(QByteArrayView bytes, qsizetype most) {
  feed(*stream_, bytes);
  QByteArray out;
  bool counted = false;
  do {
    if (out.size() > kTrustedBytes && !std::exchange(counted, true)) {
      const std::optional<qsizetype> rest = sizeOfRest(*stream_, most - out.size());
      overflowed_ = rest && out.size() + *rest > most;
      if (!rest || overflowed_) return std::nullopt;
    }
    const int status = pump(*stream_, inflate, Z_SYNC_FLUSH, out);
    ended_ = status == Z_STREAM_END;
    overflowed_ = out.size() > most;
    if (!isSound(status) || overflowed_) return std::nullopt;
  } while (stream_->avail_out == 0 && !ended_);
  return out;
}

quint32 crcOf(QByteArrayView bytes, quint32 before) {
  if (bytes.isEmpty()) return before;
  return crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace ks::app
