#include "app/filter/formats/spliced_file.h"

#include <algorithm>

namespace ks::app {

void Splice::append(qint64 fileAt, qint64 bytes) {
  if (runs_.empty() || fileAt - size_ != runs_.back().fileAt - runs_.back().shownAt)
    runs_.push_back({size_, fileAt});
  size_ += bytes;
}

qint64 Splice::read(QIODevice& file, qint64 at, char* bytes, qint64 count) const {
  qint64 done = 0;
  for (qint64 got = 1; got > 0 && done < count && at < size_; at += got, done += got) {
    const auto next = std::ranges::upper_bound(runs_, at, {}, &Run::shownAt);
    const Run& run = *std::prev(next);
    const qint64 from = run.fileAt + at - run.shownAt;
    const qint64 wanted = std::min(count - done, (next == runs_.end() ? size_ : next->shownAt) - at);
    got = file.pos() == from || file.seek(from) ? std::max<qint64>(0, file.read(bytes + done, wanted)) : 0;
  }
  return done;
}

SplicedFile::SplicedFile(std::shared_ptr<QIODevice> file, Splice splice)
    : file_(std::move(file)), splice_(std::move(splice)) {
  QIODevice::open(ReadOnly | Unbuffered);
}

}  // namespace ks::app
