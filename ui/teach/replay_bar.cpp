#include "ui/teach/replay_bar.h"

#include <QEvent>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/track.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

QString nameOf(double speed) {
  return QString::number(speed, 'g', 3) + "×";
}

}  // namespace

ReplayBar::ReplayBar()
    : source_(new ElidedLabel("small")),
      takes_(makePicker("Take")),
      play_(new QToolButton),
      track_(new Track("Position in the recording", &Theme::accent)),
      clock_(makeLabel("", "small")),
      speeds_(makePicker("Replay speed")) {
  setObjectName("replayBar");
  setAccessibleName("Recording");
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  source_->setObjectName("replaySource");
  clock_->setObjectName("replayClock");
  takes_->setToolTip(tooltip("Which of the recording's runs and races to play"));
  takes_->setMaximumWidth(260);
  takes_->hide();
  play_->setObjectName("replayPlay");
  play_->setProperty("role", "primary");
  play_->setProperty("compact", true);
  play_->setFixedSize(32, 24);
  track_->setObjectName("replayPosition");
  track_->setToolTip(tooltip("Go to any moment of the recorded run. Every panel shows what it showed then."));
  speeds_->setToolTip(
      tooltip("How fast the recording plays. The timings shown stay those that were measured."));
  for (const double speed : {0.01, 0.03, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0})
    speeds_->addItem(nameOf(speed), speed);
  for (QComboBox* picker : {takes_, speeds_}) {
    picker->setProperty("role", "small");
    picker->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  }
  auto* close = new QToolButton;
  close->setObjectName("replayClose");
  close->setProperty("role", "tool");
  close->setFixedSize(24, 24);
  close->setIcon(QIcon(":/icons/close.svg"));
  close->setAccessibleName("Close the recording");
  close->setToolTip(tooltip("Close the recording, and go back to running on this computer"));

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(kGap, 3, 4, 3);
  row->setSpacing(kGap);
  row->addWidget(makeLabel("RECORDING", "badge"), 0, Qt::AlignVCenter);
  row->addWidget(source_, 2);
  row->addWidget(takes_);
  row->addWidget(play_);
  row->addWidget(track_, 1);
  row->addWidget(clock_);
  row->addWidget(speeds_);
  row->addWidget(close);

  connect(play_, &QToolButton::clicked, this, &ReplayBar::playToggled);
  connect(close, &QToolButton::clicked, this, &ReplayBar::closed);
  connect(track_, &Track::valueChanged, this, [this] { Q_EMIT sought(track_->share() * length_); });
  connect(takes_, &QComboBox::activated, this, &ReplayBar::takeChosen);
  connect(speeds_, &QComboBox::activated, this,
          [this] { Q_EMIT speedChosen(speeds_->currentData().toDouble()); });
  setSpeed(1);
  setPosition(0, 0, false);
  showPlayButton();
}

void ReplayBar::setRecording(const QString& name, const QString& device, const QString& date) {
  // The device comes first, since a long line loses its end.
  QStringList parts{device.isEmpty() ? "" : "Measured on " + device, date, name};
  parts.removeAll("");
  source_->setContent(parts.join(" · "));
}

void ReplayBar::setTakes(const QStringList& titles, int chosen) {
  QStringList listed;
  for (int index = 0; index < takes_->count(); ++index) listed << takes_->itemText(index);
  if (listed != titles) {
    takes_->clear();
    takes_->addItems(titles);
  }
  takes_->setCurrentIndex(chosen);
  takes_->setHidden(titles.size() < 2);
}

void ReplayBar::setPosition(double seconds, double length, bool playing) {
  length_ = length;
  track_->setEnabled(length > 0);
  track_->showShare(length > 0 ? seconds / length : 0);
  const int decimals = length < 1 ? 3 : (length < 60 ? 2 : 0);
  const QString end = formatClock(length, decimals);
  // As wide as it can ever be, so that changing digits do not move the track.
  clock_->setFixedWidth(clock_->fontMetrics().horizontalAdvance('0') * static_cast<int>(2 * end.size() + 1));
  clock_->setText(formatClock(seconds, decimals) + " / " + end);
  if (std::exchange(playing_, playing) != playing) showPlayButton();
}

void ReplayBar::setSpeed(double speed) {
  int index = 0;
  while (index < speeds_->count() && speeds_->itemData(index).toDouble() < speed) ++index;
  if (speeds_->findText(nameOf(speed)) < 0) speeds_->insertItem(index, nameOf(speed), speed);
  speeds_->setCurrentText(nameOf(speed));
}

void ReplayBar::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) showPlayButton();
  QFrame::changeEvent(event);
}

void ReplayBar::showPlayButton() {
  play_->setIcon(glyph(playing_ ? "pause" : "run", theme().onAccent));
  play_->setAccessibleName(playing_ ? "Pause the recording" : "Play the recording");
  play_->setToolTip(tooltip(playing_ ? "Hold the recording at this moment" : "Play the recording from here"));
}

}  // namespace ks::ui
