#include "app/cli/invocation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/collisions.h"
#include "app/cli/flags.h"
#include "app/cli/side_command.h"
#include "app/cli/soak.h"
#include "app/cli/workbench_command.h"
#include "app/lab/cli/race_flags.h"
#include "app/lab/trace_file.h"
#include "app/session/input_reader.h"

namespace ks::app {
namespace {

constexpr Parameter kTake{"--take", "", "", Parameter::Type::Whole, 1, 1e6};

void addJson(CLI::App& command, Invocation& call) {
  command.add_flag_callback(
      "--json", [&call] { call.json = true; }, "Print one JSON object.");
}

void addDevice(CLI::App& command, Invocation& call) {
  addOption(command, "--device", "D",
            "auto, cpu, cuda or cuda:N; for a kernel, model. Only auto falls back to the CPU. [auto]",
            [&call](const std::string& text) { call.settings.device = DeviceChoice::parse(text); });
}

void addTrace(CLI::App& command, Invocation& call) {
  addOption(command, "--trace", "FILE",
            "Save every launch, copy and stage, as Chrome trace .json for Perfetto or as .csv.",
            [&call](const std::string& text) {
              call.tracePath = pathFrom(text);
              checkTracePath(call.tracePath);
            });
}

void addRunOptions(CLI::App& command, Invocation& call, const std::string& samples,
                   const std::string& methods, bool manyFiles = false) {
  const auto takeFiles = [&call](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) call.files.append(pathFrom(text));
    call.source.path = call.files.front();
  };
  const char* help = "The input. Without one, a built-in sample is used.";
  CLI::Option* file =
      manyFiles
          ? command.add_option_function<std::vector<std::string>>("FILE", takeFiles, help)->type_name("")
          : addOption(command, "FILE", "", help, [takeFiles](const std::string& text) { takeFiles({text}); });
  addOption(command, "--sample", "NAME", samples + ".", [&call](const std::string& text) {
    call.source.sample = text;
  })->excludes(file);
  addDevice(command, call);
  addOption(command, "--method", "M", methods,
            [&call](const std::string& text) { call.settings.method = text; });
  addJson(command, call);
  addTrace(command, call);
  addOutputFlags(command, call);
  addServerFlags(command, call);
}

void noteFlags(const CLI::App& command, Invocation& call) {
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() > 0 && option->nonpositional()) call.flags.insert(option->get_name());
  }
  for (const CLI::App* inner : command.get_subcommands()) noteFlags(*inner, call);
}

CLI::App& addLessonCommand(CLI::App& root, Invocation& call) {
  CLI::App& lesson = *root.add_subcommand(
      "lesson", "Write a lesson's figures and handout, or without --out open it in the window.");
  CLI::Option* name = addPath(lesson, "LESSON", "", "A built-in lesson's name, or a file.", call.lesson);
  addPath(lesson, "--out", "DIR", "The folder for the figures and the handout. Needs no display.",
          call.outPath);
  lesson.add_flag("--list", call.listLessons, "List the built-in lessons, one on each line.")->excludes(name);
  addDevice(lesson, call);
  addJson(lesson, call);
  addTrace(lesson, call);
  addWindowFlags(lesson, call);
  addDataFlag(lesson, call);
  addPath(lesson, "--screenshot", "FILE", "Save a picture of the window after the last step.",
          call.screenshotPath);
  addServerFlags(lesson, call);
  return lesson;
}

/// Another command's flag leaves its value behind, and the parser would complain of that.
void refuseOthersFlags(const CLI::App& root) {
  for (const std::string& argument : root.remaining(true)) {
    const std::string flag(splitAt(argument, '=').first);
    if (!flag.starts_with("--")) continue;
    std::vector<std::string> owners;
    for (const CLI::App* command : root.get_subcommands(nullptr)) {
      if (!command->parsed() && command->get_option_no_throw(flag) != nullptr)
        owners.push_back("kernelscope " + command->get_name());
    }
    if (!owners.empty())
      throw UsageError(fmt::format("{} is a flag of {}", flag, fmt::join(owners, " and ")));
  }
}

}  // namespace

