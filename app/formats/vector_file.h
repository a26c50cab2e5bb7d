#pragma once

#include "app/formats/input.h"
#include "gpu/lvq/dataset.h"

namespace ks::app {

/// Reads IDX, a table, an LVQ_PAK file or a folder of pictures, going by the content, and then its test rows.
lvq::Dataset readVectors(Reading& reading, const VectorOptions& options);

}  // namespace ks::app
