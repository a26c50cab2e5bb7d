#include "app/session/load_request.h"

#include <fmt/format.h>

#include <QDir>

#include "app/io/paths.h"
#include "app/io/text.h"
#include "app/session/input_reader.h"

namespace ks::app {

std::vector<std::string> LoadRequest::texts(const InputOption& option) const {
  return has(option) ? options.at(option.name) : std::vector<std::string>();
}

std::string LoadRequest::text(const InputOption& option) const {
  return has(option) ? options.at(option.name).back() : std::string();
}

QString LoadRequest::file(const InputOption& option) const {
  return QDir::fromNativeSeparators(pathFromBytes(text(option)));
}

std::optional<int> LoadRequest::count(const InputOption& option) const {
  return parseCount(text(option));
}

void LoadRequest::set(const InputOption& option, const std::string& text) {
  if (option.check != nullptr) {
    if (isSample()) throw UsageError(fmt::format("--{} needs a file", option.name));
    option.check(text);
  }
  const bool counts = option.type == InputOption::Type::Count;
  const std::string value = counts ? std::to_string(static_cast<int>(option.range().parse(text))) : text;
  if (option.type != InputOption::Type::Texts) unset(option);
  options[option.name].push_back(value);
}

void LoadRequest::setFile(const InputOption& option, const QString& file) {
  file.isEmpty() ? unset(option) : set(option, bytesOfPath(file).toStdString());
}

QStringList LoadRequest::files() const {
  QStringList paths{path};
  for (const Workbench* each : workbenches()) {
    for (const InputOption* option : each->reader.options) {
      if (option->type == InputOption::Type::File) paths << file(*option);
    }
  }
  paths.removeAll(QString());
  return paths;
}

QStringList inputsOf(const LoadRequest& source) {
  QStringList paths;
  for (const QString& path : source.files()) {
    for (const Workbench* workbench : workbenches()) paths << workbench->reader.filesReadWith(path);
  }
  paths.removeDuplicates();
  return paths;
}

}  // namespace ks::app
