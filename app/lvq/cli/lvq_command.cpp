#include <fmt/format.h>

#include "app/cli/collisions.h"
#include "app/cli/flags.h"
#include "app/cli/report.h"
#include "app/cli/terminal.h"
#include "app/cli/workbench_command.h"
#include "app/io/wording.h"
#include "app/lvq/cli/lvq_report.h"
#include "app/lvq/formats/answers_file.h"
#include "app/lvq/formats/model_file.h"
#include "app/lvq/options.h"
#include "app/lvq/window/lvq_controller.h"
#include "app/lvq/workbench.h"
#include "app/shell/controller.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/lvq/methods.h"

namespace ks::app {
namespace {

constexpr const char* kTraining = "Training";
constexpr Parameter kPaceFlag{"--pace", "", "", Parameter::Type::Real, 0.001, 1e6};

/// So that the slowest method too takes only a moment.
std::shared_ptr<const lvq::Dataset> fewOf(const lvq::Dataset& all) {
  constexpr int kRows = 40;
  lvq::Dataset few{all.name, {}, all.schema};
  for (int index = 0; index < kRows; ++index) {
    const int row = index * (all.mainRows() - 1) / (kRows - 1);
    few.labels.push_back(all.labels[row]);
    std::ranges::copy(all.sample(row), std::back_inserter(few.numbers));
  }
  return std::make_shared<const lvq::Dataset>(std::move(few));
}

/// It is no part of the run, whose kernels and seconds it leaves alone, and whose result stands without it.
RunLog timeLadder(Terminal& terminal, const LadderRequest& request, Report& report) {
  RunLog log;
  try {
    log = terminal.runAsFarAsItGoes(request);
    report.failure = inTerminalWords(log.outcome.value().failure());
  } catch (const Cancelled&) {
    // Ignored on purpose: the report says that it was interrupted.
  } catch (const Error& error) {
    report.failure = inTerminalWords(error.message());
  }
  return log;
}

class LvqCommand final : public WorkbenchCommand {
 public:
  const char* summary() const override {
    return "Train a classifier on a table, a file of vectors or a folder of pictures, or classify with one.";
  }

  void addFlags(CLI::App& command, Invocation& call) override {
    addPath(command, "--out", "FILE",
            fmt::format("Save the model as .{} or LVQ_PAK's .cod. With --model, write the answers as CSV.",
                        kModelSuffix),
            call.outPath);
    command.add_flag("--ladder", ladder_, "Afterwards, time each way of finding the nearest prototypes.");
    addFlagsOfWindow(command, call);
    addParameters(command, lvqWorkbench()->parameters(), kTraining, call.settings.values);
    addOption(
        command, "--pace", "X",
        "Train at most this many epochs a second, so that a recording or an animation has more pictures.",
        [this](const std::string& text) { pace_.epochsPerSecond = kPaceFlag.parse(text); });
  }

  void addFlagsOfWindow(CLI::App& command, Invocation& call) override {
    addInputOptions(command, *lvqWorkbench(), call.source);
    command.get_option("--model")->excludes("--test");
  }

  void addFlagsOfRace(CLI::App& command, Invocation& call, bool sweep) override {
    Values& values = call.settings.values;
    addParameters(command, {&lab::kPatience, &lab::kSamples}, mainGroup(), values);
    addInputOptions(command, *lvqWorkbench(), call.source, true);
    Parameters training = lvqWorkbench()->parameters();
    std::erase(training, &lvq::kFolds);
    sweep ? addParameters(command, training, kTraining, values)
          : addParameters(command, {&lvq::kPrototypes, &lvq::kSeed}, mainGroup(), values);
  }

