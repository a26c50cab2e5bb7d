#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QJsonArray>

#include "app/cli/flags.h"
#include "app/cli/workbench_command.h"
#include "app/io/paths.h"
#include "app/io/text.h"
#include "app/session/input_reader.h"
#include "app/shell/controller.h"
#include "app/warps/cli/kernel_report.h"
#include "app/warps/cli/mark_command.h"
#include "app/warps/formats/raw_floats.h"
#include "app/warps/formats/source_files.h"
#include "app/warps/options.h"
#include "app/warps/workbench.h"
#include "gpu/jobs/warps_jobs.h"
#include "gpu/warps/exercise.h"

namespace ks::app {
namespace {

constexpr Parameter kLineFlag{"line", "", "", Parameter::Type::Whole, 1, 1e6, {}, ""};

class KernelCommand final : public WorkbenchCommand {
 public:
  const char* summary() const override {
    return "Count what each line of a CUDA C kernel costs, find its faults, and with --device cuda time it.";
  }

  SideCommand* sideCommand() override { return mark_.get(); }

  void addFlags(CLI::App& command, Invocation& call) override {
    addPath(command, "--out", "FILE", "Write the output buffer as raw 32-bit floats, usually to a .f32 file.",
            call.outPath);
    addParameters(command, warpsWorkbench()->commonParameters, mainGroup(), call.settings.values);
    addFlagsOfWindow(command, call);

    std::vector<std::string_view> names;
    for (const warps::Starter& starter : warps::starters()) names.push_back(starter.name);
    command.get_option("--sample")->description(fmt::format("{}.", fmt::join(names, ", ")));
    addOption(command, "--line", "N", "In a picture, show the lanes at this line's first access.",
              [this](const std::string& text) { view_["line"] = kLineFlag.parse(text); })
        ->group(warpsReader().optionsTitle);
    addOption(command, "--against", "NAME", "In a picture of --view compare, the starter to compare with.",
              [this](const std::string& text) {
                if (!warpsReader().knowsSample(text))
                  throw UsageError(fmt::format("there is no starter {}", quote(text)));
                view_["against"] = textOf(text);
              })
        ->group(warpsReader().optionsTitle);
  }

  void addFlagsOfWindow(CLI::App& command, Invocation& call) override {
    // Kernels run on the model by default, so naming it changes no setting.
    command.get_option("--device")->transform([this](const std::string& text) {
      modelNamed_ = text == Device::model().id();
      return modelNamed_ ? std::string("auto") : text;
    });
    for (const InputOption* option : warpsReader().options) {
      const std::string flag = std::string("--") + option->name;
      const auto take = [&call, option, flag](std::string_view text) {
        if (text.empty()) throw UsageError(flag + " needs a value");
        call.source.set(*option, std::string(text));
      };
      option->type == InputOption::Type::Texts
          ? addRepeated(command, flag, option->placeholder, option->help, take)
          : void(addOption(command, flag, option->placeholder, option->help, take));
      command.get_option(flag)->group(warpsReader().optionsTitle);
    }
  }

  /// Kernels have no race, but join those of other workbenches.
  void addFlagsOfRace(CLI::App& command, Invocation& /*call*/, bool /*sweep*/) override {
    addRepeated(command, "--add", "FILE", "Also race this kernel of your own, or this starter, on the card.",
                [this](std::string_view text) {
                  if (text.empty()) throw UsageError("--add needs a file");
                  added_ << pathFrom(std::string(text));
                });
  }

  QStringList inputs() const override { return added_; }

  Messages equip(lab::Subject& subject) const override {
    Messages warnings;
    for (const QString& path : added_) {
      LoadRequest request{.workbench = warpsWorkbench()};
      if (!pathExists(path) && warpsReader().knowsSample(path.toStdString())) {
        request.sample = path.toStdString();
      } else {
        request.path = path;
      }
      Reading reading{request.path};
      Loaded loaded;
      load(request, reading, loaded);
      subject.kernels.push_back(loaded.input.as<warps::Kernel>());
      warnings.insert(warnings.end(), loaded.warnings.begin(), loaded.warnings.end());
    }
    return warnings;
  }

  void check(const CLI::App* own, Invocation& call) override {
    if (modelNamed_ && call.source.workbench == nullptr) call.source.workbench = warpsWorkbench();
    if (own == nullptr) return;
    checkSettings(call.settings);
    if (!view_.isEmpty() && !call.needsWindow())
      throw UsageError("--" + view_.begin().key().toStdString() +
                       " needs --screenshot, --figure, --animation or --workspace");
  }

  void claimOutputs(FileClaims& /*claims*/, const Invocation& call) const override {
    if (call.outPath.isEmpty()) return;
    for (const QString& input : inputsOf(call.source)) refuseOverwrite(input, call.outPath);
    for (const QString& other : {call.screenshotPath, call.tracePath, call.recordPath, call.workspacePath,
                                 call.figurePath, call.animationPath}) {
      if (!other.isEmpty() && resolvedPath(other) == resolvedPath(call.outPath))
        throw UsageError(other.toStdString() + ": two outputs would be this same file; choose another name");
    }
  }

  Report run(Terminal& terminal, const Invocation& call, const RunLog& load, bool /*watched*/) override {
    checkSettings(call.settings);
    const auto kernel = inputIn<warps::Kernel>(load);
    std::optional<OutputFile> out;
    if (!call.outPath.isEmpty()) out.emplace(call.outPath);
    const RunLog run = terminal.run(KernelRequest{kernel, call.settings});
    const auto result = run.snapshot<warps::Result>();
    Report report = kernelReport(*kernel, *result,
                                 call.source.isSample() || isExercisePath(call.source.path)
                                     ? kernel->name
                                     : call.source.path.toStdString());
    QJsonArray warnings;
    for (const std::string& warning : load.warnings) warnings.append(textOf(warning));
    report.json["warnings"] = warnings;
    if (!call.source.isSample()) report.json["reading"] = textOf(load.snapshot<Loaded>()->understood);
    if (result->card) addCommon(report, load, run);
    if (!out || !result->ran()) return report;
    const QByteArray floats = rawFloats(result->report.buffers[result->output]);
    if (!call.force) protectOtherFloats(call.outPath, floats);
    report.attempt([&] { writeFloats(*out, floats); });
    return report;
  }

  void showAsAsked(Controller& controller, const Invocation& /*call*/,
                   const Report& /*report*/) const override {
    for (const QString& key : view_.keys()) controller.applyView(key, view_[key]);
  }

  Request soakRequest(Terminal& terminal, Settings settings, bool /*stopped*/) const override {
    return KernelRequest{.kernel = inputIn<warps::Kernel>(terminal.load({.workbench = warpsWorkbench()})),
                         .settings = settings,
                         .onCard = KernelRequest::OnCard::Never};
  }

 private:
  static void checkSettings(const Settings& settings) {
    validate(warpsWorkbench()->methods, warpsWorkbench()->commonParameters, settings);
  }

  bool modelNamed_ = false;
  QJsonObject view_;
  std::unique_ptr<SideCommand> mark_ = makeMarkCommand();
  QStringList added_;
};

}  // namespace

std::unique_ptr<WorkbenchCommand> makeWarpsCommand() {
  return std::make_unique<KernelCommand>();
}

}  // namespace ks::app
