#pragma once

#include "gpu/lvq/dataset.h"

namespace ks::app {

/// The shape of the images that the rows of a table are, or all zero. Titles such as pixel7 or 3x14 say so;
/// without them, a value must resemble the one a row of pixels further on more than those in between.
lvq::ImageShape findImageShape(const lvq::Dataset& table);

/// EMNIST stores its images column by column, and only the names of its files say so.
void turnEmnistUpright(lvq::Dataset& part);

}  // namespace ks::app
