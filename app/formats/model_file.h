#pragma once

#include <QByteArray>

#include "app/formats/input.h"
#include "gpu/lvq/model.h"

namespace ks::app {

/// Of our own format.
inline constexpr const char* kModelSuffix = "ksmodel";
inline constexpr QByteArrayView kModelMark = "kernelscope-model ";  ///< what such a file starts with

/// The bytes of an LVQ_PAK codebook if `path` ends in .cod, and otherwise of our own format, which keeps the
/// model exactly. A codebook has no scaling or projection: `warnings` says what that costs, or Error is
/// thrown.
QByteArray writeModel(const lvq::Model& model, const QString& path, std::vector<std::string>& warnings);

/// Throws UsageError if `writeModel` could not write such a model to `path`.
void checkModelPath(const QString& path, lvq::Algorithm algorithm);

/// Whether the file starts as our format or as a codebook does. A codebook can also be read as vectors.
bool isModelFile(const Reading& reading);

lvq::Model readModel(Reading& reading);

}  // namespace ks::app
