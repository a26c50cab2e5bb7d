#include "ui/filter/filter_actions.h"

#include "gpu/filter/parameters.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"

namespace ks::ui {

FilterActions::FilterActions(QObject* owner)
    : views(new QActionGroup(owner)),

      play(makeAction(owner, "play", "&Play", Qt::Key_Space, {},
                      "Hear the mix of the bands with their gains, or pause it")),
      rewind(makeAction(owner, "rewind", "S&top Playback", {"Shift+Space"}, {},
                        "Stop, and go back to the start")),
      loop(makeAction(owner, "loop", "&Loop", Qt::Key_L, {},
                      "Repeat the selection, or else the whole recording")),
      original(makeAction(owner, "original", "Hear the &Original (A/B)", Qt::Key_B, "A/B: original",
                          "Hear the original in place of the mix")),
      mute(makeAction(owner, "mute", "&Mute the Band", Qt::Key_M, "Mute",
                      "Leave the chosen band out of the mix")),
      solo(makeAction(owner, "solo", "&Solo the Band", Qt::Key_S, "Solo",
                      "Keep only the solo bands in the mix")),
      resetGains(makeAction(owner, "resetGains", "&Reset All Gains", {"Ctrl+Backspace"}, "Reset all",
                            "Set every band to 0 dB, with no mute or solo")),
      calibrate(
          makeAction(owner, "calibrate", "&Calibrate…", {"Ctrl+K"}, "Calibrate…", "Show levels in dB SPL")),
      exportAudio(makeAction(owner, "exportAudio", "&Export Audio…", {"Ctrl+E"}, "Export…",
                             "Write the mix or each band")),
      exportLevels(makeAction(owner, "exportLevels", "Export &Levels…", {"Ctrl+L"})),
      exportHistory(makeAction(owner, "exportHistory", "Export Time &History…", {}, "Export intervals…",
                               "Write Leq, Lmax and the percentile levels for each interval as CSV")),
      selectAll(makeAction(owner, "selectAll", "Select &All", QKeySequence::SelectAll)),
      selectNone(makeAction(owner, "selectNone", "Select &Nothing", Qt::Key_Escape)),
      fitSelection(makeAction(owner, "fitSelection", "Zoom to the &Selection", Qt::Key_Z)) {
  constexpr std::array<const char*, kFilterViews.size()> kHelps{
      "Each band's level and gain, and the spectrum before and after",
      "The filters' responses, and their edges, windows and lengths",
      "What comes out of each band",
      "Each band's level at each moment, as colour",
      "Each band's taps, time and error, above the kernels' timings",
      "The Fast or Slow level over time, with Lmax, L10, L50 and L90"};
  for (int index = 0; index < std::ssize(kFilterViews); ++index) {
    const FilterViewInfo& view = kFilterViews[index];
    views->addAction(
        makeAction(owner, QString("view.") + view.name, view.title, Qt::Key_1 + index, {}, kHelps[index]));
  }
  for (const Parameter* parameter : filter::kParameters) {
    QActionGroup* group = choices.emplace_back(new QActionGroup(owner));
    for (const Choice& choice : parameter->choices)
      group->addAction(
          makeAction(owner, text(parameter->name) + '.' + text(choice.name), text(choice.title)));
  }
  for (QAction* action : {loop, original, mute, solo}) action->setCheckable(true);
  for (const QActionGroup* group : choices + QList{views}) {
    for (QAction* action : group->actions()) action->setCheckable(true);
    group->actions().front()->setChecked(true);
  }
}

}  // namespace ks::ui
