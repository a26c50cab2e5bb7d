#include "ui/filter/gain_faders.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/common/format.h"
#include "ui/common/ink.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

constexpr double kFaderStepDb = 0.5;
constexpr int kSwitchPitch = 17;
constexpr int kTrackMargin = 8;

QString signedDecibels(double decibels) {
  return (decibels > 0 ? "+" : "") +
         (decibels == std::round(decibels) ? formatCount(decibels) : formatDecibels(decibels));
}

}  // namespace

GainFaders::GainFaders() {
  setObjectName("gainFaders");
  setAccessibleName("Gains");
  setFocusPolicy(Qt::StrongFocus);
  setMinimumHeight(104);
}

void GainFaders::setGains(const BandNames& names, filter::Gains gains) {
  names_ = names;
  gains_ = std::move(gains);
  gains_.bands.resize(names.size());
  chosen_ = std::clamp(chosen_, columns().first(), std::max(columns().first(), columns().last()));
  update();
}

filter::Gain GainFaders::gain(int slot) const {
  return slot < 0 ? gains_.below : (slot < names_.size() ? gains_.bands[slot] : gains_.above);
}

bool GainFaders::silenced(int slot) const {
  const bool anySolo =
      gains_.below.solo || gains_.above.solo || std::ranges::any_of(gains_.bands, &filter::Gain::solo);
  return gain(slot).mute || (anySolo && !gain(slot).solo);
}

void GainFaders::setGain(int slot, const filter::Gain& gain) {
  if (names_.size() == 0) return;
  filter::Gain& held = slot < 0 ? gains_.below : (slot < names_.size() ? gains_.bands[slot] : gains_.above);
  if (std::exchange(held, gain) == gain) return;
  update();
  Q_EMIT gainsChanged();
}

void GainFaders::reset() {
  setGains(names_, {});
  Q_EMIT gainsChanged();
}

void GainFaders::choose(int slot) {
  if (slot < columns().first() || slot > columns().last() || std::exchange(chosen_, slot) == slot) return;
  update();
  Q_EMIT chosenChanged();
}

void GainFaders::setDecibels(int slot, double decibels) {
  filter::Gain changed = gain(slot);
  changed.decibels = decibels + 0.0;  // never minus zero
  setGain(slot, changed);
}

void GainFaders::nudge(int slot, double decibels) {
  const double now = gain(slot).decibels;
  setDecibels(slot, std::clamp(now + decibels, std::min(now, -kReachDb), std::max(now, kReachDb)));
}

double GainFaders::yOf(double decibels) const {
  const double length = height() - 2 * kSwitchPitch - 2 * kTrackMargin;
  return kTrackMargin + length * (1 - std::clamp(decibels / kReachDb, -1.0, 1.0)) / 2;
}

double GainFaders::decibelsAt(double y) const {
  const double decibels = kReachDb * (yOf(0) - y) / (yOf(0) - yOf(kReachDb));
  return std::clamp(kFaderStepDb * std::round(decibels / kFaderStepDb), -kReachDb, kReachDb);
}

QRectF GainFaders::switchBox(int slot, int rowFromBottom) const {
  const int top = height() - rowFromBottom * kSwitchPitch;
  return columns().box(slot, 0.85, 30, top, top + kSwitchPitch - 2);
}

void GainFaders::paintScale(QPainter& painter) const {
  const auto label = [&](double y, const QString& content) {
    painter.drawText(QRectF(0, y - 7, BandColumns::kGutter - 6, 14), Qt::AlignRight | Qt::AlignVCenter,
                     content);
  };
  painter.setPen(theme().muted);
  for (const double decibels : {-kReachDb, -kReachDb / 2, 0.0, kReachDb / 2, kReachDb}) {
    const double y = std::round(yOf(decibels));
    painter.fillRect(QRectF(BandColumns::kGutter, y, width(), 1),
                     decibels == 0 ? theme().border : theme().grid);
    label(y, decibels == 0 ? "0 dB" : signedDecibels(decibels));
  }
  label(muteBox(0).center().y(), "Mute");
  label(soloBox(0).center().y(), "Solo");
}

void GainFaders::paintSwitch(QPainter& painter, const QRectF& box, const char* letter, bool on,
                             const QColor& colour) const {
  const double radius = std::min(3.0, box.width() / 4);
  painter.setPen(Qt::NoPen);
  painter.setBrush(on ? colour : blend(theme().field, theme().border, 0.45));
  painter.drawRoundedRect(box, radius, radius);
  painter.setPen(on ? inkOn(colour) : theme().muted);
  if (box.width() >= 12) painter.drawText(box, Qt::AlignCenter, letter);
}

