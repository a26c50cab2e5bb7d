// A kernel's output as a file. Raw floats have no room for a mark, so an extended attribute holds their
// checksum. It tells an untouched earlier output from a user's own data, whatever the name.
#pragma once

#include "app/io/file.h"
#include "gpu/warps/launch.h"

namespace ks::app {

QByteArray rawFloats(const warps::Buffer& buffer);

/// Throws UsageError unless `path` is free, or is empty, or holds `floats` or what `writeFloats` put there.
void protectOtherFloats(const QString& path, const QByteArray& floats);

/// Commits the file. Throws Error.
void writeFloats(OutputFile& file, const QByteArray& floats);

}  // namespace ks::app
