#include "app/cli/collisions.h"
#include "app/cli/flags.h"
#include "app/cli/report.h"
#include "app/cli/terminal.h"
#include "app/cli/workbench_command.h"
#include "app/tour/cli/tour_report.h"
#include "app/tour/formats/overlays.h"
#include "app/tour/formats/tour_export.h"
#include "app/tour/options.h"
#include "app/tour/window/tour_controller.h"
#include "app/tour/workbench.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/parameters.h"

namespace ks::app {
namespace {

class TourCommand final : public WorkbenchCommand {
 public:
  const char* summary() const override {
    return "Find a short tour of the cities in a TSPLIB, CSV, GeoJSON or GPX file, or of a picture.";
  }

  void addFlags(CLI::App& command, Invocation& call) override {
    addOption(command, "--out", "FILE", "Write the tour as .tour, .csv, .geojson, .gpx, .kml or .svg.",
              [&call](const std::string& text) {
                call.outPath = pathFrom(text);
                tourFormatOf(call.outPath);
              });
    addFlagsOfWindow(command, call);
  }

  void addFlagsOfWindow(CLI::App& command, Invocation& call) override {
    addInputOptions(command, *tourWorkbench(), call.source);
    addParameters(command, tourWorkbench()->commonParameters, "Tours", call.settings.values);
    addMethodParameters(command, *tourWorkbench(), call.settings.values);
  }

  void addFlagsOfRace(CLI::App& command, Invocation& call, bool /*sweep*/) override {
    addInputOptions(command, *tourWorkbench(), call.source, true);
    addParameters(command, {&tour::kSeconds, &tour::kSeed}, "Tours", call.settings.values);
    addMethodParameters(command, *tourWorkbench(), call.settings.values);
  }

  void check(const CLI::App* own, Invocation& call) override {
    if (own != nullptr) tour::validateSettings(call.settings);
  }

  void claimOutputs(FileClaims& claims, const Invocation& call) const override {
    claims.write(call.outPath, "the output", Output::Tour, std::nullopt);
  }

  Report run(Terminal& terminal, const Invocation& call, const RunLog& load, bool watched) override {
    const auto problem = inputIn<tour::Problem>(load);
    if (!call.outPath.isEmpty()) tourFormatOf(call.outPath, *problem);  // refused before the work, not after
    FileClaims(call.force).write(call.outPath, "the output", Output::Tour, tourTitles(*problem));
    ResultFile out(call.outPath);
    const bool everyView = !call.recordPath.isEmpty() || !call.animationPath.isEmpty();
    const RunLog log = terminal.runAsFarAsItGoes(
        TourRequest{problem, call.settings, watched, everyView ? kFullWatch : tour::Watch()});
    Report report = tourReport(*problem, call.settings.values, log,
                               load.snapshot<Loaded>()->attachments.get<KnownTour>().get());
    out.save(report, log.outcome.value(), "the best tour", [&] {
      return QByteArray::fromStdString(
          tourFormatOf(call.outPath).write(*problem, log.snapshot<tour::Snapshot>()->order));
    });
    addCommon(report, load, log);
    return report;
  }

  /// The list of stops takes the place of two curves, which a figure may ask for, now or from a workspace.
  void showAsAsked(Controller& controller, const Invocation& call, const Report& /*report*/) const override {
    if (!call.screenshotPath.isEmpty() && call.figure.panel == FigureOptions().panel) return;
    dynamic_cast<TourController&>(controller).page()->suggestStops(call.figure.panel == "stops");
  }

  Request soakRequest(Terminal& terminal, Settings settings, bool stopped) const override {
    LoadRequest sample{.workbench = tourWorkbench()};
    sample.set(kCitiesOption, "200");
    tour::kSteps.set(settings.values, stopped ? 1e6 : 4);
    return TourRequest{inputIn<tour::Problem>(terminal.load(sample)), settings, true, kFullWatch};
  }
};

}  // namespace

std::unique_ptr<WorkbenchCommand> makeTourCommand() {
  return std::make_unique<TourCommand>();
}

}  // namespace ks::app
