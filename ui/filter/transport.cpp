#include "ui/filter/transport.h"

#include <QEvent>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::ui {

Transport::Transport(const FilterActions& actions, Timeline& timeline)
    : actions_(actions), timeline_(timeline), wave_(new InputWave(timeline)) {
  setObjectName("card");
  setAccessibleName("Input");
  markChrome({clock_, whyNot_});
  clock_->setObjectName("playClock");
  whyNot_->setObjectName("whyNoPlayback");
  caption_->setObjectName("timelineCaption");
  caption_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

  auto* header = new QHBoxLayout;
  header->setSpacing(4);
  for (QAction* action : {actions.play, actions.rewind, actions.loop, actions.original}) {
    QToolButton* button = makeSmallButton(action);
    if (action != actions.original) button->setToolButtonStyle(Qt::ToolButtonIconOnly);
    if (action == actions.play) button->setProperty("role", "primary");
    button->setFixedSize(action == actions.original ? 104 : 32, 24);
    header->addWidget(button);
  }
  header->addSpacing(kGap);
  header->addWidget(clock_);
  header->addWidget(whyNot_, 1);
  header->addWidget(caption_, 1);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(12, 6, 12, 4);
  layout->setSpacing(4);
  layout->addLayout(header);
  layout->addWidget(wave_, 1);

  connect(&timeline, &Timeline::playheadMoved, this, &Transport::showClock);
  connect(&timeline, &Timeline::selectionChanged, this, &Transport::showCaption);
  connect(wave_, &TimeView::pointed, this, [this](const QString& readout) {
    readout.isEmpty() ? showCaption() : caption_->setContent(readout);
  });
  recolour();
  showClock();
  showCaption();
}

void Transport::setPlayback(bool playing, const QString& whyNot) {
  playing_ = playing;
  for (QAction* action : {actions_.play, actions_.rewind, actions_.loop, actions_.original})
    action->setEnabled(whyNot.isEmpty() && timeline_.frames() > 0);
  actions_.play->setText(playing ? "&Pause Playback" : "&Play");
  whyNot_->setContent(whyNot);
  recolour();
}

void Transport::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) recolour();
  QFrame::changeEvent(event);
}

void Transport::recolour() {
  actions_.play->setIcon(glyph(playing_ ? "pause" : "run", theme().onAccent));
  actions_.rewind->setIcon(glyph("stop", theme().text));
  actions_.loop->setIcon(glyph("loop", theme().text));
}

void Transport::showClock() {
  const auto frames = static_cast<double>(timeline_.frames());
  const double resolution = std::min(timeline_.sampleRate() / 100.0, std::max(1.0, frames / 100));
  const QString length = timeline_.clock(frames, resolution);
  // As wide as it can ever be, so that changing digits do not lay the window out again.
  clock_->setFixedWidth(clock_->fontMetrics().horizontalAdvance('0') *
                        static_cast<int>(2 * length.size() + 2));
  clock_->setText(timeline_.clock(static_cast<double>(timeline_.playhead()), resolution) + " / " + length);
}

void Transport::showCaption() {
  caption_->setProperty("chrome", !timeline_.selection());
  caption_->setContent(timeline_.selection() ? "selected: " + timeline_.describeSelection()
                                             : "click to seek, drag to select, scroll to zoom");
}

}  // namespace ks::ui
