#pragma once

#include <QByteArray>

#include "app/io/reading.h"

namespace ks::app {

inline constexpr qint64 kMaxPicturePixels = 120'000'000;
inline constexpr int kPictureMegabytes = static_cast<int>(8 * kMaxPicturePixels >> 20) + 1;  ///< once decoded

/// The format, such as "png", of the picture that begins with `start`; null if it is none.
const char* pictureFormat(const QByteArray& start);

/// Whether a file is too short for a large picture of so many pixels, however well it is packed. Some
/// decoders would make room for them all, and fill in what is missing.
bool isTooShortFor(qint64 bytes, qint64 pixels);

/// Stipples the picture, upright and on white paper, with that many cities.
tour::Problem readPicture(Reading& reading, int cities);

}  // namespace ks::app
