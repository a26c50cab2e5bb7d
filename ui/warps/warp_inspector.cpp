#include "ui/warps/warp_inspector.h"

#include <QEvent>
#include <QSpinBox>
#include <algorithm>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/widgets.h"
#include "ui/warps/array_map_view.h"
#include "ui/warps/lanes_view.h"
#include "ui/warps/mask_ribbon.h"
#include "ui/warps/warp_cursor.h"

namespace ks::ui {
namespace {

using Stride = WarpCursor::Stride;

constexpr int kPlayMs = 600;

QSpinBox* makeCounter(const QString& id, const QString& name, const QString& help) {
  auto* field = new QSpinBox;
  field->setObjectName(id);
  field->setAccessibleName(name);
  field->setToolTip(tooltip(help));
  field->setLocale(QLocale::c());
  field->setButtonSymbols(QAbstractSpinBox::NoButtons);
  field->setAlignment(Qt::AlignRight);
  field->setKeyboardTracking(false);
  field->setFixedHeight(24);
  return field;
}

/// The array of the step's access, or else of the nearest one before or after it.
ArrayMapView::Choice arrayInUse(const WarpScene& scene) {
  for (const int direction : {-1, 1}) {
    for (int step = scene.index; !scene.empty() && step >= 0 && step < scene.stepCount(); step += direction) {
      const warps::Access* access = scene.accessAt(step);
      if (access == nullptr || access->space == warps::Space::Local) continue;
      const int array =
          access->arrays[hasLane(access->lanes, scene.lane) ? scene.lane : std::countr_zero(access->lanes)];
      if (array >= 0) return {array, access->kind != warps::Access::Kind::Load};
    }
  }
  return {scene.result != nullptr ? scene.result->output : -1, true};
}

}  // namespace

WarpInspector::WarpInspector()
    : cursor_(std::make_unique<WarpCursor>()),
      lanes_(new LanesView),
      ribbon_(new MaskRibbon),
      map_(new ArrayMapView),
      block_(makeCounter("inspectedBlock", "Block",
                         "The block to follow, counted through the grid with x fastest")),
      warp_(makeCounter("inspectedWarp", "Warp", "The warp to follow, within its block")),
      array_(makePicker("Map")),
      colours_(makePicker("Map colours")),
      below_(new QWidget) {
  setObjectName("warpInspector");
  makeActions();

  auto* row = new QHBoxLayout(below_);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(12);
  row->addWidget(ribbon_, 3);
  row->addWidget(makeMapPanel(), 2);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(6);
  layout->addWidget(makeControls());
  layout->addWidget(lanes_, 13);
  layout->addWidget(below_, 7);

  connect(lanes_, &LanesView::laneChosen, this, [this](int lane) {
    cursor_->setLane(lane);
    present();
  });
  connect(ribbon_, &MaskRibbon::momentChosen, this, &WarpInspector::goTo);
  connect(map_, &ArrayMapView::momentChosen, this, &WarpInspector::goTo);
  player_.setInterval(kPlayMs);
  player_.callOnTimeout(this, &WarpInspector::playOn);
  showIcons();
  present();
}

WarpInspector::~WarpInspector() = default;

void WarpInspector::makeActions() {
  const auto add = [this](const QString& id, const QString& title, const QKeySequence& keys,
                          const QString& brief, const QString& help, const auto& work) {
    QAction* action = makeAction(this, id, title, keys, brief, help);
    action->setShortcutContext(Qt::WidgetShortcut);
    connect(action, &QAction::triggered, this, work);
    steps_ << action;
    return action;
  };
  add("previousLine", "Previous Li&ne", {"Shift+Left"}, "‹ Line", "Back to the line that the warp ran before",
      [this] { stepLine(-1); });
  add("previousAccess", "Previous A&ccess", Qt::Key_Left, "‹ Access",
      "Back to the warp's last access to memory", [this] { stepAccess(-1); });
  play_ = add("playWarp", "&Play the Warp", Qt::Key_Space, "Play",
              "Play the warp's accesses, divergent branches and barriers, or pause",
              [this](bool on) { setPlaying(on); });
  add("nextAccess", "Next &Access", Qt::Key_Right, "Access ›", "On to the warp's next access to memory",
      [this] { stepAccess(1); });
  add("nextLine", "Next &Line", {"Shift+Right"}, "Line ›", "On to the next line that the warp runs",
      [this] { stepLine(1); });
  play_->setCheckable(true);
  lanes_->addActions(steps_);
  map_->addActions(steps_);
  ribbon_->addActions({steps_.front(), play_, steps_.back()});  // its arrows go by instruction
}

QWidget* WarpInspector::makeControls() {
  auto* controls = new QWidget;
  auto* row = new QHBoxLayout(controls);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(4);
  for (QSpinBox* field : {block_, warp_}) {
    row->addWidget(makeLabel(field->accessibleName(), "muted"));
    for (const bool up : {false, true}) {
      const QString name = (up ? "Next " : "Previous ") + field->accessibleName().toLower();
      QAction* action = makeAction(field, idOf(name), name, {}, up ? "+" : "−");
      connect(action, &QAction::triggered, field, up ? &QSpinBox::stepUp : &QSpinBox::stepDown);
      QToolButton* button = makeSmallButton(action);
      button->setProperty("role", "tool");
      button->setAccessibleName(name);
      button->setToolTip(tooltip("Follow the " + name.toLower()));
      button->setFixedSize(18, 24);
      if (up) row->addWidget(field);
      row->addWidget(button);
    }
    field->setWrapping(true);
    connect(field, &QSpinBox::valueChanged, this, [this] {
      cursor_->goToWarp(block_->value(), warp_->value());
      present();
    });
    row->addSpacing(4);
  }
  row->addStretch();
  for (QAction* action : steps_) {
    QToolButton* button = makeSmallButton(action);
    button->setAccessibleName(action->text().remove('&'));
    button->setFixedHeight(24);
    if (action == play_) {
      button->setProperty("role", "primary");
      button->setToolButtonStyle(Qt::ToolButtonIconOnly);
      button->setFixedWidth(32);
    }
    row->addWidget(button);
  }
  markChrome({controls});
  return controls;
}

QWidget* WarpInspector::makeMapPanel() {
  array_->addItem("This access", -1);
  colours_->addItems({"By warp", "By block", "By lane", "By count"});
  markViewControl(array_, "Which array the map shows, and whether its reads or its writes");
  markViewControl(colours_, "What the map's colours tell apart");
  auto* pickers = new QWidget;
  auto* row = new QHBoxLayout(pickers);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(4);
  for (QComboBox* picker : {array_, colours_}) {
    picker->setProperty("role", "small");
    picker->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    picker->setMaximumWidth(170);
    connect(picker, &QComboBox::activated, this, &WarpInspector::showMap);
    row->addWidget(picker, picker == array_ ? 6 : 5);
  }
  row->setAlignment(Qt::AlignTop);
  markChrome({pickers});

  auto* panel = new QWidget;
  panel->setMinimumWidth(215);
  auto* layout = new QVBoxLayout(panel);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(2);
  layout->addWidget(map_, 1);
  layout->addWidget(pickers);
  return panel;
}

void WarpInspector::setResult(std::shared_ptr<const warps::Result> result, const warps::Kernel& kernel) {
  setPlaying(false);
  note_ = "The kernel has not run, so there are no lanes to show.";
  cursor_->setResult(std::move(result), kernel);
  offerArrays();
  present();
}

void WarpInspector::setTrace(std::shared_ptr<const warps::Trace> trace) {
  cursor_->setTrace(std::move(trace));
  const warps::Trace* shown = waiting() ? nullptr : cursor_->scene().trace.get();
  for (int item = array_->count() - 1; shown != nullptr && item > 0; --item) {
    if (std::ranges::count(shown->maps, array_->itemData(item).toInt() / 2, &warps::ArrayMap::array) == 0)
      array_->removeItem(item);
  }
  present();
}

void WarpInspector::clear(const QString& note) {
  setPlaying(false);
  note_ = note;
  *cursor_ = {};
  present();
}

void WarpInspector::goTo(const warps::Moment& moment) {
  setPlaying(false);
  cursor_->goTo(moment);
  present();
}

void WarpInspector::goToLine(int line) {
  const warps::Moment before = moment();
  cursor_->goToLine(line);
  if (moment() == before && !waiting()) return;
  setPlaying(false);
  present();
}

warps::Moment WarpInspector::moment() const {
  return cursor_->moment();
}

bool WarpInspector::waiting() const {
  return cursor_->waiting();
}

QString WarpInspector::sentence() const {
  return cursor_->scene().empty() ? QString() : wordsOf(cursor_->scene()).sentence;
}

std::vector<warps::Moment> WarpInspector::accessMoments() const {
  const WarpScene& scene = cursor_->scene();
  std::vector<warps::Moment> moments;
  for (int step = 0; !scene.empty() && step < scene.stepCount(); ++step)
    if (scene.accessAt(step) != nullptr) moments.push_back(scene.momentAt(step));
  return moments;
}

void WarpInspector::stepLine(int direction) {
  setPlaying(false);
  cursor_->advance(Stride::Line, direction);
  present();
}

void WarpInspector::stepAccess(int direction) {
  setPlaying(false);
  cursor_->advance(Stride::Access, direction);
  present();
}

void WarpInspector::setPlaying(bool playing) {
  playing = playing && !cursor_->scene().empty();
  play_->setChecked(playing);
  if (playing == player_.isActive()) return;
  showIcons();
  if (!playing) return player_.stop();
  player_.start();
  if (cursor_->canAdvance(Stride::Event, 1)) return playOn();
  cursor_->goTo({moment().block, moment().thread, 0});
  present();
}

void WarpInspector::playOn() {
  if (waiting()) return;
  cursor_->advance(Stride::Event, 1);
  if (!waiting() && !cursor_->canAdvance(Stride::Event, 1)) setPlaying(false);
  present();
}

void WarpInspector::present() {
  const WarpScene& scene = cursor_->scene();
  const warps::Result* result = cursor_->result();
  for (QSpinBox* field : {block_, warp_}) {
    const QSignalBlocker quiet(field);
    const bool blocks = field == block_;
    const int count = result == nullptr ? 1
                      : blocks          ? static_cast<int>(result->launch.grid.count())
                                        : result->launch.warpsInBlock();
    const int value = blocks ? moment().block : moment().warp();
    if (field->maximum() != count - 1) field->setMaximum(count - 1);
    if (field->value() != value) field->setValue(value);
    field->setFixedWidth(fontMetrics().horizontalAdvance(
                             QString(std::max<qsizetype>(2, QString::number(count - 1).size()), '0')) +
                         18);
  }
  block_->parentWidget()->setEnabled(result != nullptr);
  // They stay enabled at the ends, or the focus would leave a button that has been pressed.
  for (QAction* action : steps_) action->setEnabled(!scene.empty());

  const QString note = result == nullptr ? note_
                       : waiting()       ? "Following the warp…"
                       : scene.trace == nullptr
                           ? "This warp could not be followed."
                           : "This warp never ran: a fault ended the launch before its turn.";
  lanes_->setScene(scene, note);
  ribbon_->setScene(scene);
  showMap();
  below_->setHidden(scene.empty() && !waiting());

  if (const std::optional<warps::Moment> wanted = cursor_->takeRequest()) {
    Q_EMIT traceWanted(*wanted);
  } else if (!waiting() && !scene.empty()) {
    Q_EMIT stepShown(scene.step().line, scene.step().ptxLine);
  }
}

void WarpInspector::offerArrays() {
  const warps::Result* result = cursor_->result();
  if (result == nullptr) return;
  const QString chosen = array_->currentText();
  while (array_->count() > 1) array_->removeItem(1);
  for (int index = 0; index < std::ssize(result->report.arrays); ++index) {
    const warps::Array& array = result->report.arrays[index];
    if (array.space == warps::Space::Local) continue;
    array_->addItem(oneLine(array.name) + ": reads", 2 * index);
    if (array.space != warps::Space::Constant)
      array_->addItem(oneLine(array.name) + ": writes", 2 * index + 1);
  }
  array_->setCurrentIndex(std::max(0, array_->findText(chosen)));
}

void WarpInspector::showMap() {
  const WarpScene& scene = cursor_->scene();
  if (!scene.empty() && scene.result.get() != cursor_->result()) return;  // the picker has the new arrays
  const int chosen = array_->currentData().toInt();
  ArrayMapView::Choice choice =
      chosen < 0 ? arrayInUse(scene) : ArrayMapView::Choice{chosen / 2, chosen % 2 == 1};
  choice.colours = static_cast<ArrayMapView::Colours>(colours_->currentIndex());
  map_->setScene(scene, choice);
}

void WarpInspector::showIcons() {
  play_->setIcon(glyph(play_->isChecked() ? "pause" : "run", theme().onAccent));
}

void WarpInspector::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange && play_ != nullptr) showIcons();
  QWidget::changeEvent(event);
}

/// With a focus proxy, Tab would go round and round in here.
void WarpInspector::focusInEvent(QFocusEvent* /*event*/) {
  lanes_->setFocus();
}

void WarpInspector::hideEvent(QHideEvent* /*event*/) {
  setPlaying(false);
}

}  // namespace ks::ui
