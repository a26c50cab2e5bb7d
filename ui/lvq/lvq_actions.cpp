#include "ui/lvq/lvq_actions.h"

#include "ui/common/controls.h"

namespace ks::ui {

LvqActions::LvqActions(QObject* owner)
    : views(new QActionGroup(owner)),
      openFolder(makeAction(owner, "openFolder", "Open a &Folder of Images…", {"Ctrl+Shift+O"})),
      chooseTest(makeAction(owner, "chooseTest", "Choose a &Test File…", {"Ctrl+T"})),
      chooseLabel(makeAction(owner, "chooseLabel", "Choose the &Label Column…", {"Ctrl+L"})),
      openModel(makeAction(owner, "openModel", "Open Mo&del…")),
      saveModel(makeAction(owner, "saveModel", "Save &Model…", {"Ctrl+S"}, "Save model…",
                           "Write the prototypes as they are now")),
      classify(makeAction(owner, "classify", "&Classify a File…", {"Ctrl+E"}, "Classify a file…",
                          "Write this model's answers for another file as CSV")),
      timeLadder(
          makeAction(owner, "timeLadder", "Time the &Ladder", Qt::Key_F9, "Time the ladder",
                     "Time each way of finding the nearest prototypes. Training ends, and its model stays")) {
  for (int key = Qt::Key_1; const LvqViewInfo& view : kLvqViews)
    views->addAction(makeAction(owner, QString("lvq.") + view.name, view.title, key++))->setCheckable(true);
}

}  // namespace ks::ui
