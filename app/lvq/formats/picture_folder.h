#pragma once

#include <QStringList>

#include "app/lvq/formats/vector_part.h"

namespace ks::app {

/// Pictures with a longer side are scaled down to this.
inline constexpr int kLongestSampleSide = 64;

/// The subfolders that hold a set's two parts. Each is empty if there is none.
struct SplitFolders {
  QString training;
  QString test;
};
SplitFolders findSplit(const QString& folder);

/// Reads the pictures in a folder, whose subfolders are the classes. For a model, one picture will do too.
lvq::Dataset readPictureFolder(Reading& reading, const PartOptions& options);

}  // namespace ks::app
