#include "ui/profile/lab_panel.h"

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/profile/compare_view.h"
#include "ui/profile/kernel_card.h"
#include "ui/profile/memory_view.h"
#include "ui/profile/race_view.h"
#include "ui/profile/roofline_view.h"
#include "ui/profile/sweep_view.h"
#include "ui/profile/timeline_panel.h"
#include "ui/profile/timings_panel.h"

namespace ks::ui {

LabActions::LabActions(QObject* owner)
    : views(new QActionGroup(owner)),
      race(makeAction(owner, "race", "Run a &Race", {"Ctrl+Shift+R"}, "Race",
                      "Run every method on this input, one after the other")),
      sweep(makeAction(owner, "sweep", "Run a &Sweep", {"Ctrl+Shift+W"}, "Sweep",
                       "Run the methods for each value of the parameter")),
      pin(makeAction(owner, "pin", "&Pin This Run", {"Ctrl+Shift+P"}, "Pin this run",
                     "Keep its curves and timings, to see later runs against")),
      unpin(makeAction(owner, "unpin", "&Unpin", {}, "Unpin", "Forget the pinned run")),
      exportTrace(makeAction(owner, "exportTrace", "Export &Trace…")),
      expand(makeAction(owner, "expandLab", "&Expand the Lab", {"Ctrl+Shift+L"}, "Expand",
                        "Give the lab the whole window")),
      close(makeAction(owner, "closeLab", "&Close the Lab", {"Alt+0"}, "Close",
                       "Give its room back to the workbench")) {
  expand->setCheckable(true);
  for (int key = Qt::Key_1; const LabViewInfo& view : kLabViews) {
    QAction* action = makeAction(views, QString("lab.") + view.name, view.title,
                                 QKeyCombination(Qt::ALT, static_cast<Qt::Key>(key++)), {}, view.help);
    action->setCheckable(true);
    views->addAction(action);
  }
}

LabPanel::LabPanel()
    : tabs_(makeViewTabs("labViews", *actions_.views)),
      close_(makeSmallButton(actions_.close)),
      timings(new TimingsPanel),
      timeline(new TimelinePanel),
      card(new KernelCard),
      roofline(new RooflineView),
      race(new RaceView(actions_.race)),
      sweep(new SweepView(actions_.sweep)),
      memory(new MemoryView),
      compare(new CompareView(actions_.pin, actions_.unpin)) {
  setObjectName("card");
  setAccessibleName("Kernel lab");
  for (QWidget* view :
       std::initializer_list<QWidget*>{timings, timeline, card, roofline, race, sweep, memory, compare}) {
    const int index = stack_->addWidget(view);
    connect(actions_.views->actions()[index], &QAction::triggered, this,
            [this, index] { setView(static_cast<LabView>(index)); });
  }
  connect(tabs_, &QTabBar::currentChanged, this, [this](int index) { setView(static_cast<LabView>(index)); });
  connect(actions_.expand, &QAction::triggered, this, [this] { setView(view()); });
  connect(actions_.close, &QAction::triggered, this, [this] {
    actions_.expand->setChecked(false);
    turnTo(LabView::Timings, false);
  });

  tabs_->setAccessibleName("Lab views");
  markChrome({tabs_});
  describeView(memory->findChild<QTableView*>(), "The buffers that the engines hold, and their sizes.");
  caption_->setObjectName("labCaption");
  caption_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  auto* header = new QHBoxLayout;
  header->setSpacing(kGap);
  header->addWidget(tabs_);
  header->addWidget(caption_, 1);
  for (QToolButton* button : {makeSmallButton(actions_.expand), close_}) {
    button->setProperty("role", "toggle");
    header->addWidget(button);
  }
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(12, 5, 12, 6);
  layout->setSpacing(4);
  layout->addLayout(header);
  layout->addWidget(stack_, 1);
  turnTo(LabView::Timings, false);
}

void LabPanel::setView(LabView view) {
  turnTo(view, true);
}

void LabPanel::turnTo(LabView view, bool open) {
  const QSignalBlocker quiet(tabs_);
  const auto chosen = static_cast<int>(view);
  open_ = open;
  tabs_->setCurrentIndex(chosen);
  stack_->setCurrentIndex(chosen);
  actions_.views->actions()[chosen]->setChecked(true);
  actions_.close->setEnabled(open);
  close_->setVisible(open);
  for (int index = 0; index < stack_->count(); ++index) {
    // A view that is out of sight has no say in how small the panel can be.
    const QSizePolicy::Policy say = index == chosen ? QSizePolicy::Preferred : QSizePolicy::Ignored;
    stack_->widget(index)->setSizePolicy(say, say);
  }
  Q_EMIT viewChanged();
}

}  // namespace ks::ui
