#include "app/filter/cli/filter_flags.h"

#include <cmath>

#include "app/filter/limits.h"
#include "app/filter/workbench.h"

namespace ks::app {
namespace {

using Type = Parameter::Type;

constexpr Parameter kCalibrator{"DB in --calibrator FILE=DB", "", "", Type::Real, 0, 200};
constexpr Parameter kChannel{"--channel", "", "", Type::Whole, 1, filter::kMaxChannels};
constexpr Parameter kChunk{"--chunk", "", "", Type::Whole, 1, 1 << 24};
constexpr Parameter kTapsRate{"--taps-rate", "", "", Type::Whole, 1, filter::kMaxSampleRate};

double parseSigned(std::string_view flag, Parameter parameter, std::string_view text) {
  parameter.name = flag;
  return parameter.parse(text.substr(text.starts_with('+') ? 1 : 0));
}

void addLevelOptions(CLI::App& command, FilterOptions& options, Values& values) {
  command.option_defaults()->group("Levels");
  addBankFlag(command, options);
  addParameters(command, filterWorkbench()->parameters(), "Levels", values);
  addOption(command, "--from", "TIME", "Measure and write only from here on: seconds, m:ss or h:mm:ss.",
            [&options](const std::string& text) { options.fromSeconds = parseTime("--from", text); });
  addOption(command, "--to", "TIME", "And only up to here.",
            [&options](const std::string& text) { options.toSeconds = parseTime("--to", text); });
  addOption(
      command, "--channel", "N",
      "The channel whose levels are reported, from 1. [with dB SPL the loudest, else all]",
      [&options](const std::string& text) { options.channel = static_cast<int>(kChannel.parse(text)) - 1; });
  CLI::Option* calibration =
      addOption(command, "--calibration", "DB", "Also give dB SPL, with 0 dBFS at this level.",
                [&options](const std::string& text) {
                  options.calibrationDb = parseSigned("--calibration", kCalibrationDb, text);
                });
  addOption(
      command, "--calibrator", "FILE=DB", "Or calibrate by the steady tone in FILE, of this level in dB SPL.",
      [&options](const std::string& text) {
        const std::size_t mark = text.rfind('=');
        options.calibratorDb = kCalibrator.parse(mark == std::string::npos ? "" : text.substr(mark + 1));
        options.calibratorPath = pathFrom(text.substr(0, mark));
      })
      ->excludes(calibration);
  addPath(command, "--levels", "FILE", "Write the levels of all files as one CSV table.", options.levelsPath);
  CLI::Option* history =
      addPath(command, "--history", "FILE",
              "Write Leq, Lmax, L10, L50 and L90 for each interval of all files as one CSV table.",
              options.historyPath);
  addOption(command, "--interval", "TIME", "The length of those intervals: seconds, m:ss or h:mm:ss. [1]",
            [&options](const std::string& text) {
              const double seconds = parseTime("--interval", text);
              kIntervalSeconds.validate(seconds);
              options.intervalMs = std::llround(1000 * seconds);
            })
      ->needs(history);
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
        options.gainOf(band).decibels = parseSigned("DB in --gain BAND=DB", kGainDb, decibels);
        options.namedBands.emplace(band);
      });
  addRepeated(command, "--mute", "BAND", "Leave a band out.",
              [&options](std::string_view band) { options.gainOf(band).mute = true; });
  addRepeated(command, "--solo", "BAND", "Leave out all bands that are not solo.",
              [&options](std::string_view band) {
                options.gainOf(band).solo = true;
                options.namedBands.emplace(band);
              });
  addOption(command, "--out-gain", "DB", "A gain for all that is written. [0]",
            [&options](const std::string& text) {
              options.outputGainDb = parseSigned("--out-gain", kGainDb, text);
            });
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
            "Which taps; mix is the one filter that applies the gains. [analyser for the octave banks, else "
            "equaliser]",
            [&options](int index) { options.tapsForm = static_cast<TapsForm>(index); })
      ->needs(taps);
  addOption(
      command, "--taps-rate", "HZ", "Their sample rate. [the first input's]",
      [&options](const std::string& text) { options.tapsRate = static_cast<int>(kTapsRate.parse(text)); })
      ->needs(taps);
}

}  // namespace

void addBankFlag(CLI::App& command, FilterOptions& options) {
  addPath(command, "--bank", "NAME|FILE",
          "octave, third-octave, 1/N down to 1/12, classic, or a file with a bank or taps. [octave]",
          options.bank);
}

void addFilterFlags(CLI::App& command, FilterOptions& options, Values& values) {
  addLevelOptions(command, options, values);
  addExportOptions(command, options);
  addSavingOptions(command, options);
}

}  // namespace ks::app
