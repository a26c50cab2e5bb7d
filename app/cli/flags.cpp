#include "app/cli/flags.h"

#include <fmt/format.h>

#include <QDir>

#include "app/io/paths.h"
#include "app/session/input_reader.h"
#include "app/session/table_options.h"

namespace ks::app {

std::pair<std::string_view, std::string_view> splitAt(std::string_view text, char mark) {
  const std::size_t at = std::min(text.find(mark), text.size());
  return {text.substr(0, at), text.substr(std::min(at + 1, text.size()))};
}

QString pathFrom(const std::string& text) {
  if (text.empty()) throw UsageError("a file name is empty");
  return QDir::fromNativeSeparators(pathFromBytes(text));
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

std::string mainGroup() {
  return CLI::OptionDefaults().get_group();
}

void addParameter(CLI::App& command, const Parameter& parameter, const std::string& group,
                  std::function<void(double)> take) {
  std::string type = parameter.type == Parameter::Type::Real ? "X" : "N";
  if (parameter.isChoice())
    type = QString::fromStdString(parameter.rangeText()).replace(", ", "|").toStdString();
  addOption(command, fmt::format("--{}", parameter.name), type.c_str(),
            fmt::format("{} [{}]", parameter.help, parameter.fallbackText()),
            [&parameter, take = std::move(take)](const std::string& text) { take(parameter.parse(text)); })
      ->group(group);
}

void addParameters(CLI::App& command, const Parameters& parameters, const std::string& group,
                   Values& values) {
  for (const Parameter* parameter : parameters) {
    if (command.get_option_no_throw(fmt::format("--{}", parameter->name)) != nullptr) continue;
    addParameter(command, *parameter, group,
                 [&values, parameter](double value) { parameter->set(values, value); });
  }
}

void addMethodParameters(CLI::App& command, const Workbench& workbench, Values& values) {
  for (const Parameter* parameter : workbench.parameters()) {
    std::vector<MethodInfo> takers = workbench.methods;
    std::erase_if(takers, [parameter](const MethodInfo& each) {
      return std::ranges::count(each.parameters, parameter) == 0;
    });
    if (!takers.empty()) addParameters(command, {parameter}, "With --method " + methodNames(takers), values);
  }
}

namespace {

void addInputOptions(CLI::App& command, std::span<const InputOption* const> options, const char* title,
                     LoadRequest& source, bool forRace) {
  using Type = InputOption::Type;
  for (const InputOption* option : options) {
    const std::string flag = std::string("--") + option->name;
    if ((forRace && !option->inRaces) || command.get_option_no_throw(flag) != nullptr) continue;
    const auto take = [&source, option, flag](std::string_view text) {
      if (text.empty())
        throw UsageError(option->type == Type::File ? "a file name is empty" : flag + " needs a value");
      source.set(*option, std::string(text));
    };
    if (option->type == Type::Switch) {
      command.add_flag_callback(
          flag, [&source, option] { source.set(*option); }, option->help);
    } else if (option->type == Type::Texts) {
      addRepeated(command, flag, option->placeholder, option->help, take);
    } else {
      addOption(command, flag, option->placeholder, option->help, take);
    }
    command.get_option(flag)->group(title);
  }
}

}  // namespace

void addInputOptions(CLI::App& command, const Workbench& workbench, LoadRequest& source, bool forRace) {
  addInputOptions(command, workbench.reader.options, workbench.reader.optionsTitle, source, forRace);
  addInputOptions(command, kTableOptions, "Tables", source, forRace);
}

std::string anyOf(const QStringList& names) {
  return (names.first(names.size() - 1).join(", ") + " or " + names.back()).toStdString();
}

}  // namespace ks::app
