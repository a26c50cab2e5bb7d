#pragma once

#include "app/lvq/formats/vector_part.h"
#include "gpu/lvq/model.h"

namespace ks::app {

/// Whether text starts with a dimension on a line of its own, and then a row that could have it.
bool isLvqPak(std::string_view text);

/// Whether the dimension is followed by the word "lvq".
bool isCodebook(std::string_view text);

lvq::Dataset readLvqPak(Reading& reading, std::string_view text, const PartOptions& options);

/// The classifier whose prototypes are these rows, by plain Euclidean distance.
lvq::Model codebookModel(const lvq::Dataset& rows);

/// A class's name as one word.
std::string codebookLabel(std::string name);

/// The prototypes of a model without a projection, in the units of its data.
std::string writeCodebook(const lvq::Model& model, std::vector<std::string>& warnings);

}  // namespace ks::app
