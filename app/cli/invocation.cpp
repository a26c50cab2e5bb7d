#include "app/cli/invocation.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "app/formats/file.h"
#include "app/formats/tour_export.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/samples.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/parameters.h"

namespace ks::app {
namespace {

using Type = Parameter::Type;

constexpr Parameter kCities{
    "cities", "", "", Type::Whole, 1, tour::kMaxCities, {}, "Cities in a sample, or drawn from a picture."};
constexpr Parameter kBand{"BAND in --gain BAND=DB", "", "", Type::Whole, 1, 1000};
constexpr Parameter kGain{"DB in --gain BAND=DB", "", "", Type::Real, -300, 100};
constexpr Parameter kWidth{"the width in --size WxH", "", "", Type::Whole, 1200, 8192};
constexpr Parameter kHeight{"the height in --size WxH", "", "", Type::Whole, 640, 8192};

/// What stands before and after the first `mark`.
std::pair<std::string_view, std::string_view> splitAt(std::string_view text, char mark) {
  const std::size_t at = std::min(text.find(mark), text.size());
  return {text.substr(0, at), text.substr(std::min(at + 1, text.size()))};
}

QString pathFrom(const std::string& text) {
  if (text.empty()) throw UsageError("a file name is empty");
  return QFile::decodeName(text.c_str());
}

CLI::Option* addOption(CLI::App& command, const std::string& name, const char* type, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
  return command.add_option_function<std::string>(name, take, help)->type_name(type);
}

void addParameter(CLI::App& command, const Parameter& parameter, const std::string& group,
                  std::function<void(double)> take) {
  addOption(command, fmt::format("--{}", parameter.name), parameter.type == Type::Whole ? "N" : "X",
            fmt::format("{} [{}]", parameter.help, parameter.fallbackText()),
            [&parameter, take = std::move(take)](const std::string& text) { take(parameter.parse(text)); })
      ->group(group);
}

void addJson(CLI::App& command, Invocation& call) {
  command.add_flag_callback(
      "--json", [&call] { call.json = true; }, "Print one JSON object.");
}

void addDevice(CLI::App& command, Invocation& call) {
  addOption(command, "--device", "D", "auto, cpu, cuda or cuda:N. Only auto falls back to the CPU. [auto]",
            [&call](const std::string& text) { call.settings.device = DeviceChoice::parse(text); });
}

void addRunOptions(CLI::App& command, Invocation& call, const std::string& samples,
                   const std::string& methods) {
  CLI::Option* file = addOption(command, "FILE", "", "The input. Without one, a built-in sample is used.",
                                [&call](const std::string& text) { call.source.path = pathFrom(text); });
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
            "What the map shows: best, hot, chains, consensus, changes or spread. [best]",
            [&call](const std::string& text) { call.view = text; });
  addOption(command, "--size", "WxH", "The window's size. [1440x900]", [&call](const std::string& text) {
    const auto [width, height] = splitAt(text, 'x');
    call.size = {static_cast<int>(kWidth.parse(width)), static_cast<int>(kHeight.parse(height))};
  });
}

/// What the cities are, and which way through them is asked for.
void addCityOptions(CLI::App& command, LoadRequest& source) {
  const std::string group = "Cities and route";
  addParameter(command, kCities, group,
               [&source](double count) { source.sampleCities = static_cast<int>(count); });
  addOption(command, "--columns", "LIST",
            "A table's columns, by heading or position from 1: x=A,y=B or lat=A,lon=B, and perhaps name=C.",
            [&source](const std::string& text) {
              if (source.path.isEmpty()) throw UsageError("--columns needs a file");
              source.columns = ColumnChoice::parse(text);
            })
      ->group(group);
  command
      .add_flag_callback(
          "--open", [&source] { source.route.open = true; }, "Find a path, without the leg home.")
      ->group(group);
  const auto addCity = [&](const char* flag, std::string& city, const char* help) {
    addOption(command, flag, "CITY", help, [flag, &city](const std::string& text) {
      if (text.empty()) throw UsageError(fmt::format("{} needs a city's name or position", flag));
      city = text;
    })->group(group);
  };
  addCity("--start", source.route.start,
          "The first city, by name or position from 1. Without --open or --end, the tour returns to it.");
  addCity("--end", source.route.end, "The last city of a path.");
  addOption(command, "--compare", "FILE", "A .tour file of the same cities, to measure the result against.",
            [&source](const std::string& text) { source.comparePath = pathFrom(text); })
      ->group(group);
  addOption(command, "--backdrop", "FILE",
            "A GeoJSON outline to draw behind the cities, in the window or the screenshot.",
            [&source](const std::string& text) { source.backdropPath = pathFrom(text); })
      ->group(group);
}

void addTourParameters(CLI::App& command, Invocation& call) {
  addCityOptions(command, call.source);
  const auto addAll = [&](std::span<const Parameter* const> parameters, const std::string& group) {
    for (const Parameter* parameter : parameters) {
      if (command.get_option_no_throw(fmt::format("--{}", parameter->name)) != nullptr) continue;
      addParameter(command, *parameter, group, [&call, parameter](double value) {
        call.settings.values[std::string(parameter->name)] = value;
      });
    }
  };
  addAll(tour::kCommonParameters, "Tours");
  const std::vector<MethodInfo> infos = infosOf(tour::methods());
  for (const MethodInfo& info : infos) {
    std::vector<MethodInfo> sharing = infos;
    std::erase_if(sharing, [&info](const MethodInfo& other) {
      return other.parameters.data() != info.parameters.data();
    });
    addAll(info.parameters, "With --method " + methodNames(sharing));
  }
}

void addFilterOptions(CLI::App& command, Invocation& call) {
  addOption(command, "--bank", "NAME", "classic: ten octaves from 20 Hz. [classic]",
            [](const std::string& text) {
              if (text != "classic") throw UsageError(fmt::format("unknown bank '{}': use classic", text));
            });
  command.add_flag("--check", call.check, "Compare the loudest second with the double-precision reference.");
  addOption(command, "--out", "FILE", "Write the sum of the bands as 32-bit float WAV.",
            [&call](const std::string& text) {
              call.outPath = pathFrom(text);
              if (!call.outPath.endsWith(".wav", Qt::CaseInsensitive))
                throw UsageError(fmt::format("--out writes a .wav file, not '{}'", text));
            });
  const auto takeGains = [&call](const std::vector<std::string>& gains) {
    for (const std::string& gain : gains) {
      auto [band, decibels] = splitAt(gain, '=');
      if (decibels.starts_with('+')) decibels.remove_prefix(1);
      const auto number = static_cast<int>(kBand.parse(band));
      call.gainsDb[number] = kGain.parse(decibels);
    }
  };
  command
      .add_option_function<std::vector<std::string>>("--gain", takeGains,
                                                     "A band's gain in that sum; bands count from 1.")
      ->type_name("BAND=DB")
      ->allow_extra_args(false)
      ->needs("--out");
}

}  // namespace

