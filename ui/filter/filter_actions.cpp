#include "ui/filter/filter_actions.h"

#include "ui/common/format.h"

namespace ks::ui {
namespace {

/// `brief` is for its button.
QAction* make(QObject* owner, const QString& id, const QString& title, const QKeySequence& keys = {},
              const QString& brief = {}, const QString& help = {}) {
  auto* action = new QAction(title, owner);
  action->setObjectName(id);
  action->setShortcut(keys);
  action->setIconText(brief);
  action->setIconVisibleInMenu(false);
  if (!help.isEmpty())
    action->setToolTip(
        tooltip(help + (keys.isEmpty() ? "" : " (" + keys.toString(QKeySequence::NativeText) + ")")));
  return action;
}

}  // namespace

FilterActions::FilterActions(QObject* owner)
    : views(new QActionGroup(owner)),
      weightings(new QActionGroup(owner)),
      play(make(owner, "play", "&Play", Qt::Key_Space, {}, "Play or pause")),
      rewind(make(owner, "rewind", "S&top Playback", {"Shift+Space"}, {}, "Stop, and go back to the start")),
      loop(make(owner, "loop", "&Loop", Qt::Key_L, {}, "Repeat the selection, or else the whole recording")),
      original(make(owner, "original", "Hear the &Original (A/B)", Qt::Key_B, "A/B: original",
                    "Hear the original in place of the mix")),
      mute(make(owner, "mute", "&Mute the Band", Qt::Key_M, "Mute", "Leave the chosen band out of the mix")),
      solo(make(owner, "solo", "&Solo the Band", Qt::Key_S, "Solo", "Keep only the solo bands in the mix")),
      resetGains(make(owner, "resetGains", "&Reset All Gains", {"Ctrl+Backspace"}, "Reset all",
                      "Set every band to 0 dB, with no mute or solo")),
      calibrate(make(owner, "calibrate", "&Calibrate…", {"Ctrl+K"}, "Calibrate…", "Show levels in dB SPL")),
      exportAudio(
          make(owner, "exportAudio", "&Export Audio…", {"Ctrl+E"}, "Export…", "Write the mix or each band")),
      exportLevels(make(owner, "exportLevels", "Export &Levels…", {"Ctrl+L"})),
      selectAll(make(owner, "selectAll", "Select &All", QKeySequence::SelectAll)),
      selectNone(make(owner, "selectNone", "Select &Nothing", Qt::Key_Escape)),
      fitSelection(make(owner, "fitSelection", "Zoom to the &Selection", Qt::Key_Z)) {
  for (int key = Qt::Key_1; const FilterViewInfo& view : kFilterViews)
    views->addAction(make(owner, QString("view.") + view.name, view.title, key++));
  for (const char* title : {"Z (flat)", "A", "C"})
    weightings->addAction(make(owner, QString("weighting.") + title[0], title));
  for (QAction* action : views->actions() + weightings->actions() + QList{loop, original, mute, solo})
    action->setCheckable(true);
  for (QActionGroup* group : {views, weightings}) group->actions().front()->setChecked(true);
}

}  // namespace ks::ui
