#pragma once

#include <QByteArray>

#include "app/lvq/formats/vector_part.h"

namespace ks::app {

/// `start` is unpacked.
bool isIdx(const QByteArray& start);

/// Reads an IDX file of samples, and the labels file that goes with it.
lvq::Dataset readIdx(Reading& reading, const PartOptions& options);

}  // namespace ks::app
