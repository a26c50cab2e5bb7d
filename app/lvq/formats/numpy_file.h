#pragma once

#include <QStringList>

#include "app/lvq/formats/vector_part.h"

namespace ks::app {

/// Whether these are the first bytes of an .npy or an .npz file.
bool isNumpy(const QByteArray& start);

/// The labels are another array: of the same .npz file, or in a file beside it. The user may name that array,
/// or a column of the samples. Where there is a target, an .npz file gives its test part if it has one.
lvq::Dataset readNumpy(Reading& reading, const PartOptions& options);

/// The file that holds the test part, which may be the same one; empty if there is none.
QString numpyTestFile(const Reading& reading);

/// The files beside `path` that are read along with it, going by their names.
QStringList numpyFilesWith(const QString& path);

}  // namespace ks::app
