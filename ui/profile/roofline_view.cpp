#include "ui/profile/roofline_view.h"

#include <QAction>
#include <QKeyEvent>
#include <algorithm>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"
#include "ui/profile/lab_tables.h"
#include "ui/profile/roofline_chart.h"

namespace ks::ui {
namespace {

QString rooflineCaptionOf(const lab::Ceilings& ceilings) {
  QString caption = "Ceilings measured on " + text(ceilings.device.label());
  if (ceilings.toCard > 0 && ceilings.fromCard > 0) {
    caption += QString(" · bus %1 in, %2 out")
                   .arg(formatRate(ceilings.toCard, "B"), formatRate(ceilings.fromCard, "B"));
  }
  return caption;
}

constexpr const char* kListUse = "Up and Down choose a kernel, and Enter opens its card.";

}  // namespace

RooflineView::RooflineView()
    : picker_(makePicker("Roofline device")),
      caption_(new ElidedLabel("muted")),
      chart_(new RooflineChart),
      list_(makeRooflineList(scene_)) {
  setObjectName("roofline");
  setAccessibleName("Roofline");
  markViewControl(picker_, "The device whose ceilings and kernels are plotted.");
  describeView(list_, kListUse);
  describeView(
      chart_,
      "Up and Down choose a kernel. Ctrl and the arrows move a pointer, which reads out what is under it.");
  picker_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  picker_->hide();
  caption_->setObjectName("rooflineCaption");
  QAction* again = makeAction(this, "measureCeilings", "Measure the ceilings again", {}, "Measure again",
                              "Runs the short loops that find the ceilings once more.");

  auto* header = new QHBoxLayout;
  header->setSpacing(kGap);
  header->addWidget(picker_);
  header->addWidget(caption_, 1);
  header->addWidget(makeSmallButton(again));
  header->addStrut(24);
  auto* left = new QVBoxLayout;
  left->setSpacing(2);
  left->addLayout(header);
  left->addWidget(chart_, 1);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(2 * kGap);
  layout->addLayout(left, 58);
  layout->addWidget(list_, 42);

  chart_->installEventFilter(this);
  list_->installEventFilter(this);
  connect(list_, &BarTable::chosen, this, &RooflineView::choose);
  connect(list_, &BarTable::opened, this,
          [this](int entry) { Q_EMIT opened(lab::Kernel(scene_.entries[entry].kernel)); });
  connect(again, &QAction::triggered, this, &RooflineView::calibrationRequested);
  connect(picker_, &QComboBox::activated, this, [this](int index) {
    if (index < 0 || index >= std::ssize(devices_)) return;
    chosenDevice_ = devices_[index].id();
    present();
  });
}

void RooflineView::setKernels(std::vector<lab::Kernel> kernels) {
  kernels_ = std::move(kernels);
  if (kernels_.empty()) chosenDevice_.clear();
  present();
}

void RooflineView::setCeilings(std::vector<lab::Ceilings> ceilings) {
  ceilings_ = std::move(ceilings);
  present();
}

void RooflineView::select(const lab::Kernel& kernel) {
  chosen_ = kernel;
  chosenDevice_ = kernel.device.id();
  present();
}

void RooflineView::setWaiting(const QString& line) {
  waiting_ = line;
  present();
}

void RooflineView::showEvent(QShowEvent* /*event*/) {
  present();
}

const Device* RooflineView::offerDevices() {
  std::vector<Device> devices;
  const auto add = [&devices](const Device& device) {
    if (std::ranges::find(devices, device.id(), &Device::id) == devices.end()) devices.push_back(device);
  };
  for (const lab::Kernel& kernel : kernels_) add(kernel.device);
  if (devices.empty()) {
    for (const lab::Ceilings& ceilings : ceilings_) add(ceilings.device);
  }
  std::ranges::sort(devices, {}, [](const Device& device) {
    return std::pair(device.backend == Backend::Cpu, device.index);
  });

  if (!std::ranges::equal(devices, devices_, {}, &Device::id, &Device::id)) {
    picker_->clear();
    for (const Device& device : devices)
      picker_->addItem(device.backend == Backend::Cpu ? "CPU" : QString("CUDA %1").arg(device.index));
    picker_->setVisible(devices.size() > 1);
  }
  devices_ = std::move(devices);
  if (devices_.empty()) return nullptr;
  const auto chosen = std::ranges::find(devices_, chosenDevice_, &Device::id);
  const int index = chosen == devices_.end() ? 0 : static_cast<int>(chosen - devices_.begin());
  if (index != picker_->currentIndex()) picker_->setCurrentIndex(index);
  return &devices_[index];
}

void RooflineView::present() {
  if (!isVisible()) return;
  const Device* device = offerDevices();
  scene_ = device != nullptr ? RooflineScene::of(*device, kernels_, ceilings_) : RooflineScene();
  if (chosen_) scene_.selected = scene_.indexOf(*chosen_);
  const QString waiting = waiting_.isEmpty() ? "The ceilings have not been measured yet." : waiting_;
  caption_->setContent(scene_.ceilings ? rooflineCaptionOf(*scene_.ceilings)
                                       : (device != nullptr ? text(device->label()) + " · " : "") + waiting);
  chart_->setScene(scene_);
  list_->refresh(scene_.selected);
  describeView(list_, scene_.selected >= 0 ? scene_.entries[scene_.selected].description() : kListUse);
  list_->setVisible(!scene_.entries.empty());
}

void RooflineView::choose(int entry) {
  const lab::Kernel kernel = scene_.entries[entry].kernel;
  select(kernel);
  Q_EMIT selected(kernel);
}

void RooflineView::keyPressEvent(QKeyEvent* event) {
  const int last = static_cast<int>(scene_.entries.size()) - 1;
  if (last < 0 || !(chart_->hasFocus() || list_->hasFocus())) return event->ignore();
  switch (event->key()) {
    case Qt::Key_Up:
      return choose(std::max(scene_.selected - 1, 0));
    case Qt::Key_Down:
      return choose(std::min(scene_.selected + 1, last));
    case Qt::Key_Home:
      return choose(0);
    case Qt::Key_End:
      return choose(last);
    case Qt::Key_Return:
    case Qt::Key_Enter:
      if (scene_.selected >= 0) Q_EMIT opened(lab::Kernel(scene_.entries[scene_.selected].kernel));
      return;
    default:
      event->ignore();
  }
}

bool RooflineView::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    // The window has shortcuts of its own for some of these.
    constexpr std::array kKeys{Qt::Key_Up,  Qt::Key_Down,   Qt::Key_Home,
                               Qt::Key_End, Qt::Key_Return, Qt::Key_Enter};
    const auto* key = static_cast<QKeyEvent*>(event);
    if ((key->modifiers() & ~Qt::KeypadModifier) == Qt::NoModifier &&
        std::ranges::count(kKeys, key->key()) > 0)
      event->accept();
    return false;
  }
  const bool twice = event->type() == QEvent::MouseButtonDblClick;
  if (!twice && event->type() != QEvent::MouseButtonPress) return false;
  const auto* mouse = static_cast<QMouseEvent*>(event);
  if (watched != chart_ || mouse->button() != Qt::LeftButton) return false;
  const int entry = chart_->entryAt(mouse->position());
  if (entry < 0) return false;
  const lab::Kernel kernel = scene_.entries[entry].kernel;
  if (entry != scene_.selected || !twice) choose(entry);
  if (twice) Q_EMIT opened(kernel);
  return true;
}

}  // namespace ks::ui
