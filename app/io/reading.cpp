#include "app/io/reading.h"

#include <fmt/format.h>

#include <QFileInfo>

#include "app/io/paths.h"

namespace ks::app {

void Reading::fail(const std::string& cause, Remedies remedies) const {
  throw Error(fmt::format("{}: {}", path.toStdString(), cause), std::move(remedies));
}

void Reading::fail(std::int64_t line, const std::string& cause, Remedies remedies) const {
  fail(fmt::format("line {}: {}", line, cause), std::move(remedies));
}

void Reading::warn(const std::string& message, Remedies remedies) {
  warnings.push_back({fmt::format("{}: {}", fileName(), message), std::move(remedies)});
}

void Reading::progress(double share) const {
  throwIfStopped(stop);
  if (onProgress) onProgress(share);
}

std::string Reading::fileName() const {
  return QFileInfo(isFolder(path) ? resolvedPath(path) : path).fileName().toStdString();
}

}  // namespace ks::app
