#include "app/io/reading.h"

#include <fmt/format.h>

#include <QFileInfo>

#include "app/filter/formats/audio_reader.h"
#include "app/tour/formats/city_file.h"
#include "app/io/paths.h"
#include "app/lvq/formats/vector_file.h"

namespace ks::app {

void Reading::fail(const std::string& cause) const {
  throw Error(fmt::format("{}: {}", path.toStdString(), cause));
}

void Reading::fail(std::int64_t line, const std::string& cause) const {
  fail(fmt::format("line {}: {}", line, cause));
}

void Reading::warn(const std::string& message) {
  warnings.push_back(fmt::format("{}: {}", fileName(), message));
}

void Reading::progress(double share) const {
  throwIfStopped(stop);
  if (onProgress) onProgress(share);
}

std::string Reading::fileName() const {
  return QFileInfo(isFolder(path) ? resolvedPath(path) : path).fileName().toStdString();
}

Input readInput(Reading& reading, Workbench workbench) {
  if (workbench == Workbench::Tour)
    return std::make_shared<const tour::Problem>(readCityFile(reading, {}).value());
  if (workbench == Workbench::Lvq) return std::make_shared<const lvq::Dataset>(readVectors(reading, {}));
  return std::make_shared<const filter::Signal>(readAudio(reading));
}

}  // namespace ks::app
