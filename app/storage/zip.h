#pragma once

#include <QByteArray>
#include <memory>
#include <optional>

// zlib streams, a piece at a time.

namespace ks::app {

struct ZipStream;

class Deflater {
 public:
  enum class After {
    NewCodes,  ///< the next piece is unlike this one
    Flush,     ///< all that has been added can be read back
    End,
  };

  Deflater();
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater();

  QByteArray add(QByteArrayView bytes, After after);

 private:
  std::unique_ptr<ZipStream> stream_;
};

class Inflater {
 public:
  Inflater();
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// Nothing if the bytes are damaged, or unpack to more than `most`.
  std::optional<QByteArray> add(QByteArrayView bytes, qsizetype most);
  bool ended() const { return ended_; }

  /// Whether it was for their size that the last bytes were refused.
  bool overflowed() const { return overflowed_; }

 private:
  std::unique_ptr<ZipStream> stream_;
  bool ended_ = false;
  bool overflowed_ = false;
};

quint32 crcOf(QByteArrayView bytes, quint32 before = 0);

}  // namespace ks::app
