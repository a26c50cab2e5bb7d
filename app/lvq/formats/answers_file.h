#pragma once

#include <QByteArray>

#include "gpu/lvq/snapshot.h"

namespace ks::app {

/// A CSV file with a line for each row: where it came from, the class it was given, and how surely.
QByteArray writeAnswers(const lvq::Classification& classification);

}  // namespace ks::app
