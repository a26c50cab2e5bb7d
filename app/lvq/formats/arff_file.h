#pragma once

#include <string_view>

#include "app/lvq/formats/vector_part.h"

namespace ks::app {

/// Whether the first line that is no comment declares a relation or an attribute.
bool isArff(std::string_view text);

/// Weka's format, dense or sparse. Each word of a nominal attribute is a feature of 0 or 1, "title=word".
lvq::Dataset readArff(Reading& reading, std::string_view text, const PartOptions& options);

}  // namespace ks::app
