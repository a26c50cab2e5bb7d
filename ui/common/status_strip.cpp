#include "ui/common/status_strip.h"

#include "ui/common/format.h"

namespace ks::ui {

StatusStrip::StatusStrip() {
  constexpr int kHeight = 18;
  server_->setObjectName("serverLine");
  server_->setProperty("private", true);
  server_->setMinimumWidth(1);
  device_->setObjectName("deviceLine");
  activity_->setObjectName("activity");
  memory_->setToolTip(
      tooltip("What the engines hold, by the memory ledger. It returns to zero after every run."));
  progress_->setRange(0, 1000);
  progress_->setTextVisible(false);
  progress_->setFixedSize(160, 6);
  cancel_->setObjectName("cancelButton");
  cancel_->setFixedHeight(kHeight);  // or the map would shift whenever a run starts or ends
  cancel_->setText("Cancel");
  cancel_->setToolTip(tooltip("Stop reading the file, or else end the run and keep what it has found"));
  progress_->setAccessibleName("Progress");
  cancel_->setProperty("role", "flat");
  connect(cancel_, &QToolButton::clicked, this, &StatusStrip::cancelled);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(10, 0, 10, 0);
  layout->setSpacing(14);
  layout->addStrut(kHeight);
  layout->addWidget(server_);
  server_->hide();
  layout->addWidget(device_, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{activity_, progress_, cancel_, memory_})
    layout->addWidget(widget);
}

void StatusStrip::setServer(const QString& name, const QString& details) {
  constexpr int kMostWidth = 190;
  server_->setHidden(name.isEmpty());
  if (name.isEmpty()) return server_->clear();
  server_->setText(server_->fontMetrics().elidedText(name.simplified(), Qt::ElideRight, kMostWidth) +
                   details);
  server_->setToolTip(tooltip(name + "\nThe server, its card, and the delay there and back."));
}

void StatusStrip::setMemory(std::size_t bytes) {
  memory_->setText("Engine memory: " + (bytes == 0 ? "none" : formatShort(static_cast<double>(bytes)) + "B"));
}

void StatusStrip::showBusy(const QString& activity, double share) {
  activity_->setText(activity);
  progress_->setValue(static_cast<int>(share * progress_->maximum()));
  progress_->show();
  cancel_->show();
}

void StatusStrip::showIdle(const QString& status) {
  activity_->setText(status);
  progress_->hide();
  cancel_->hide();
}

}  // namespace ks::ui
