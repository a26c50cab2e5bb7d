#include <fmt/format.h>

#include "app/cli/flags.h"
#include "gpu/filter/methods.h"
#include "gpu/lvq/methods.h"
#include "gpu/tour/methods.h"

namespace ks::app {
namespace {

std::vector<std::string> splitList(std::string_view list) {
  std::vector<std::string> items;
  for (const QString& item : QString::fromUtf8(list.data(), std::ssize(list)).split(','))
    items.push_back(item.trimmed().toStdString());
  return items;
}

std::vector<const lab::Knob*> knobsOf(Workbench workbench) {
  return lab::knobsFor(static_cast<lab::Contest>(workbench));
}

std::vector<MethodInfo> methodsOf(Workbench workbench) {
  if (workbench == Workbench::Tour) return infosOf(tour::methods());
  return workbench == Workbench::Filter ? infosOf(filter::methods()) : infosOf(lvq::methods());
}

}  // namespace

void addRaceFlags(CLI::App& command, Invocation& call, Workbench workbench, bool sweep) {
  const auto addValue = [&](const Parameter& parameter) {
    addParameter(command, parameter, "Options", [&call, &parameter](double value) {
      call.settings.values[std::string(parameter.name)] = value;
    });
  };
  command.preparse_callback([&call, workbench, sweep](std::size_t) {
    call.source.workbench = workbench;
    if (sweep) call.knob = knobsOf(workbench).front();
  });
  if (sweep) {
    QStringList names;
    for (const lab::Knob* knob : knobsOf(workbench)) names << std::string(knob->parameter->name).c_str();
    addChoice(command, "--vary", names, fmt::format("The parameter. [{}]", names.front().toStdString()),
              [&call, workbench](int index) { call.knob = knobsOf(workbench)[index]; });
    addOption(command, "--values", "LIST", "Its values, with commas between them. [a range that suits it]",
              [](const std::string&) {});
  }
  addValue(lab::kRepeats);
  if (workbench != Workbench::Tour) addValue(lab::kPatience);

  if (workbench == Workbench::Tour) {
    addTourFlags(command, call);
  } else if (workbench == Workbench::Filter) {
    addBankFlag(command, call.filter);
    for (const Parameter* parameter : {&lab::kTaps, &lab::kFftSize, &lab::kFrames}) addValue(*parameter);
  } else {
    addVectorFlags(command, call.source);
    addValue(lab::kSamples);
    if (sweep) {
      addTrainingFlags(command, call);
    } else {
      for (const Parameter* parameter : {&lvq::kPrototypes, &lvq::kSeed}) addValue(*parameter);
    }
  }
  for (const char* useless : {"--steps", "--bound", "--compare", "--backdrop", "--model"}) {
    if (CLI::Option* option = command.get_option_no_throw(useless)) command.remove_option(option);
  }
}

void checkRaceFlags(const CLI::App& command, Invocation& call) {
  const std::vector<MethodInfo> methods = methodsOf(call.source.workbench.value());
  if (call.settings.method != "auto") call.methods = splitList(call.settings.method);
  for (const std::string& name : call.methods) {
    if (std::ranges::count(methods, name, &MethodInfo::name) == 0)
      throw UsageError(fmt::format("unknown method '{}': use {}", name, methodNames(methods)));
  }
  if (call.knob == nullptr) return;
  const Parameter& parameter = *call.knob->parameter;
  if (call.settings.values.contains(parameter.name))
    throw UsageError(
        fmt::format("--{} is what this sweep varies: give its values with --values", parameter.name));
  if (const CLI::Option* values = command.get_option("--values"); values->count() > 0) {
    for (const std::string& text : splitList(values->as<std::string>()))
      call.knobValues.push_back(parameter.parse(text));
  }
}

}  // namespace ks::app
