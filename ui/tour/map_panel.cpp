#include "ui/tour/map_panel.h"

#include <QStyledItemDelegate>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/tour/spread_plot.h"

namespace ks::ui {
namespace {

using namespace std::chrono_literals;

struct ToolInfo {
  const char* id;  ///< also its glyph
  const char* title;
  Qt::Key key;
  const char* hint;
};

// clang-format off
constexpr std::array<ToolInfo, 5> kTools{{
    {"look", "Look Around", Qt::Key_L, "drag to pan, scroll to zoom, double-click to fit"},
    {"edit", "Edit Cities", Qt::Key_E, "click to add, drag to move, right-click to delete"},
    {"draw", "Draw Your Own Tour", Qt::Key_D, "click or sweep over the cities in turn"},
    {"start", "Pick the Start", Qt::Key_S, "click the city to start from, or again to free it"},
    {"end", "Pick the End", Qt::Key_F, "click the city to finish at, or again to free it"},
}};
// clang-format on

void explain(QAction& action, const QString& help) {
  action.setToolTip(tooltip(QString("%1 (%2)").arg(action.text().remove('&'),
                                                   action.shortcut().toString(QKeySequence::NativeText)) +
                            ": " + help));
}

QToolButton* makeToolButton(QAction* action, int side) {
  action->setIconVisibleInMenu(false);
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setObjectName(action->objectName() + "Button");
  button->setProperty("role", "tool");
  button->setIconSize({16, 16});
  button->setFixedSize(side, side);
  markChrome({button});
  return button;
}

}  // namespace

MapPanel::MapPanel() : spread_(new SpreadPlot), captionPace_(100ms, 250ms, [this] { showCaption(); }) {
  setObjectName("card");
  setAccessibleName("Map");
  describeView(canvas_,
               "The arrows pan, + and − zoom, and 0 fits. Ctrl and the arrows move a pointer, and Enter uses "
               "the tool there.");
  stack_->addWidget(canvas_);
  stack_->addWidget(spread_);
  auto* middle = new QHBoxLayout;
  middle->setSpacing(6);
  middle->addLayout(makeToolStrip());
  middle->addLayout(stack_, 1);

  time_->setObjectName("historyTime");
  time_->setFixedSize(104, 16);
  time_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  timeline_->setToolTip(
      tooltip("Drag back through the run. At the right end, the map follows the run again."));
  auto* footer = new QHBoxLayout;
  QLabel* history = makeLabel("History", "muted");
  markChrome({history, time_, viewPicker_, routePicker_});
  length_->setObjectName("mapLength");
  length_->setContentsMargins(0, 0, 2 * kGap, 0);
  footer->addWidget(length_);
  footer->addWidget(history);
  footer->addWidget(timeline_, 1);
  footer->addWidget(time_);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(kGap, 5, 12, 5);
  layout->setSpacing(3);
  layout->addLayout(makeHeader());
  layout->addLayout(middle, 1);
  layout->addWidget(reference_);
  layout->addWidget(sketch_);
  layout->addLayout(footer);
  name_->setEnabled(false);
  connect(name_, &QAction::triggered, this, [this] {
    if (view() == View::Spread) setView(View::Best);
    canvas_->nameMarked();
  });
  connect(canvas_, &TourCanvas::markChanged, this, [this] { setUndoable(undoable_, redoable_); });
  recolour();
  showCaption();
}

QLayout* MapPanel::makeHeader() {
  for (int index = 0; index < std::ssize(kViews); ++index) {
    QAction* action = views_->addAction(kViews[index].title);
    action->setObjectName(QString("view.") + kViews[index].name);
    action->setShortcut(Qt::Key_1 + index);
    action->setCheckable(true);
    action->setChecked(index == 0);
    connect(action, &QAction::triggered, this, [this, index] { setView(static_cast<View>(index)); });
    viewPicker_->addItem(kViews[index].title);
  }
  viewPicker_->setToolTip(
      tooltip("What the map shows of the run: its best tour, tours that are still hot, or how the chains "
              "agree. It changes no result."));
  routePicker_->addItems({"Closed tour", "Open path"});
  routePicker_->setToolTip(tooltip(
      "Whether the leg back to the first city counts. A change starts a new run from the best tour."));
  connect(viewPicker_, &QComboBox::activated, this,
          [this](int index) { views_->actions()[index]->trigger(); });
  connect(routePicker_, &QComboBox::activated, this, [this](int index) {
    const bool open = canvas_->map() != nullptr && canvas_->map()->problem().route.open;
    routePicker_->setCurrentIndex(open ? 1 : 0);  // it changes when the problem does
    if (open != (index == 1)) Q_EMIT routeChosen(!open);
  });

  auto* header = new QHBoxLayout;
  header->setSpacing(6);
  for (const auto& [picker, name] : {std::pair(viewPicker_, "View"), std::pair(routePicker_, "Route")}) {
    picker->setObjectName(QString(name).toLower());
    picker->setAccessibleName(name);
    picker->setItemDelegate(new QStyledItemDelegate(picker));  // the default one ignores the style sheet
    picker->setFixedWidth(picker == viewPicker_ ? 140 : 110);
    header->addWidget(picker);
  }
  caption_->setObjectName("mapCaption");
  caption_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  header->addWidget(caption_, 1);

  explain(*turn_, "a quarter turn clockwise");
  explain(*mirror_, "swap left and right");
  explain(*stops_, "the cities in the order of the tour, with its legs");
  mirror_->setCheckable(true);
  stops_->setCheckable(true);
  connect(turn_, &QAction::triggered, this, [this] { setOrientation(canvas_->orientation().turned()); });
  connect(mirror_, &QAction::triggered, this, [this] { setOrientation(canvas_->orientation().flipped()); });
  for (QAction* action : {turn_, mirror_, stops_}) header->addWidget(makeToolButton(action, 24));
  return header;
}

QLayout* MapPanel::makeToolStrip() {
  for (int index = 0; index < std::ssize(kTools); ++index) {
    QAction* action = tools_->addAction(kTools[index].title);
    action->setObjectName(kTools[index].id);
    action->setShortcut(kTools[index].key);
    action->setCheckable(true);
    action->setChecked(index == 0);
    explain(*action, kTools[index].hint);
    connect(action, &QAction::triggered, this, [this, index] { setTool(static_cast<Tool>(index)); });
  }
  undo_->setObjectName("undo");
  undo_->setShortcut(QKeySequence::Undo);
  redo_->setObjectName("redo");
  redo_->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
  explain(*undo_, "take back the last change to the cities or the route");
  explain(*redo_, "make that change again");

  auto* strip = new QVBoxLayout;
  strip->setSpacing(1);
  for (QAction* action : tools_->actions() + QList{undo_, redo_}) {
    if (action == undo_) strip->addStretch();
    strip->addWidget(makeToolButton(action, 26));
  }
  return strip;
}

void MapPanel::recolour() {
  for (QAction* action : tools_->actions() + QList{undo_, redo_, turn_, mirror_, stops_})
    action->setIcon(glyph(qPrintable(action->objectName()), theme().text));
}

void MapPanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) recolour();
  if (event->type() == QEvent::EnabledChange) setUndoable(undoable_, redoable_);
  QFrame::changeEvent(event);
}

