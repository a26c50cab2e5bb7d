#include "ui/warps/warps_actions.h"

#include "ui/common/controls.h"

namespace ks::ui {

WarpsActions::WarpsActions(QObject* owner)
    : views(new QActionGroup(owner)),
      newKernel(makeAction(owner, "newKernel", "New &Kernel", QKeySequence::New, "New",
                           "Begin this exercise from an empty kernel")),
      save(makeAction(owner, "saveKernel", "Sa&ve Kernel", {"Ctrl+S"}, "Save",
                      "Write the source to its file")),
      saveAs(makeAction(owner, "saveKernelAs", "Save Kerne&l As…")),
      undo(makeAction(owner, "undoCode", "&Undo", QKeySequence::Undo)),
      redo(makeAction(owner, "redoCode", "&Redo", QKeySequence::Redo)),
      pin(makeAction(owner, "pinKernel", "Pin This &Version", {"Ctrl+B"}, "Pin yours",
                     "Keep the kernel as it is now, to compare later versions with")),
      ownData(makeAction(owner, "ownData", "Use &My Data", {}, "Use my data",
                         "Run on a piece of what is loaded in the workbench whose job this is")) {
  redo->setShortcuts(QKeySequence::Redo);
  ownData->setCheckable(true);
  constexpr std::array<const char*, kWarpsViews.size()> kHelps{
      "One warp, step by step, and the memory that its lanes touch",
      "What the launch costs, in total and by line", "What the kernel has computed, against the reference",
      "Another version beside this one, and what has changed in the counts",
      "How many warps a multiprocessor would hold at once"};
  for (int index = 0; const WarpsViewInfo& view : kWarpsViews) {
    QAction* action =
        makeAction(owner, QString("warps.") + view.name, view.title, Qt::Key_1 + index, {}, kHelps[index]);
    ++index;
    views->addAction(action)->setCheckable(true);
  }
}

}  // namespace ks::ui
