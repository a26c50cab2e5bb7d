#pragma once

#include <QIODevice>
#include <memory>
#include <vector>

namespace ks::app {

/// Stretches of a file, one after another.
class Splice {
 public:
  Splice() = default;
  Splice(qint64 fileAt, qint64 bytes) { append(fileAt, bytes); }

  void append(qint64 fileAt, qint64 bytes);
  qint64 size() const { return size_; }

  /// Returns how many bytes there were.
  qint64 read(QIODevice& file, qint64 at, char* bytes, qint64 count) const;

 private:
  struct Run {
    qint64 shownAt = 0;
    qint64 fileAt = 0;
  };
  std::vector<Run> runs_;
  qint64 size_ = 0;
};

/// Shows a Splice as a file of its own, open for reading.
class SplicedFile final : public QIODevice {
 public:
  SplicedFile(std::shared_ptr<QIODevice> file, Splice splice);

  qint64 size() const override { return splice_.size(); }

 protected:
  qint64 readData(char* bytes, qint64 count) override { return splice_.read(*file_, pos(), bytes, count); }
  qint64 writeData(const char* /*bytes*/, qint64 /*count*/) override { return -1; }

 private:
  std::shared_ptr<QIODevice> file_;
  Splice splice_;
};

}  // namespace ks::app
