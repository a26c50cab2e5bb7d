#pragma once

#include "gpu/lvq/dataset.h"

namespace ks::app {

/// Numbers by value, and then words without regard to case, in which "take2" comes before "take10".
bool comesBefore(std::string_view one, std::string_view other);

/// Renumbers the labels so that the classes start with `known`, and the rest follow in natural order.
void orderClasses(lvq::Dataset& part, const std::vector<std::string>& known);

}  // namespace ks::app
