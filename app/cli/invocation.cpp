#include "app/cli/invocation.h"

#include <fmt/format.h>

#include <QFileInfo>

#include "app/cli/flags.h"
#include "app/cli/soak.h"
#include "app/formats/file.h"
#include "app/formats/tour_export.h"
#include "app/formats/trace_file.h"
#include "app/formats/vector_file.h"
#include "app/formats/vector_samples.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/samples.h"
#include "gpu/lvq/methods.h"
#include "gpu/tour/methods.h"

namespace ks::app {
namespace {

using Type = Parameter::Type;

constexpr Parameter kWidth{"the width in --size WxH", "", "", Type::Whole, 1200, 8192};
constexpr Parameter kHeight{"the height in --size WxH", "", "", Type::Whole, 640, 8192};

void addJson(CLI::App& command, Invocation& call) {
  command.add_flag_callback(
      "--json", [&call] { call.json = true; }, "Print one JSON object.");
}

void addDevice(CLI::App& command, Invocation& call) {
  addOption(command, "--device", "D", "auto, cpu, cuda or cuda:N. Only auto falls back to the CPU. [auto]",
            [&call](const std::string& text) { call.settings.device = DeviceChoice::parse(text); });
}

void addRunOptions(CLI::App& command, Invocation& call, const std::string& samples,
                   const std::string& methods, bool manyFiles = false) {
  const auto takeFiles = [&call](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) call.filter.files.append(pathFrom(text));
    call.source.path = call.filter.files.front();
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
  addOption(command, "--trace", "FILE",
            "Save every launch, copy and stage, as Chrome trace .json for Perfetto or as .csv.",
            [&call](const std::string& text) {
              call.tracePath = pathFrom(text);
              checkTracePath(call.tracePath);
            });
  addOption(command, "--screenshot", "FILE",
            "Save a picture of the window when the run ends. Needs no display.",
            [&call](const std::string& text) { call.screenshotPath = pathFrom(text); });
  addOption(command, "--theme", "T", "auto, light or dark. [auto]", [&call](const std::string& text) {
    if (text != "auto" && text != "light" && text != "dark")
      throw UsageError("--theme must be auto, light or dark");
    call.theme = text;
  });
  addOption(command, "--view", "V",
            "For tours: best, hot, chains, consensus, changes or spread. [best] "
            "For audio: levels, design, waveforms, map or kernels. [levels] "
            "For vectors: prototypes, confusion, plane, relevances, pad, ladder or kernels.",
            [&call](const std::string& text) { call.view = text; });
  addOption(command, "--lab", "V",
            "Under that view: timings, timeline, kernel, roofline, race, sweep, memory or compare.",
            [&call](const std::string& text) { call.labView = text; });
  addOption(command, "--kernel", "NAME", "The kernel or stage to select in the lab. [the longest]",
            [&call](const std::string& text) { call.kernel = text; });
  addOption(command, "--size", "WxH", "The window's size. [1440x900]", [&call](const std::string& text) {
    const auto [width, height] = splitAt(text, 'x');
    call.size = {static_cast<int>(kWidth.parse(width)), static_cast<int>(kHeight.parse(height))};
  });
}

void protectInputs(const Invocation& call) {
  const LoadRequest& source = call.source;
  const QStringList inputs = vectorInputs(source.path) + vectorInputs(source.vectors.testPath) +
                             QStringList{source.comparePath, source.backdropPath, source.modelPath};
  const std::array<std::pair<const char*, QString>, 3> outputs{
      {{"--out", call.outPath}, {"--screenshot", call.screenshotPath}, {"--trace", call.tracePath}}};
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (output->second.isEmpty()) continue;
    for (const QString& input : inputs) refuseOverwrite(input, output->second);
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
      if (QFileInfo(earlier->second).absoluteFilePath() == QFileInfo(output->second).absoluteFilePath())
        throw UsageError(fmt::format("{} and {} name the same file", earlier->first, output->first));
    }
  }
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
  const std::array samples{sampleNames(tour::samples()), sampleNames(filter::samples()),
                           sampleNames(vectorSamples())};
  const std::array methods{methodNames(infosOf(tour::methods())), methodNames(infosOf(filter::methods())),
                           methodNames(infosOf(lvq::methods()))};
  const auto oneOf = [](const std::string& names) { return fmt::format("auto, {}. [auto]", names); };
  std::vector<MethodInfo> allMethods = infosOf(tour::methods());
  for (const auto& more : {infosOf(filter::methods()), infosOf(lvq::methods())})
    allMethods.insert(allMethods.end(), more.begin(), more.end());

