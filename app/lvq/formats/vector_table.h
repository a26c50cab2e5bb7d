#pragma once

#include "app/lvq/formats/vector_part.h"

namespace ks::app {

/// Reads delimited text with a sample in each row.
lvq::Dataset readVectorTable(Reading& reading, std::string_view text, const PartOptions& options);

/// Whether the start of a file looks like a table of labelled samples.
bool isVectorTable(Reading reading, std::string_view text);

}  // namespace ks::app