std::optional<Invocation> parseCommandLine(int argc, const char* const* argv) {
  Invocation call;
  std::vector<std::string> samples;
  std::vector<MethodInfo> methods;
  for (const Workbench* workbench : workbenches()) {
    call.commands.push_back(workbench->makeCommand());
    samples.push_back(sampleNames(workbench->reader.samples()));
    methods.insert(methods.end(), workbench->methods.begin(), workbench->methods.end());
  }
  const auto oneOf = [](std::span<const MethodInfo> all) {
    return fmt::format("auto, {}. [auto]", methodNames(all));
  };

  CLI::App root("Watch GPU algorithms work. Without a command, opens the window on FILE.", "kernelscope");
  root.require_subcommand(0, 1);
  addRunOptions(root, call, fmt::format("{}", fmt::join(samples, ", ")), oneOf(methods));
  for (const std::shared_ptr<WorkbenchCommand>& own : call.commands) own->addFlagsOfWindow(root, call);
  addOption(root, "--take", "N", "Which of a recording's runs to show, from 1. [its first ordinary run]",
            [&call](const std::string& text) { call.take = static_cast<int>(kTake.parse(text)); });

  for (const Workbench* workbench : workbenches()) {
    WorkbenchCommand& own = call.commandOf(workbench);
    CLI::App& command = *root.add_subcommand(workbench->name, own.summary());
    addRunOptions(command, call, samples[positionOf(workbench)], oneOf(workbench->methods),
                  own.takesManyFiles());
    own.addFlags(command, call);
    if (SideCommand* side = own.sideCommand()) side->addTo(root, call);
  }

  CLI::App& devices = *root.add_subcommand("devices", "List the devices that can be used.");
  addJson(devices, call);
  devices.add_flag("--calibrate", call.calibrate,
                   "Also measure their bandwidth and arithmetic: the roofline's ceilings.");
  addServerFlags(devices, call);

  CLI::App& race =
      *root.add_subcommand("race", "Run all of a workbench's methods on one input, and compare them.");
  CLI::App& sweep =
      *root.add_subcommand("sweep", "Vary one parameter, and measure time or quality against it.");
  for (CLI::App* lab : {&race, &sweep}) {
    lab->require_subcommand(0, 1);
    for (const Workbench* workbench : workbenches()) {
      if (workbench->contest == lab::Contest::None) {
        lab->add_subcommand(workbench->name)->group("")->preparse_callback([workbench](std::size_t) {
          throw UsageError(fmt::format("a {} has no race and no sweep", workbench->noun));
        });
        continue;
      }
      CLI::App& command =
          *lab->add_subcommand(workbench->name, "The methods " + methodNames(workbench->methods) + ".");
      addRunOptions(command, call, samples[positionOf(workbench)],
                    "Only these methods, with commas between them.");
      addRaceFlags(command, call, workbench, lab == &sweep);
    }
  }

  CLI::App& soak = *root.add_subcommand(
      "soak", "Load, run and tear down all workbenches again and again, and fail if anything grows.");
  addDevice(soak, call);
  addJson(soak, call);
  call.cycles = static_cast<int>(kCycles.fallback.value_or(0));
  addParameter(soak, kCycles, mainGroup(),
               [&call](double cycles) { call.cycles = static_cast<int>(cycles); });

  CLI::App& lesson = addLessonCommand(root, call);

  std::vector<CLI::App*> commands = root.get_subcommands(nullptr);
  commands.push_back(&root);
  for (CLI::App* command : commands) command->set_version_flag("--version", "kernelscope " KS_VERSION);

  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& answer) {
    root.exit(answer);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuseOthersFlags(root);
    throw UsageError(error.what());
  }

  const auto given = std::ranges::find_if(
      workbenches(), [&](const Workbench* each) { return root.got_subcommand(each->name); });
  if (given != workbenches().end()) {
    call.command = Invocation::Command::Run;
    call.source.workbench = *given;
  } else if (devices.parsed()) {
    call.command = Invocation::Command::Devices;
  } else if (race.parsed() || sweep.parsed()) {
    const CLI::App& lab = race.parsed() ? race : sweep;
    QStringList names;
    for (const Workbench* workbench : workbenches()) {
      if (workbench->contest != lab::Contest::None) names << workbench->name;
    }
    if (lab.get_subcommands().empty())
      throw UsageError(lab.get_name() + " needs a workbench: " + anyOf(names));
    call.command = Invocation::Command::Race;
    checkRaceFlags(*lab.get_subcommands().front(), call);
  } else if (soak.parsed()) {
    call.command = Invocation::Command::Soak;
  } else if (lesson.parsed()) {
    call.command = Invocation::Command::Lesson;
    if (call.lesson.isEmpty() && !call.listLessons)
      throw UsageError("lesson needs a name or a file; --list gives the names");
  }
  noteFlags(root, call);
  for (const Workbench* workbench : workbenches())
    call.commandOf(workbench).check(call.runs(workbench) ? root.get_subcommand(workbench->name) : nullptr,
                                    call);
  checkOutputFlags(call);
  checkServerFlags(call);
  refuseCollisions(call);
  return call;
}

}  // namespace ks::app