  void check(const CLI::App* own, Invocation& call) override {
    if (own == nullptr) return;
    const auto hasSuffix = [&call](const QString& suffix) {
      return call.outPath.endsWith('.' + suffix, Qt::CaseInsensitive);
    };
    Values& values = call.settings.values;
    if (!call.source.has(kModelOption)) {
      if (hasSuffix("csv")) {
        throw UsageError(
            fmt::format("--out saves the model, as .{} or .cod; for answers as CSV, run again with --model",
                        kModelSuffix));
      }
      lvq::kScale.set(values, static_cast<int>(recipeForFile(call.outPath, lvq::recipeIn(values)).scale));
    } else {
      for (const CLI::Option* option : own->get_options()) {
        if (option->count() > 0 && option->get_group() == kTraining)
          throw UsageError(
              fmt::format("{} is for training, and --model only classifies", option->get_name()));
      }
      if (hasSuffix(kModelSuffix) || hasSuffix("cod"))
        throw UsageError("with --model, --out writes the answers as CSV, not a model");
    }
    lvq::validateSettings(call.settings, lvq::recipeIn(values));
  }

  void claimOutputs(FileClaims& claims, const Invocation& call) const override {
    claims.write(call.outPath, "the output", call.source.has(kModelOption) ? Output::Answers : Output::Model);
  }

  Report run(Terminal& terminal, const Invocation& call, const RunLog& load, bool watched) override {
    // Without a command, the workbench was not known before.
    lvq::validateSettings(call.settings, lvq::recipeIn(call.settings.values));
    const auto dataset = inputIn<lvq::Dataset>(load);
    auto model = load.snapshot<Loaded>()->attachments.get<lvq::Model>();
    const bool classifies = model != nullptr;
    ResultFile out(call.outPath);
    RunLog log = classifies
                     ? terminal.run(ClassifyRequest{dataset, model, call.settings})
                     : terminal.runAsFarAsItGoes(TrainRequest{dataset, call.settings, watched, pace_}, true);
    const auto answers = log.snapshot<lvq::Classification>();
    const auto last = log.snapshot<lvq::Snapshot>();
    if (last) model = {last, &last->model};

    Report report =
        classifies ? classificationReport(*answers) : trainingReport(*last, log.curve.as<lvq::CurvePoint>());
    const bool written = out.save(report, log.outcome.value(), "the model", [&] {
      return classifies ? writeAnswers(*answers) : writeModel(*model, call.outPath, log.warnings);
    });
    for (const std::string& warning : log.warnings) terminal.warn(warning);
    report.json["out"] = written ? call.outPath : QJsonValue();
    if (written)
      report.text += fmt::format("\nThe {} in {}\n", classifies ? "answers are" : "model is",
                                 call.outPath.toStdString());

    RunLog ladder;
    if (report.failure.empty() && (ladder_ || (watched && call.view == "ladder")))
      ladder = timeLadder(terminal, {dataset, model, call.settings.device}, report);
    log.warnings.insert(log.warnings.end(), ladder.warnings.begin(), ladder.warnings.end());
    addCommon(report, load, log);
    if (const auto rungs = ladder.snapshot<lvq::Ladder>()) addLadder(report, *rungs);
    return report;
  }

  void showAsAsked(Controller& controller, const Invocation& call, const Report& /*report*/) const override {
    const ui::LvqPage& page = *dynamic_cast<LvqController&>(controller).page();
    if (const auto view = findView<ui::LvqView>(ui::kLvqViews, call.view);
        view && page.model() && !page.offers(*view))
      tell(fmt::format("warning: this model has no {} view, so the picture shows the overview", call.view));
  }

  Request soakRequest(Terminal& terminal, Settings settings, bool stopped) const override {
    const RunLog load = terminal.load({.sample = "blobs", .workbench = lvqWorkbench()});
    lvq::kEpochs.set(settings.values, stopped ? 1e5 : 1);
    return TrainRequest{fewOf(*inputIn<lvq::Dataset>(load)), settings, true};
  }

 private:
  bool ladder_ = false;
  Pace pace_;
};

}  // namespace

std::unique_ptr<WorkbenchCommand> makeLvqCommand() {
  return std::make_unique<LvqCommand>();
}

}  // namespace ks::app
