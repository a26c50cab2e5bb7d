#pragma once

#include <QByteArray>

#include "app/io/reading.h"
#include "gpu/lvq/model.h"

namespace ks::app {

/// Of our own format.
inline constexpr const char* kModelSuffix = "ksmodel";
inline constexpr QByteArrayView kModelMark = "kernelscope-model ";  ///< what such a file starts with

/// The bytes of an LVQ_PAK codebook if `path` ends in .cod, and otherwise of our own format, which keeps the
/// model exactly. Throws Error for a model that would classify differently as a codebook, which has neither a
/// scale for each column nor a projection.
QByteArray writeModel(const lvq::Model& model, const QString& path, std::vector<std::string>& warnings);

/// `recipe` as it must be for a model that is to be written to `path`: a codebook's has one scale for all
/// columns. Throws UsageError if it asks for what that file cannot hold.
lvq::Recipe recipeForFile(const QString& path, lvq::Recipe recipe);

/// Whether the file starts as our format or as a codebook does. A codebook can also be read as vectors.
bool isModelFile(const Reading& reading);

lvq::Model readModel(Reading& reading);

}  // namespace ks::app
