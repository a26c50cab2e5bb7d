#include "app/filter/workbench.h"

#include "gpu/filter/methods.h"
#include "gpu/filter/parameters.h"
#include "gpu/lab/subject.h"
#include "ui/common/format.h"
#include "ui/filter/filter_actions.h"

namespace ks::app {

const Workbench* filterWorkbench() {
  static const Workbench kWorkbench{
      .name = "filter",
      .title = "Filter bank",
      .about = "Split a sound into frequency bands, and measure them",
      .noun = "audio",
      .inputType = typeid(filter::Signal),
      .methods = infosOf(filter::methods()),
      .commonParameters = {filter::kParameters.begin(), filter::kParameters.end()},
      .views = ui::namesIn(ui::kFilterViews),
      .contest = lab::Contest::Filtering,
      .raceParameters = {&lab::kRepeats, &lab::kPatience, &lab::kTaps, &lab::kFftSize, &lab::kFrames},
      .reader = filterReader(),
      .runs = filterRunRules(),
      .codec = filterCodec(),
      .vocabulary = filterVocabulary(),
      .makeCommand = makeFilterCommand,
      .makeController = makeFilterController};
  return &kWorkbench;
}

}  // namespace ks::app
