#include "app/lvq/workbench.h"

#include "gpu/lab/subject.h"
#include "gpu/lvq/methods.h"
#include "gpu/lvq/recipe.h"
#include "ui/common/format.h"
#include "ui/lvq/lvq_actions.h"

namespace ks::app {
namespace {

Parameters raceParameters() {
  Parameters all;
  std::ranges::remove_copy_if(lvq::allParameters(), std::back_inserter(all), &Parameter::isChoice);
  std::erase(all, &lvq::kFolds);
  all.insert(all.end(), {&lab::kRepeats, &lab::kPatience, &lab::kSamples});
  return all;
}

}  // namespace

const Workbench* lvqWorkbench() {
  static const Workbench kWorkbench{
      .name = "lvq",
      .title = "LVQ",
      .about =
          "Learning vector quantisation: a classifier that learns a few typical examples of each class, and "
          "answers with the nearest",
      .noun = "vectors",
      .inputType = typeid(lvq::Dataset),
      .methods = infosOf(lvq::methods()),
      .commonParameters = {lvq::allParameters().begin(), lvq::allParameters().end()},
      .views = ui::namesIn(ui::kLvqViews),
      .contest = lab::Contest::Search,
      .raceParameters = raceParameters(),
      .reader = lvqReader(),
      .runs = lvqRunRules(),
      .codec = lvqCodec(),
      .vocabulary = lvqVocabulary(),
      .makeCommand = makeLvqCommand,
      .makeController = makeLvqController};
  return &kWorkbench;
}

}  // namespace ks::app
