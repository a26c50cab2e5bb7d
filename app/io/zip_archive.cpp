#include "app/io/zip_archive.h"

#include <fmt/format.h>
#include <zlib.h>

#include <QtEndian>

#include "app/io/file.h"

namespace ks::app {
namespace {

/// 0 past the end.
template <class Number>
Number zipField(const QByteArray& bytes, qsizetype at) {
  return at + qsizetype{sizeof(Number)} <= bytes.size() ? qFromLittleEndian<Number>(bytes.constData() + at)
                                                        : 0;
}

QByteArray zipBytes(QFile& file, quint64 at, qint64 count) {
  return at < static_cast<quint64>(file.size()) && file.seek(static_cast<qint64>(at)) ? file.read(count)
                                                                                      : QByteArray();
}

/// ZIP64 moves the numbers that are all ones to an extra field.
void widen(const QByteArray& extra, std::initializer_list<quint64*> numbers) {
  qsizetype at = 0;
  while (at < extra.size() && zipField<quint16>(extra, at) != 1) at += 4 + zipField<quint16>(extra, at + 2);
  for (at += 4; quint64 * number : numbers) {
    if (*number == 0xFFFF'FFFF) *number = zipField<quint64>(extra, std::exchange(at, at + 8));
  }
}

std::vector<ZipMember> membersOf(QFile& file) {
  constexpr qint64 kLongestEnd = 0xFFFF + 100;
  constexpr qint64 kEntry = 46;
  constexpr std::size_t kMostMembers = 0xFFFF;
  if (file.peek(4) != "PK\3\4") return {};
  const QByteArray tail = zipBytes(file, std::max<qint64>(0, file.size() - kLongestEnd), kLongestEnd);
  const qsizetype end = tail.lastIndexOf("PK\5\6");
  if (end < 0) return {};
  quint64 at = zipField<quint32>(tail, end + 16);
  if (const qsizetype wide = tail.lastIndexOf("PK\6\6"); at == 0xFFFF'FFFF && wide >= 0)
    at = zipField<quint64>(tail, wide + 48);

  std::vector<ZipMember> members;
  for (QByteArray entry; (entry = zipBytes(file, at, kEntry)).startsWith("PK\1\2");) {
    if (members.size() == kMostMembers) return {};
    const QByteArray name = file.read(zipField<quint16>(entry, 28));
    const QByteArray extra = file.read(zipField<quint16>(entry, 30));
    ZipMember member{QString::fromUtf8(name),      zipField<quint16>(entry, 10) == Z_DEFLATED,
                     zipField<quint32>(entry, 24), zipField<quint32>(entry, 42),
                     zipField<quint32>(entry, 20), zipField<quint32>(entry, 16)};
    widen(extra, {&member.size, &member.packed, &member.header});
    members.push_back(std::move(member));
    at += kEntry + name.size() + extra.size() + zipField<quint16>(entry, 32);
  }
  return members;
}

/// Unpacks it to no place. `budget` is what is left of the archive's bytes, which members must not share.
bool hasStatedSize(const Reading& reading, QFile& file, const ZipMember& member, qint64& budget) {
  const QByteArray header = zipBytes(file, member.header, 30);
  file.skip(zipField<quint16>(header, 26) + zipField<quint16>(header, 28));
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  QByteArray packed;
  QByteArray nowhere(1 << 16, Qt::Uninitialized);
  int status = Z_OK;
  while (status == Z_OK && stream.total_out <= member.size && !reading.stop.stop_requested()) {
    if (stream.avail_in == 0) {
      packed = file.read(1 << 14);
      stream.next_in = reinterpret_cast<Bytef*>(packed.data());
      stream.avail_in = packed.size();
    }
    stream.next_out = reinterpret_cast<Bytef*>(nowhere.data());
    stream.avail_out = nowhere.size();
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  throwIfStopped(reading.stop);
  budget -= static_cast<qint64>(stream.total_in);
  return status == Z_STREAM_END && stream.total_out == member.size && budget >= 0;
}

}  // namespace

std::vector<ZipMember> listZip(const Reading& reading) {
  return membersOf(*openForReading(reading));
}

QStringList namesInZip(const Reading& reading) {
  QStringList names;
  for (const ZipMember& member : listZip(reading)) names << member.name;
  return names;
}

void checkZip(const Reading& reading, qint64 most) {
  const std::unique_ptr<QFile> file = openForReading(reading);
  const std::vector<ZipMember> members = membersOf(*file);
  for (auto room = static_cast<quint64>(most); const ZipMember& member : members) {
    if (member.size > room)
      reading.fail(fmt::format("the limit for an archive is {} MB, when unpacked", most >> 20));
    room -= member.size;
  }
  for (qint64 budget = file->size(); const ZipMember& member : members) {
    if (member.deflated && !hasStatedSize(reading, *file, member, budget))
      reading.fail("the archive is damaged, or needs a password");
  }
}

}  // namespace ks::app
