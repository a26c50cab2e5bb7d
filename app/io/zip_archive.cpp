#include "app/io/zip_archive.h"

#include <fmt/format.h>
#include <zip.h>

#include <QtEndian>
#include <algorithm>

#include "app/io/file.h"

namespace ks::app {
namespace {

constexpr qint64 kZipBlockBytes = 1 << 20;

/// Null if it is none.
std::shared_ptr<zip> openZip(const Reading& reading) {
  if (openForReading(reading)->peek(4) != "PK\3\4") return nullptr;
  zip* archive = zip_open(bytesOfPath(reading.path).constData(), ZIP_RDONLY, nullptr);
  if (archive == nullptr) return nullptr;
  return {archive, zip_discard};
}

}  // namespace

QStringList namesInZip(const Reading& reading) {
  const std::shared_ptr<zip> archive = openZip(reading);
  QStringList names;
  while (archive && names.size() < zip_get_num_entries(archive.get(), 0))
    names << zip_get_name(archive.get(), names.size(), ZIP_FL_ENC_RAW);
  return names;
}

QByteArray firstZipName(const QByteArray& start) {
  constexpr qsizetype kNameAt = 30;
  if (!start.startsWith("PK\3\4") || start.size() < kNameAt) return {};
  return start.mid(kNameAt, qFromLittleEndian<quint16>(start.constData() + kNameAt - 4));
}

void checkZip(const Reading& reading, qint64 most) {
  const qsizetype count = namesInZip(reading).size();
  if (count == 0) return;
  ZipReader archive(reading);
  auto room = static_cast<quint64>(most);
  for (qsizetype place = 0; place < count; ++place) {
    const quint64 size = archive.open(place);
    if (size > room)
      reading.fail(fmt::format("the limit for an archive is {} MB, when unpacked", most >> 20));
    room -= size;
  }
  for (qsizetype place = 0; place < count; ++place) {
    auto left = static_cast<qint64>(archive.open(place));
    for (qint64 got = 1; got > 0 && left >= 0; left -= got)
      got = archive.read(std::min(kZipBlockBytes, left + 1)).size();
    if (left != 0) reading.fail("the archive is damaged: a file in it does not have its stated size");
  }
}

ZipReader::ZipReader(const Reading& reading) : reading_(reading), archive_(openZip(reading)) {
  if (!archive_) fail();
}

void ZipReader::fail() const {
  reading_.fail("the archive is damaged or cut short, or needs a password");
}

quint64 ZipReader::open(qsizetype place) {
  zip_stat_t facts{};
  zip_file* file = zip_stat_index(archive_.get(), place, 0, &facts) == 0
                       ? zip_fopen_index(archive_.get(), place, 0)
                       : nullptr;
  if (file == nullptr) fail();
  file_ = {file, zip_fclose};
  return facts.size;
}

QByteArray ZipReader::read(qint64 count) {
  QByteArray bytes;
  for (qint64 got = 1; got > 0 && bytes.size() < count;) {
    throwIfStopped(reading_.stop);
    const qsizetype done = bytes.size();
    bytes.resize(std::min(count, done + kZipBlockBytes));
    got = zip_fread(file_.get(), bytes.data() + done, bytes.size() - done);
    if (got < 0) fail();
    bytes.resize(done + got);
  }
  return bytes;
}

}  // namespace ks::app
