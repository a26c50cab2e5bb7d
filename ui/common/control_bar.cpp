#include "ui/common/control_bar.h"

#include <QAbstractItemView>
#include <QKeyEvent>
#include <QLabel>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QToolButton>

#include "ui/common/format.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

QToolButton* makeButton(QAction* action) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setObjectName(action->objectName() + "Button");
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setIconSize({18, 14});  // the spare width parts the glyph from the text
  return button;
}

void addIconButton(QHBoxLayout& layout, QAction* action) {
  if (action == nullptr) return;
  QToolButton* button = makeButton(action);
  button->setToolButtonStyle(Qt::ToolButtonIconOnly);
  button->setProperty("bare", true);
  button->setIconSize({16, 16});
  layout.addWidget(button);
}

/// It gives its room up in a narrow window.
class PickerLabel final : public QLabel {
 public:
  explicit PickerLabel(const QString& words) : QLabel(words) { setProperty("role", "muted"); }

  QSize minimumSizeHint() const override { return {1, QLabel::minimumSizeHint().height()}; }

 protected:
  void paintEvent(QPaintEvent* event) override {
    if (width() >= sizeHint().width()) QLabel::paintEvent(event);
  }
};

void addPicker(QHBoxLayout& layout, QComboBox* picker, const QString& label, int width) {
  picker->setObjectName(label.toLower());
  picker->setAccessibleName(label);
  picker->setFixedWidth(width);
  picker->setItemDelegate(new QStyledItemDelegate(picker));  // the default one ignores the style sheet
  layout.addSpacing(6);
  layout.addWidget(new PickerLabel(label));
  layout.addWidget(picker);
}

void addChoice(QComboBox& picker, const QString& title, const QString& value, const QString& help) {
  picker.addItem(title, value);
  picker.setItemData(picker.count() - 1, tooltip(help), Qt::ToolTipRole);
}

void showChoice(QComboBox& picker, const QString& value, const QString& purpose) {
  picker.setCurrentIndex(std::max(0, picker.findData(value)));
  picker.setToolTip(tooltip(purpose) + picker.currentData(Qt::ToolTipRole).toString());
  picker.view()->setMinimumWidth(picker.view()->sizeHintForColumn(0) + 2 * kGap);
}

}  // namespace

ControlBar::ControlBar(const QStringList& workbenches, const Controls& controls) {
  setObjectName("controlBar");
  tabs_->setObjectName("workbenches");
  tabs_->setDrawBase(false);
  tabs_->setUsesScrollButtons(false);
  tabs_->setAccessibleName("Workbenches");
  const QStringList helps{"Find a short tour through cities, by annealing many tours at once",
                          "Split a sound into bands with FIR filters, and measure and mix them",
                          "Train a classifier that answers with the nearest of its prototypes",
                          "Write a CUDA kernel, and watch the 32 lanes of its warps"};
  for (const QString& name : workbenches) {
    const int index = tabs_->addTab(name);
    tabs_->setTabToolTip(index, tooltip(helps.value(index, name)));
  }

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(10, 4, 10, kGap);
  layout->setSpacing(6);
  addIconButton(*layout, controls.home);
  layout->addWidget(tabs_);
  layout->addSpacing(6);
  layout->addWidget(makeButton(controls.open));
  controls.samples->menuAction()->setToolTip(tooltip("Load a built-in input, and run it"));
  layout->addWidget(makeButton(controls.samples->menuAction()));
  layout->addStretch();
  addPicker(*layout, device_, "Device", 132);
  addPicker(*layout, method_, "Method", 100);
  layout->addSpacing(6);
  QToolButton* run = makeButton(controls.run);
  run->setProperty("role", "primary");
  layout->addWidget(run);
  for (QAction* action : {controls.pause, controls.step, controls.stop})
    layout->addWidget(makeButton(action));
  addIconButton(*layout, controls.record);
  addIconButton(*layout, controls.figure);

  tabs_->installEventFilter(this);
  connect(tabs_, &QTabBar::tabBarClicked, this, [this](int index) {
    if (isIdle() && index == tabs_->currentIndex()) Q_EMIT workbenchChosen(index);
  });
  connect(tabs_, &QTabBar::currentChanged, this, &ControlBar::workbenchChosen);
  connect(device_, &QComboBox::activated, this, [this] {
    const std::string id = device_->currentData().toString().toStdString();
    if (id != Device::model().id()) Q_EMIT deviceChosen(DeviceChoice::parse(id));
  });
  connect(method_, &QComboBox::activated, this,
          [this] { Q_EMIT methodChosen(method_->currentData().toString()); });
}

void ControlBar::setWorkbench(int index) {
  const QSignalBlocker quiet(tabs_);
  tabs_->setCurrentIndex(index);
  // A tab bar always has a current tab, so the style sheet hides the mark.
  if (isIdle() == (index < 0)) return;
  tabs_->setProperty("idle", index < 0);
  tabs_->style()->unpolish(tabs_);
  tabs_->style()->polish(tabs_);
  tabs_->update();
}

bool ControlBar::isIdle() const {
  return tabs_->property("idle").toBool();
}

bool ControlBar::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::KeyPress || !isIdle()) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  if (key != Qt::Key_Space && key != Qt::Key_Return && key != Qt::Key_Enter) return false;
  Q_EMIT workbenchChosen(tabs_->currentIndex());
  return true;
}

void ControlBar::setDevices(const DeviceList* devices, const DeviceChoice& chosen) {
  device_->clear();
  const char* automatic =
      devices == nullptr ? "Auto" : (devices->cards.empty() ? "Auto (CPU)" : "Auto (CUDA)");
  addChoice(*device_, automatic, "auto", "The first CUDA device if there is one, else the CPU.");
  addChoice(*device_, "CPU", "cpu", devices == nullptr ? "All cores." : text(devices->cpu.label()));
  QString value = chosen.kind == DeviceChoice::Kind::Cpu ? "cpu" : "auto";
  for (const Device& card : devices == nullptr ? std::vector<Device>() : devices->cards) {
    addChoice(*device_, QString("CUDA %1").arg(card.index), text(card.id()), text(card.label()));
    const bool first = chosen.index < 0 && value == "auto";
    if (chosen.kind == DeviceChoice::Kind::Cuda && (first || chosen.index == card.index))
      value = text(card.id());
  }
  showChoice(*device_, value, "Where the work is done. A run under way starts again there.");
}

void ControlBar::showModelAsDevice() {
  const QString id = text(Device::model().id());
  device_->clear();
  addChoice(*device_, "Model", id, "A model of a card. It needs no GPU, and gives counts but no times.");
  showChoice(*device_, id, "Where the work is done.");
}

void ControlBar::setMethods(std::span<const MethodInfo> methods, std::string_view chosen) {
  method_->clear();
  for (const MethodInfo& method : methods)
    addChoice(*method_, method.name == "auto" ? "Auto" : text(method.name), text(method.name),
              text(method.summary));
  showChoice(*method_, text(chosen), "Which program does the work. A run under way starts again with it.");
}

}  // namespace ks::ui