void MapPanel::setUndoable(bool undo, bool redo) {
  undoable_ = undo;
  redoable_ = redo;
  undo_->setEnabled(undo && isEnabled());
  redo_->setEnabled(redo && isEnabled());
  name_->setEnabled(canvas_->marked() && isEnabled());
  for (QAction* action : {turn_, mirror_, stops_}) action->setEnabled(isEnabled());
  for (QActionGroup* group : {views_, tools_}) group->setEnabled(isEnabled());
}

void MapPanel::setProblem(const std::shared_ptr<const tour::Problem>& problem, bool edited) {
  if (!edited || problem->size() != canvas_->map()->problem().size()) canvas_->mark(std::nullopt);
  canvas_->setProblem(problem, edited);
  mirror_->setChecked(canvas_->orientation().mirrored);
  canvas_->forgetCities();
  routePicker_->setCurrentIndex(problem->route.open ? 1 : 0);
  if (!edited) setTool(Tool::Look);
}

void MapPanel::setScene(Scene scene) {
  if (scene.view == View::Spread) spread_->setSnapshot(*scene.snapshot);
  stack_->setCurrentIndex(scene.view == View::Spread ? 1 : 0);
  const bool changed = scene.view != canvas_->scene().view || !Throttle::thrifty();
  canvas_->setScene(std::move(scene));
  changed ? captionPace_.runNow() : captionPace_.request();
}

void MapPanel::setView(View view) {
  views_->actions()[static_cast<int>(view)]->setChecked(true);
  viewPicker_->setCurrentIndex(static_cast<int>(view));
  if (view == View::Spread) setTool(Tool::Look);
  Q_EMIT viewChanged();
}

void MapPanel::setTool(Tool tool) {
  tools_->actions()[static_cast<int>(tool)]->setChecked(true);
  canvas_->setTool(tool);
  if (tool != Tool::Look && view() == View::Spread) setView(View::Best);
  if (tool != Tool::Look) canvas_->setFocus();
  showCaption();
  Q_EMIT toolChanged();
}

void MapPanel::setOrientation(Orientation orientation) {
  canvas_->setOrientation(orientation);
  canvas_->forgetCities();
  mirror_->setChecked(canvas_->orientation().mirrored);
}

void MapPanel::showCaption() {
  const QString& said = canvas_->scene().caption;
  const bool hint = said.isEmpty() || canvas_->tool() != Tool::Look;
  const Scene& scene = canvas_->scene();
  const bool ofBest = scene.snapshot && (scene.view == View::Best || scene.view == View::Changes);
  length_->setHidden(!ofBest);
  if (ofBest) length_->setText(lengthWithUnit(scene.snapshot->length, canvas_->map()->problem()));
  caption_->setProperty("chrome", hint);
  caption_->setContent(hint ? kTools[static_cast<int>(canvas_->tool())].hint : said);
}

}  // namespace ks::ui