  CLI::App root("Watch GPU algorithms work. Without a command, opens the window on FILE.", "kernelscope");
  root.require_subcommand(0, 1);
  addRunOptions(root, call, fmt::format("{}", fmt::join(samples, ", ")), oneOf(methodNames(allMethods)));
  addBankFlag(root, call.filter);
  addTourFlags(root, call);
  addVectorFlags(root, call.source);

  CLI::App& tour = *root.add_subcommand(
      "tour", "Find a short tour of the cities in a TSPLIB, CSV, GeoJSON or GPX file, or of a picture.");
  addRunOptions(tour, call, samples[0], oneOf(methods[0]));
  addOption(tour, "--out", "FILE", "Write the tour as .tour, .csv, .geojson, .gpx or .svg.",
            [&call](const std::string& text) {
              call.outPath = pathFrom(text);
              tourFormatOf(call.outPath);
            });
  addTourFlags(tour, call);

  CLI::App& filter = *root.add_subcommand(
      "filter", "Split recordings into bands, report their levels, and write them with gains.");
  addRunOptions(filter, call, samples[1], oneOf(methods[1]), true);
  addFilterFlags(filter, call.filter);

  CLI::App& lvq = *root.add_subcommand(
      "lvq",
      "Train a classifier on an IDX, CSV or LVQ_PAK file or a folder of pictures, or classify with one.");
  addRunOptions(lvq, call, samples[2], oneOf(methods[2]));
  addLvqFlags(lvq, call);

  CLI::App& devices = *root.add_subcommand("devices", "List the devices that can be used.");
  addJson(devices, call);
  devices.add_flag("--calibrate", call.calibrate,
                   "Also measure their bandwidth and arithmetic: the roofline's ceilings.");

  CLI::App& race =
      *root.add_subcommand("race", "Run all of a workbench's methods on one input, and compare them.");
  CLI::App& sweep =
      *root.add_subcommand("sweep", "Vary one parameter, and measure time or quality against it.");
  for (CLI::App* lab : {&race, &sweep}) {
    lab->require_subcommand(0, 1);
    for (int index = 0; const CLI::App* workbench : {&tour, &filter, &lvq}) {
      CLI::App& command = *lab->add_subcommand(workbench->get_name(), "The methods " + methods[index] + ".");
      addRunOptions(command, call, samples[index], "Only these methods, with commas between them.");
      addRaceFlags(command, call, static_cast<Workbench>(index++), lab == &sweep);
    }
  }

  CLI::App& soak = *root.add_subcommand(
      "soak", "Load, run and tear down all workbenches again and again, and fail if anything grows.");
  addDevice(soak, call);
  addJson(soak, call);
  call.cycles = static_cast<int>(kCycles.fallback.value_or(0));
  addParameter(soak, kCycles, "Options", [&call](double cycles) { call.cycles = static_cast<int>(cycles); });

  for (CLI::App* command : {&root, &tour, &filter, &lvq, &devices, &race, &sweep, &soak})
    command->set_version_flag("--version", "kernelscope " KS_VERSION);
  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& answer) {
    root.exit(answer);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuseOthersFlags(root);
    throw UsageError(error.what());
  }

  if (tour.parsed()) {
    call.command = Invocation::Command::Tour;
    call.source.workbench = Workbench::Tour;
    tour::validateSettings(call.settings);
  } else if (filter.parsed()) {
    call.command = Invocation::Command::Filter;
    call.source.workbench = Workbench::Filter;
    filter::validateSettings(call.settings);
  } else if (lvq.parsed()) {
    call.command = Invocation::Command::Lvq;
    call.source.workbench = Workbench::Lvq;
    checkLvqFlags(lvq, call);
  } else if (devices.parsed()) {
    call.command = Invocation::Command::Devices;
  } else if (race.parsed() || sweep.parsed()) {
    const CLI::App& lab = race.parsed() ? race : sweep;
    if (lab.get_subcommands().empty())
      throw UsageError(lab.get_name() + " needs a workbench: tour, filter or lvq");
    call.command = Invocation::Command::Race;
    checkRaceFlags(*lab.get_subcommands().front(), call);
  } else if (soak.parsed()) {
    call.command = Invocation::Command::Soak;
  }
  protectInputs(call);
  call.filter.validate(call.screenshotPath, call.tracePath);
  return call;
}

}  // namespace ks::app
