#include "ui/common/banner.h"

#include <QPushButton>
#include <QToolButton>

#include "ui/common/format.h"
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
  close->setAccessibleName(tone == Tone::Error ? "Close the error" : "Close the note");
  close->setToolTip(tooltip("Put this message away"));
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
  offer({});
  setHidden(message.isEmpty());
}

void Banner::offer(const Buttons& offers) {
  for (QWidget* button : std::exchange(buttons_, {})) {
    button->hide();
    button->deleteLater();  // it may be the one whose click has brought us here
  }
  auto* row = static_cast<QHBoxLayout*>(layout());
  for (const Button& offer : offers) {
    auto* button = new QPushButton(offer.title);
    button->setObjectName(offer.title);
    button->setToolTip(tooltip("Try again in this way"));
    connect(button, &QPushButton::clicked, this, offer.act);
    row->insertWidget(row->count() - 1, button, 0, Qt::AlignTop);
    button->show();
    buttons_.push_back(button);
  }
}

}  // namespace ks::ui
