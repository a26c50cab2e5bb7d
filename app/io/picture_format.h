#pragma once

#include <QByteArray>
#include <QString>

namespace ks::app {

inline constexpr qint64 kMaxPicturePixels = 120'000'000;
inline constexpr int kPictureMegabytes = static_cast<int>(8 * kMaxPicturePixels >> 20) + 1;  ///< once decoded

/// The format, such as "png", of the picture that begins with `start`; null if it is none.
const char* pictureFormat(const QByteArray& start);

/// Whether a file is too short for a large picture of so many pixels, however well it is packed. Some
/// decoders would make room for them all, and fill in what is missing.
bool isTooShortFor(qint64 bytes, qint64 pixels);

/// By the file's content, as Qt's decoders name it; empty if it is no picture.
QByteArray pictureFormatOf(const QString& path);

inline bool isPictureFile(const QString& path) {
  return !pictureFormatOf(path).isEmpty();
}

}  // namespace ks::app
