#include "app/lvq/cli/lvq_command.h"

#include <fmt/format.h>

#include "app/io/file.h"
#include "app/lvq/formats/model_file.h"
#include "gpu/lvq/methods.h"

namespace ks::app {

Report runLvq(Terminal& terminal, const Invocation& call, const RunLog& load, bool watched) {
  lvq::validateSettings(call.settings, call.recipe);  // without a command, the workbench was not known before
  const auto& dataset = std::get<std::shared_ptr<const lvq::Dataset>>(std::get<Input>(load.picture));
  std::shared_ptr<const lvq::Model> model = load.findings.model;
  RunLog run;
  Report report;
  bool written = !call.outPath.isEmpty();
  if (model) {
    run = terminal.run(ClassifyRequest{dataset, model, call.settings, call.outPath});
    report = classificationReport(*run.snapshot<lvq::Classification>());
  } else {
    run = terminal.runAsFarAsItGoes(
        TrainRequest{dataset, call.settings, call.recipe, call.outPath, watched, call.pace});
    const auto last = run.snapshot<lvq::Snapshot>();
    report = trainingReport(*last, run.learningCurve);
    model = {last, &last->model};
    written = rescue(report, run.outcome.value(), "the model", call.outPath, [&] {
      saveFile(call.outPath, writeModel(*model, call.outPath, run.warnings));
      for (const std::string& warning : run.warnings) terminal.warn(warning);
    });
  }
  report.json["out"] = written ? call.outPath : QJsonValue();
  if (written) {
    report.text += fmt::format("\nThe {} in {}\n", load.findings.model ? "answers are" : "model is",
                               call.outPath.toStdString());
  }

  // The ladder's kernels and seconds are not the run's.
  RunLog ladder;
  if (report.failure.empty() && (call.ladder || (watched && call.view == "ladder"))) {
    try {
      ladder = terminal.runAsFarAsItGoes(LadderRequest{dataset, model, call.settings.device});
      report.failure = ladder.outcome.value().message;
    } catch (const Cancelled&) {
      // Ignored on purpose: the run's result stands without a ladder.
    } catch (const Error& error) {
      report.failure = error.what();
    }
  }
  run.warnings.insert(run.warnings.end(), ladder.warnings.begin(), ladder.warnings.end());
  addCommon(report, load, run);
  if (const auto rungs = ladder.snapshot<lvq::Ladder>()) addLadder(report, *rungs);
  return report;
}

}  // namespace ks::app
