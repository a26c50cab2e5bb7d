#pragma once

#include <QStringList>

#include "app/io/reading.h"
#include "app/lvq/formats/vector_options.h"
#include "gpu/lvq/dataset.h"

namespace ks::app {

/// Reads a file or a folder of pictures, going by the content, and then its test rows.
lvq::Dataset readVectors(Reading& reading, const VectorOptions& options);

/// Gives a built-in sample the test file of `options`, or readies it for their model.
void adaptSample(lvq::Dataset& sample, Reading& reading, const VectorOptions& options);

/// `path`, and the files that are read along with it: the labels and the test part of IDX or NumPy.
QStringList vectorInputs(const QString& path);

}  // namespace ks::app
