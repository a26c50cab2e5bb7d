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
constexpr Parameter kGain{"DB in --gain BAND=DB", "", "", Type::Real, -300, 100};
constexpr Parameter kOutputGain{"--out-gain", "", "", Type::Real, -300, 100};
constexpr Parameter kCalibration{"--calibration", "", "", Type::Real, -100, 300};
constexpr Parameter kCalibrator{"DB in --calibrator FILE=DB", "", "", Type::Real, 0, 200};
constexpr Parameter kChunk{"--chunk", "", "", Type::Whole, 1, 1 << 24};
constexpr Parameter kTapsRate{"--taps-rate", "", "", Type::Whole, 1, filter::kMaxSampleRate};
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

/// An option that may be given many times.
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

/// `take` gets the place of the choice among `names`, in which case does not matter.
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

double parseSigned(const Parameter& parameter, std::string_view text) {
  return parameter.parse(text.substr(text.starts_with('+') ? 1 : 0));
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
            "For audio: levels, design, waveforms, map or kernels. [levels]",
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

void addBank(CLI::App& command, FilterOptions& options) {
  addPath(command, "--bank", "NAME|FILE",
          "octave, third-octave, 1/N down to 1/12, classic, or a file with a bank or taps. [octave]",
          options.bank);
}

void addLevelOptions(CLI::App& command, FilterOptions& options) {
  command.option_defaults()->group("Levels");
  addBank(command, options);
  addOption(command, "--from", "TIME", "Measure and write only from here on: seconds, m:ss or h:mm:ss.",
            [&options](const std::string& text) { options.fromSeconds = parseTime("--from", text); });
  addOption(command, "--to", "TIME", "And only up to here.",
            [&options](const std::string& text) { options.toSeconds = parseTime("--to", text); });
  addChoice(command, "--weighting", {"Z", "A", "C"}, "The frequency weighting of Leq and peak. [Z]",
            [&options](int index) { options.weighting = static_cast<filter::Weighting>(index); });
  CLI::Option* calibration = addOption(
      command, "--calibration", "DB", "Also give dB SPL, with 0 dBFS at this level.",
      [&options](const std::string& text) { options.calibrationDb = parseSigned(kCalibration, text); });
  addOption(command, "--calibrator", "FILE=DB", "Or calibrate by a recorded tone of this level in dB SPL.",
            [&options](const std::string& text) {
              const std::size_t mark = text.rfind('=');
              options.calibratorDb =
                  kCalibrator.parse(mark == std::string::npos ? "" : text.substr(mark + 1));
              options.calibratorPath = pathFrom(text.substr(0, mark));
            })
      ->excludes(calibration);
  addPath(command, "--levels", "FILE", "Write the levels of all files as one CSV table.", options.levelsPath);
  command.add_flag("--check", options.check,
                   "Compare the loudest second with the double-precision reference.");
  addOption(command, "--chunk", "FRAMES", "About how many frames to filter at a time. [auto]",
            [&options](const std::string& text) { options.chunkFrames = std::llround(kChunk.parse(text)); });
}

void addExportOptions(CLI::App& command, FilterOptions& options) {
  command.option_defaults()->group("Writing audio");
  CLI::Option* out =
      addPath(command, "--out", "FILE", "Write the mix of the bands as .wav or .flac.", options.outPath);
  addPath(command, "--out-dir", "FOLDER", "Write each input's mix there, under the input's name.",
          options.outFolder)
      ->excludes(out);
  addRepeated(
      command, "--gain", "BAND=DB",
      "A band's gain. BAND counts from 1, lowest first; below and above are what lies outside the bands.",
      [&options](std::string_view text) {
        const auto [band, decibels] = splitAt(text, '=');
        options.gainOf(band).decibels = parseSigned(kGain, decibels);
      });
  addRepeated(command, "--mute", "BAND", "Leave a band out.",
              [&options](std::string_view band) { options.gainOf(band).mute = true; });
  addRepeated(command, "--solo", "BAND", "Leave out all bands that are not solo.",
              [&options](std::string_view band) { options.gainOf(band).solo = true; });
  addOption(command, "--out-gain", "DB", "A gain for all that is written. [0]",
            [&options](const std::string& text) { options.outputGainDb = parseSigned(kOutputGain, text); });
  command.add_flag("--each-band", options.eachBand, "Write a file for each band, in place of the mix.");
  addChoice(command, "--format", {"wav", "flac"}, "For --out-dir. [wav]",
            [&options](int index) { options.suffix = index == 0 ? "wav" : "flac"; });
  addChoice(command, "--depth", {"16", "24", "float"}, "The samples' format. [float for WAV, 24 for FLAC]",
            [&options](int index) { options.depth = static_cast<AudioFormat::Depth>(index); });
  command.add_flag_callback(
      "--no-dither", [&options] { options.dither = false; },
      "Round to 16 or 24 bits without triangular dither.");
}

void addSavingOptions(CLI::App& command, FilterOptions& options) {
  command.option_defaults()->group("Saving the bank");
  addPath(command, "--save-bank", "FILE", "Save the bank, for --bank and the window.", options.saveBankPath);
  CLI::Option* taps =
      addPath(command, "--save-taps", "FILE", "Write the taps as .csv, .wav or .h.", options.tapsPath);
  addChoice(command, "--taps-form", {"analyser", "equaliser", "mix"},
            "Which taps; mix is the one filter that applies the gains. [analyser]",
            [&options](int index) { options.tapsForm = static_cast<FilterOptions::TapsForm>(index); })
      ->needs(taps);
  addOption(
      command, "--taps-rate", "HZ", "Their sample rate. [the first input's]",
      [&options](const std::string& text) { options.tapsRate = static_cast<int>(kTapsRate.parse(text)); })
      ->needs(taps);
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
  addBank(root, call.filter);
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

  CLI::App& filter = *root.add_subcommand(
      "filter", "Split recordings into bands, report their levels, and write them with gains.");
  addRunOptions(filter, call, filterSamples, filterMethods, true);
  addLevelOptions(filter, call.filter);
  addExportOptions(filter, call.filter);
  addSavingOptions(filter, call.filter);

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
  call.filter.validate(call.screenshotPath);
  return call;
}

}  // namespace ks::app