std::optional<Invocation> parseCommandLine(int argc, const char* const* argv) {
  Invocation call;
  const std::string tourSamples = sampleNames(tour::samples());
  const std::string filterSamples = sampleNames(filter::samples());
  const std::string tourMethods = methodNames(infosOf(tour::methods()));
  const std::string filterMethods = methodNames(infosOf(filter::methods()));

  CLI::App root("Watch GPU algorithms work. Without a command, opens the window on FILE.", "kernelscope");
  root.require_subcommand(0, 1);
  addRunOptions(root, call, tourSamples + ", " + filterSamples, tourMethods + ", " + filterMethods);
  addTourParameters(root, call);

  CLI::App& tour = *root.add_subcommand(
      "tour", "Find a short tour of the cities in a TSPLIB, CSV, GeoJSON or GPX file, or of a picture.");
  addRunOptions(tour, call, tourSamples, tourMethods);
  addOption(tour, "--out", "FILE", "Write the tour as .tour, .csv, .geojson, .gpx or .svg.",
            [&call](const std::string& text) {
              call.outPath = pathFrom(text);
              tourFormatOf(call.outPath);
            });
  addTourParameters(tour, call);

  CLI::App& filter = *root.add_subcommand("filter", "Split a recording into bands and report their levels.");
  addRunOptions(filter, call, filterSamples, filterMethods);
  addFilterOptions(filter, call);

  CLI::App& devices = *root.add_subcommand("devices", "List the devices that can be used.");
  addJson(devices, call);

  for (CLI::App* command : {&root, &tour, &filter, &devices})
    command->set_version_flag("--version", "kernelscope " KS_VERSION);
  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& answer) {
    root.exit(answer);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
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
  } else if (devices.parsed()) {
    call.command = Invocation::Command::Devices;
  }
  for (const QString& output : {call.outPath, call.screenshotPath}) {
    for (const QString& input : {call.source.path, call.source.comparePath, call.source.backdropPath})
      refuseOverwrite(input, output);
  }
  return call;
}

}  // namespace ks::app
