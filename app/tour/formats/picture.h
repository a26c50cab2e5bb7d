#pragma once

#include <QByteArray>

#include "app/io/reading.h"
#include "gpu/tour/problem.h"

namespace ks::app {

/// Stipples the picture, upright and on white paper, with that many cities.
tour::Problem readPicture(Reading& reading, int cities);

}  // namespace ks::app
