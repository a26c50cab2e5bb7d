#include "ui/lvq/lvq_actions.h"

#include "ui/common/controls.h"

namespace ks::ui {

LvqActions::LvqActions(QObject* owner)
    : views(new QActionGroup(owner)),
      openFolder(makeAction(owner, "openFolder", "Open a &Folder of Images…", {"Ctrl+Shift+O"})),
      chooseTest(makeAction(owner, "chooseTest", "Choose a &Test File…", {"Ctrl+T"})),
      openModel(makeAction(owner, "openModel", "Open Mo&del…")),
      saveModel(makeAction(owner, "saveModel", "Save &Model…", {"Ctrl+S"}, "Save model…",
                           "Write the prototypes as they are now")),
      classify(makeAction(owner, "classify", "&Classify a File…", {"Ctrl+E"}, "Classify a file…",
                          "Write this model's answers for another file as CSV")),
      timeLadder(
          makeAction(owner, "timeLadder", "Time the &Ladder", Qt::Key_F9, "Time the ladder",
                     "Time each way of finding the nearest prototypes. Training ends, and its model stays")) {
  constexpr std::array<const char*, kLvqViews.size()> kHelps{
      "The prototypes, the plane and the learning curves together",
      "What each prototype has learnt",
      "Which classes are taken for which, and the samples behind each mistake",
      "The samples and the prototypes in two dimensions",
      "How much each feature counts in the learnt distance",
      "Draw something for the model to classify",
      "Each way of finding the nearest prototypes, timed",
      "The learning curves, above the kernels' timings"};
  for (int index = 0; index < std::ssize(kLvqViews); ++index) {
    const LvqViewInfo& view = kLvqViews[index];
    views
        ->addAction(
            makeAction(owner, QString("lvq.") + view.name, view.title, Qt::Key_1 + index, {}, kHelps[index]))
        ->setCheckable(true);
  }
}

}  // namespace ks::ui
