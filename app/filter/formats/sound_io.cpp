#include "app/filter/formats/sound_io.h"

#include <algorithm>
#include <cstdio>
#include <mutex>

namespace ks::app {
namespace {

SoundIo& self(void* user) {
  return *static_cast<SoundIo*>(user);
}

sf_count_t length(void* user) {
  const SoundIo& io = self(user);
  return (io.end >= 0 ? io.end : io.device.size()) - io.start;
}

sf_count_t tell(void* user) {
  return self(user).device.pos() - self(user).start;
}

sf_count_t seek(sf_count_t offset, int whence, void* user) {
  const sf_count_t base = whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? tell(user) : length(user));
  constexpr sf_count_t kFarthest = sf_count_t{1} << 60;
  if (offset < -base || offset > kFarthest || !self(user).device.seek(self(user).start + base + offset))
    return -1;
  return tell(user);
}

sf_count_t read(void* buffer, sf_count_t count, void* user) {
  SoundIo& io = self(user);
  auto* bytes = static_cast<char*>(buffer);
  const qint64 from = io.device.pos();
  const qint64 got = std::max<qint64>(0, io.device.read(bytes, count));
  for (const Patch& patch : io.patches) {
    for (qint64 at = std::max(from, patch.at); at < std::min(from + got, patch.at + patch.bytes.size()); ++at)
      bytes[at - from] = patch.bytes[at - patch.at];
  }
  return got;
}

// A write that fills the disk is only short, which an encoder's last frames would hide. The next one fails.
sf_count_t write(const void* buffer, sf_count_t count, void* user) {
  QByteArray bytes = QByteArray::fromRawData(static_cast<const char*>(buffer), count);
  auto& [from, to] = self(user).exchange;
  if (!from.isEmpty() && bytes.contains(from)) bytes.replace(std::exchange(from, {}), to);
  sf_count_t done = 0;
  while (done < count) {
    const qint64 more = self(user).device.write(bytes.constData() + done, count - done);
    if (more <= 0) break;
    done += more;
  }
  return done;
}

}  // namespace

SoundIo::Handle SoundIo::open(int mode, SF_INFO& info) {
  SF_VIRTUAL_IO callbacks{length, seek, read, write, tell};
  device.seek(start);
  static std::mutex opening;  // libsndfile keeps the cause of a failure in a global
  const std::scoped_lock lock(opening);
  Handle sound(sf_open_virtual(&callbacks, mode, &info, this));
  if (!sound) {
    whyNotOpen = sf_strerror(nullptr);
    unrecognised = sf_error(nullptr) == SF_ERR_UNRECOGNISED_FORMAT;
  }
  return sound;
}

}  // namespace ks::app
