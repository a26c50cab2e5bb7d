#pragma once

#include <QString>

// How the files of an IDX set find each other. Letter case, dots for dashes, ".gz" and the "idx3-ubyte" at
// the end may differ from file to file. Each function returns a path, or an empty one if there is no such
// file.

namespace ks::app {

QString idxLabelsFor(const QString& imagesPath);
QString idxImagesFor(const QString& labelsPath);
QString idxTestFor(const QString& trainingImagesPath);

/// The training images in a folder, if it has one such file.
QString idxImagesIn(const QString& folder);

/// What the labels file is usually called; empty if the name does not have "images" in it.
QString usualLabelsName(const QString& imagesPath);

}  // namespace ks::app
