#include "ui/common/banner.h"

#include <QToolButton>

#include "ui/common/widgets.h"

namespace ks::ui {

Banner::Banner(Tone tone) : label_(makeLabel("", "")) {
  setObjectName("banner");
  setProperty("severe", tone == Tone::Error);
  label_->setObjectName(tone == Tone::Error ? "errorText" : "noteText");
  label_->setWordWrap(true);
  label_->setMinimumWidth(1);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);

  auto* close = new QToolButton;
  close->setProperty("role", "flat");
  close->setIcon(QIcon(":/icons/close.svg"));
  close->setAccessibleName("Close");
  connect(close, &QToolButton::clicked, this, &QWidget::hide);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 5, 6, 5);
  layout->addWidget(label_, 1);
  layout->addWidget(close, 0, Qt::AlignTop);
  hide();
}

void Banner::setMessage(const QString& message) {
  if (message == label_->text()) return;
  label_->setText(message);
  setHidden(message.isEmpty());
}

}  // namespace ks::ui
