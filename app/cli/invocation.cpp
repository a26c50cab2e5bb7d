#include "app/cli/invocation.h"

#include <fmt/format.h>

#include <QFileInfo>

#include "app/cli/flags.h"
#include "app/formats/file.h"
#include "app/formats/tour_export.h"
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
  addOption(command, "--method", "M", fmt::format("auto, {}. [auto]", methods),
            [&call](const std::string& text) { call.settings.method = text; });
  addJson(command, call);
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
  addOption(command, "--size", "WxH", "The window's size. [1440x900]", [&call](const std::string& text) {
    const auto [width, height] = splitAt(text, 'x');
    call.size = {static_cast<int>(kWidth.parse(width)), static_cast<int>(kHeight.parse(height))};
  });
}

void protectInputs(const Invocation& call) {
  const LoadRequest& source = call.source;
  const QStringList inputs = vectorInputs(source.path) + vectorInputs(source.vectors.testPath) +
                             QStringList{source.comparePath, source.backdropPath, source.modelPath};
  for (const QString& output : {call.outPath, call.screenshotPath}) {
    for (const QString& input : inputs) refuseOverwrite(input, output);
  }
  if (!call.outPath.isEmpty() &&
      QFileInfo(call.outPath).absoluteFilePath() == QFileInfo(call.screenshotPath).absoluteFilePath())
    throw UsageError("--out and --screenshot name the same file");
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
  const std::string tourSamples = sampleNames(tour::samples());
  const std::string filterSamples = sampleNames(filter::samples());
  const std::string tourMethods = methodNames(infosOf(tour::methods()));
  const std::string filterMethods = methodNames(infosOf(filter::methods()));
  const std::string lvqSamples = sampleNames(vectorSamples());
  const std::string lvqMethods = methodNames(infosOf(lvq::methods()));
  std::vector<MethodInfo> allMethods = infosOf(tour::methods());
  for (const auto& more : {infosOf(filter::methods()), infosOf(lvq::methods())})
    allMethods.insert(allMethods.end(), more.begin(), more.end());

  CLI::App root("Watch GPU algorithms work. Without a command, opens the window on FILE.", "kernelscope");
  root.require_subcommand(0, 1);
  addRunOptions(root, call, fmt::format("{}, {}, {}", tourSamples, filterSamples, lvqSamples),
                methodNames(allMethods));
  addBankFlag(root, call.filter);
  addTourFlags(root, call);
  addVectorFlags(root, call.source);

  CLI::App& tour = *root.add_subcommand(
      "tour", "Find a short tour of the cities in a TSPLIB, CSV, GeoJSON or GPX file, or of a picture.");
  addRunOptions(tour, call, tourSamples, tourMethods);
  addOption(tour, "--out", "FILE", "Write the tour as .tour, .csv, .geojson, .gpx or .svg.",
            [&call](const std::string& text) {
              call.outPath = pathFrom(text);
              tourFormatOf(call.outPath);
            });
  addTourFlags(tour, call);

  CLI::App& filter = *root.add_subcommand(
      "filter", "Split recordings into bands, report their levels, and write them with gains.");
  addRunOptions(filter, call, filterSamples, filterMethods, true);
  addFilterFlags(filter, call.filter);

  CLI::App& lvq = *root.add_subcommand(
      "lvq",
      "Train a classifier on an IDX, CSV or LVQ_PAK file or a folder of pictures, or classify with one.");
  addRunOptions(lvq, call, lvqSamples, lvqMethods);
  addLvqFlags(lvq, call);

  CLI::App& devices = *root.add_subcommand("devices", "List the devices that can be used.");
  addJson(devices, call);

  for (CLI::App* command : {&root, &tour, &filter, &lvq, &devices})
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
  }
  protectInputs(call);
  call.filter.validate(call.screenshotPath);
  return call;
}

}  // namespace ks::app