void GainFaders::paintFader(QPainter& painter, int slot) const {
  const BandColumns place = columns();
  const filter::Gain setting = gain(slot);
  const QColor colour = blend(place.isBand(slot) ? theme().band(slot, names_.size()) : theme().muted,
                              theme().faint, silenced(slot) ? 0.85 : 0);
  const double y = std::round(yOf(setting.decibels));
  const double zero = std::round(yOf(0));
  painter.fillRect(place.box(slot, 0.25, 2, yOf(kReachDb), yOf(-kReachDb)), theme().border);
  painter.fillRect(place.box(slot, 0.5, 4, std::min(y, zero), std::max(y, zero)), withAlpha(colour, 0.8));

  const bool figure = place.pitch() >= 42;
  const double half = figure ? 7 : (place.pitch() >= 12 ? 4 : 2);
  const QRectF handle = place.box(slot, 0.85, figure ? 36 : 24, y - half, y + half + 1);
  const double radius = std::min(4.0, handle.width() / 4);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawRoundedRect(handle, radius, radius);
  painter.setPen(inkOn(colour));
  if (figure) painter.drawText(handle, Qt::AlignCenter, signedDecibels(setting.decibels));
  paintSwitch(painter, muteBox(slot), "M", setting.mute, theme().rose);
  paintSwitch(painter, soloBox(slot), "S", setting.solo, theme().warm);
}

void GainFaders::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setFont(smallFont());
  if (names_.size() > 0)
    painter.fillRect(columns().box(chosen_, 1, 1000, 0, height()),
                     withAlpha(theme().hover, hasFocus() ? 1 : 0.55));
  paintScale(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  for (int slot = columns().first(); slot <= columns().last(); ++slot) paintFader(painter, slot);
}

void GainFaders::mousePressEvent(QMouseEvent* event) {
  constexpr double kHandleReach = 8;
  if (event->button() != Qt::LeftButton || event->pos().x() < BandColumns::kGutter) return;
  const double y = event->position().y();
  choose(columns().slotAt(event->position().x()));
  filter::Gain changed = gain(chosen_);
  if (y >= muteBox(chosen_).top()) {
    bool& flag = y >= soloBox(chosen_).top() ? changed.solo : changed.mute;
    flag = !flag;
    return setGain(chosen_, changed);
  }
  const double offset = y - yOf(changed.decibels);
  grip_ = std::abs(offset) <= kHandleReach && !event->modifiers().testFlag(Qt::ShiftModifier) ? offset : 0;
}

void GainFaders::mouseMoveEvent(QMouseEvent* event) {
  if (!grip_) return;
  const double decibels = decibelsAt(event->position().y() - *grip_);
  if (event->modifiers().testFlag(Qt::ShiftModifier)) {
    // The hand draws a curve, and may pass several faders between two events.
    const int from = chosen_;
    const int to = columns().slotAt(event->position().x());
    const double start = gain(from).decibels;
    for (int slot = std::min(from, to) + 1; slot < std::max(from, to); ++slot)
      setDecibels(slot, decibelsAt(yOf(std::lerp(start, decibels, 1.0 * (slot - from) / (to - from)))));
    choose(to);
  }
  setDecibels(chosen_, decibels);
}

void GainFaders::mouseReleaseEvent(QMouseEvent* /*event*/) {
  grip_.reset();
}

void GainFaders::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->position().y() >= muteBox(0).top()) return mousePressEvent(event);
  if (event->pos().x() >= BandColumns::kGutter) setDecibels(columns().slotAt(event->position().x()), 0);
}

void GainFaders::wheelEvent(QWheelEvent* event) {
  constexpr int kNotch = 120;
  const auto [notches, rest] = std::div(wheelRest_ + event->angleDelta().y(), kNotch);
  wheelRest_ = rest;
  choose(columns().slotAt(event->position().x()));
  nudge(chosen_, kFaderStepDb * notches);
}

void GainFaders::keyPressEvent(QKeyEvent* event) {
  constexpr double kPageDb = 3;
  switch (event->key()) {
    case Qt::Key_Left:
      return choose(chosen_ - 1);
    case Qt::Key_Right:
      return choose(chosen_ + 1);
    case Qt::Key_Up:
      return nudge(chosen_, kFaderStepDb);
    case Qt::Key_Down:
      return nudge(chosen_, -kFaderStepDb);
    case Qt::Key_PageUp:
      return nudge(chosen_, kPageDb);
    case Qt::Key_PageDown:
      return nudge(chosen_, -kPageDb);
    case Qt::Key_0:
      return setDecibels(chosen_, 0);
    default:
      QWidget::keyPressEvent(event);
  }
}

}  // namespace ks::ui
