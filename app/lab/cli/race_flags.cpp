#include "app/lab/cli/race_flags.h"

#include <fmt/format.h>

#include "app/cli/workbench_command.h"
#include "app/warps/workbench.h"
#include "gpu/lab/own_rungs.h"
#include "gpu/lab/subject.h"

namespace ks::app {
namespace {

std::vector<std::string> splitList(std::string_view list) {
  std::vector<std::string> items;
  for (const QString& item : QString::fromUtf8(list.data(), std::ssize(list)).split(','))
    items.push_back(item.trimmed().toStdString());
  return items;
}

}  // namespace

void addRaceFlags(CLI::App& command, Invocation& call, const Workbench* workbench, bool sweep) {
  command.preparse_callback([&call, workbench, sweep](std::size_t) {
    call.source.workbench = workbench;
    if (sweep) call.knob = lab::knobsFor(workbench->contest).front();
  });
  const bool takesKernels = !lab::exerciseFor(workbench->contest).empty();
  if (sweep) {
    QStringList names;
    for (const lab::Knob* knob : lab::knobsFor(workbench->contest))
      names << std::string(knob->parameter->name).c_str();
    addChoice(command, "--vary", names, fmt::format("The parameter. [{}]", names.front().toStdString()),
              [&call, workbench](int index) { call.knob = lab::knobsFor(workbench->contest)[index]; });
    if (takesKernels) {
      addOption(command, "--vary-knob", "NAME",
                "Vary this knob of the added kernels, or with block their block size.",
                [&call, workbench](const std::string& name) {
                  if (name.empty()) throw UsageError("--vary-knob needs a name");
                  call.knob = &lab::kernelKnob(workbench->contest, name);
                })
          ->excludes("--vary");
    }
    addOption(command, "--values", "LIST", "Its values, with commas between them. [a range that suits it]",
              [](const std::string&) {});
  }
  addParameters(command, {&lab::kRepeats}, mainGroup(), call.settings.values);
  call.commandOf(workbench).addFlagsOfRace(command, call, sweep);
  if (takesKernels) call.commandOf(warpsWorkbench()).addFlagsOfRace(command, call, sweep);
}

void checkRaceFlags(const CLI::App& command, Invocation& call) {
  const std::vector<MethodInfo>& methods = call.source.workbench->methods;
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
