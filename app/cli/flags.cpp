#include "app/cli/flags.h"

#include <fmt/format.h>

#include "app/io/paths.h"

namespace ks::app {

std::pair<std::string_view, std::string_view> splitAt(std::string_view text, char mark) {
  const std::size_t at = std::min(text.find(mark), text.size());
  return {text.substr(0, at), text.substr(std::min(at + 1, text.size()))};
}

QString pathFrom(const std::string& text) {
  if (text.empty()) throw UsageError("a file name is empty");
  return pathFromBytes(text);
}

CLI::Option* addOption(CLI::App& command, const std::string& name, const char* type, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
  return command.add_option_function<std::string>(name, take, help)->type_name(type);
}

void addRepeated(CLI::App& command, const std::string& name, const char* type, const std::string& help,
                 const std::function<void(std::string_view)>& take) {
  const auto takeAll = [take](const std::vector<std::string>& texts) { std::ranges::for_each(texts, take); };
  command.add_option_function<std::vector<std::string>>(name, takeAll, help)
      ->type_name(type)
      ->allow_extra_args(false);
}

CLI::Option* addPath(CLI::App& command, const std::string& name, const char* type, const std::string& help,
                     QString& path) {
  return addOption(command, name, type, help, [&path](const std::string& text) { path = pathFrom(text); });
}

CLI::Option* addChoice(CLI::App& command, const std::string& name, const QStringList& names,
                       const std::string& help, const std::function<void(int)>& take) {
  const std::string list = names.join('|').toStdString();
  return addOption(command, name, list.c_str(), help, [=](const std::string& text) {
    for (int index = 0; index < names.size(); ++index) {
      if (names[index].compare(text.c_str(), Qt::CaseInsensitive) == 0) return take(index);
    }
    throw UsageError(fmt::format("{} must be {}, not '{}'", name, list, text));
  });
}

void addParameter(CLI::App& command, const Parameter& parameter, const std::string& group,
                  std::function<void(double)> take) {
  addOption(command, fmt::format("--{}", parameter.name),
            parameter.type == Parameter::Type::Whole ? "N" : "X",
            fmt::format("{} [{}]", parameter.help, parameter.fallbackText()),
            [&parameter, take = std::move(take)](const std::string& text) { take(parameter.parse(text)); })
      ->group(group);
}

}  // namespace ks::app
