// The flags for what is kept of a run, and for the window that draws it.

#include <fmt/ranges.h>

#include "app/cli/flags.h"

namespace ks::app {
namespace {

using Type = Parameter::Type;

constexpr Parameter kWidth{"the width in --size WxH", "", "", Type::Whole, 1200, 8192};
constexpr Parameter kHeight{"the height in --size WxH", "", "", Type::Whole, 640, 8192};
constexpr Parameter kSide{"each side in --figure-size WxH", "", "", Type::Whole, 64, 16'384};
constexpr Parameter kTypeScale{"--type-scale", "", "", Type::Real, 0.25, 16};
constexpr Parameter kDuration{"--duration", "", "", Type::Real, 0.1, 600};

void addFigureFlags(CLI::App& command, Invocation& call) {
  FigureOptions& figure = call.figure;
  const std::array options{
      addPath(command, "--figure", "FILE",
              "Save a figure as .png, .svg or .pdf when the run ends. Needs no display.", call.figurePath),
      addPath(command, "--animation", "PATH",
              "Save the run as .mp4 or .gif, which need ffmpeg, or as frames in a folder.",
              call.animationPath),
      addOption(command, "--panel", "NAME",
                "What they show: window, page, lab, or a panel by its heading, such as map. [window]",
                [&figure](const std::string& text) {
                  figure.panel = QString::fromStdString(text).toLower().replace(' ', '-');
                }),
      addOption(command, "--preset", "P", "slide, paper or web. [web]",
                [&figure](const std::string& text) { figure.preset = text; }),
      addOption(command, "--figure-size", "WxH", "In pixels, in place of the preset's.",
                [&figure](const std::string& text) {
                  const auto [width, height] = splitAt(text, 'x');
                  figure.size = {static_cast<int>(kSide.parse(width)), static_cast<int>(kSide.parse(height))};
                }),
      addOption(command, "--type-scale", "X",
                "How much larger than on screen type and lines are, in place of the preset's.",
                [&figure](const std::string& text) { figure.scale = kTypeScale.parse(text); }),
      command.add_flag_callback(
          "--caption", [&figure] { figure.caption = figure.caption.value_or(""); },
          "Write the input, the parameters, the seed and the device under the picture."),
      addOption(command, "--caption-text", "TEXT", "Write this there instead.",
                [&figure](const std::string& text) { figure.caption = QString::fromStdString(text); }),
      command.add_flag_callback(
          "--bare", [&figure] { figure.bare = true; },
          "Leave even the settings and the view out of a PNG figure."),
      addDataFlag(command, call),
      addOption(command, "--duration", "S", "The animation's length in seconds. [6]",
                [&figure](const std::string& text) { figure.seconds = kDuration.parse(text); })};
  for (CLI::Option* option : options) option->group("Figures");
}

}  // namespace

CLI::Option* addDataFlag(CLI::App& command, Invocation& call) {
  return command.add_flag("--with-data", call.figure.withData,
                          "Put the input and the results into a PNG figure, for anyone who has it to open.");
}

void addWindowFlags(CLI::App& command, Invocation& call) {
  command.add_flag("--force", call.force,
                   "Let an output replace a file that is not an earlier one of its kind.");
  addPath(command, "--record", "FILE", "Keep the runs in a .ksrec file, which plays on any machine.",
          call.recordPath);
  addOption(command, "--theme", "T", "auto, light or dark. [auto]", [&call](const std::string& text) {
    if (text != "auto" && text != "light" && text != "dark")
      throw UsageError("--theme must be auto, light or dark");
    call.theme = text;
  });
  addOption(command, "--size", "WxH", "The window's size. [1440x900]", [&call](const std::string& text) {
    const auto [width, height] = splitAt(text, 'x');
    call.size = {static_cast<int>(kWidth.parse(width)), static_cast<int>(kHeight.parse(height))};
  });
}

void addOutputFlags(CLI::App& command, Invocation& call) {
  addPath(command, "--workspace", "FILE", "Save the input, the parameters and the results as a .kswork file.",
          call.workspacePath);
  addOption(command, "--screenshot", "FILE",
            "Save a picture of the window when the run ends. Needs no display.",
            [&call](const std::string& text) { call.screenshotPath = pathFrom(text); });
  std::vector<std::string> views;
  for (const Workbench* each : workbenches())
    views.push_back(
        fmt::format("For {}: {}. [{}]", each->noun, anyOf(each->views), each->views.front().toStdString()));
  addOption(command, "--view", "V", fmt::format("{}", fmt::join(views, " ")),
            [&call](const std::string& text) { call.view = text; });
  addOption(command, "--lab", "V",
            "Under that view: timings, timeline, kernel, roofline, race, sweep, memory or compare.",
            [&call](const std::string& text) { call.labView = text; });
  addOption(command, "--kernel", "NAME", "The kernel or stage to select in the lab. [the longest]",
            [&call](const std::string& text) { call.kernel = text; });
  addWindowFlags(command, call);
  addFigureFlags(command, call);
}

void checkOutputFlags(const Invocation& call) {
  const bool draws = !call.figurePath.isEmpty() || !call.animationPath.isEmpty();
  for (const char* flag :
       {"--panel", "--preset", "--figure-size", "--type-scale", "--caption", "--caption-text", "--bare"}) {
    if (call.flags.contains(flag) && !draws)
      throw UsageError(flag + std::string(" needs --figure or --animation"));
  }
  if (call.figure.withData && call.figure.bare) throw UsageError("--with-data contradicts --bare");
  if (call.figure.withData && call.lesson.isEmpty() && !call.figurePath.endsWith(".png", Qt::CaseInsensitive))
    throw UsageError("--with-data needs --figure with a .png file");
  if (call.figure.seconds && call.animationPath.isEmpty()) throw UsageError("--duration needs --animation");
}

}  // namespace ks::app
