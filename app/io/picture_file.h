#pragma once

#include <QImage>

#include "app/io/reading.h"

namespace ks::app {

/// Upright, as ARGB32, and shrunk to fit. Throws Error.
QImage decodePicture(const Reading& reading, int longestSide);

}  // namespace ks::app
