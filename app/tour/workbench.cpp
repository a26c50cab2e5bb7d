#include "app/tour/workbench.h"

#include "gpu/lab/subject.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/parameters.h"
#include "ui/common/format.h"
#include "ui/tour/map_panel.h"

namespace ks::app {
namespace {

Parameters raceParameters() {
  Parameters all{&tour::kSeconds, &tour::kSeed};
  for (const MethodInfo& method : infosOf(tour::methods()))
    all.insert(all.end(), method.parameters.begin(), method.parameters.end());
  all.insert(all.end(), {&lab::kRepeats, &lab::kCities});
  return all;
}

}  // namespace

const Workbench* tourWorkbench() {
  static const Workbench kWorkbench{
      .name = "tour",
      .title = "Tours",
      .about = "Find a short way round many cities",
      .noun = "cities",
      .inputType = typeid(tour::Problem),
      .methods = infosOf(tour::methods()),
      .commonParameters = {tour::kCommonParameters.begin(), tour::kCommonParameters.end()},
      .views = ui::namesIn(ui::kViews),
      .contest = lab::Contest::Tours,
      .raceParameters = raceParameters(),
      .reader = tourReader(),
      .runs = tourRunRules(),
      .codec = tourCodec(),
      .vocabulary = tourVocabulary(),
      .makeCommand = makeTourCommand,
      .makeController = makeTourController};
  return &kWorkbench;
}

}  // namespace ks::app
