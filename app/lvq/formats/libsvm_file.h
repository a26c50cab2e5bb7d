#pragma once

#include <string_view>

#include "app/lvq/formats/vector_part.h"

namespace ks::app {

/// Whether the first rows are a label and then pairs of index:value.
bool isLibsvm(std::string_view text);

/// LIBSVM's and SVMlight's sparse rows. Indices count from 1, or from 0 if one is 0.
lvq::Dataset readLibsvm(Reading& reading, std::string_view text, const PartOptions& options);

}  // namespace ks::app
