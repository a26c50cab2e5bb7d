#include "ui/filter/timeline.h"

#include "ui/common/format.h"

namespace ks::ui {

void Timeline::reset(std::int64_t frames, int sampleRate) {
  frames_ = frames;
  sampleRate_ = sampleRate;
  first_ = 0;
  span_ = std::max(1.0, static_cast<double>(frames));
  playhead_ = 0;
  select({});
  Q_EMIT viewChanged();
  Q_EMIT playheadMoved();
}

filter::Range Timeline::visible() const {
  const auto first = static_cast<std::int64_t>(first_);
  return filter::Range{first, static_cast<std::int64_t>(std::ceil(first_ + span_)) - first}.overlap(
      {0, frames_});
}

void Timeline::show(double first, double span) {
  constexpr double kFewestFrames = 12;
  const double all = std::max(1.0, static_cast<double>(frames_));
  span = std::clamp(span, std::min(kFewestFrames, all), all);
  first = std::clamp(first, 0.0, all - span);
  if (first == first_ && span == span_) return;
  first_ = first;
  span_ = span;
  Q_EMIT viewChanged();
}

void Timeline::zoom(double factor, double around) {
  const double share = (around - first_) / span_;
  {
    const QSignalBlocker quiet(this);
    show(first_, span_ / factor);  // which may come up against a limit
    show(around - share * span_, span_);
  }
  Q_EMIT viewChanged();
}

void Timeline::zoom(double factor) {
  zoom(factor, playhead_ > 0 && inView(playhead_) ? static_cast<double>(playhead_) : first_ + span_ / 2);
}

void Timeline::fitSelection() {
  if (!selection_) return;
  const auto count = static_cast<double>(selection_->count);
  show(static_cast<double>(selection_->first) - 0.05 * count, 1.1 * count);
}

void Timeline::select(filter::Range range, bool settled) {
  range = range.overlap({0, frames_});
  const std::optional<filter::Range> wanted = range.count > 0 ? std::optional(range) : std::nullopt;
  if (wanted == selection_ && settled == settled_) return;
  selection_ = wanted;
  settled_ = settled;
  Q_EMIT selectionChanged(settled);
}

QString Timeline::describeSelection() const {
  if (!selection_) return "the whole recording";
  const double resolution =
      std::clamp(static_cast<double>(selection_->count) / 100, 1.0, std::max(1.0, sampleRate_ / 100.0));
  return clock(static_cast<double>(selection_->first), resolution) + " to " +
         clock(static_cast<double>(selection_->end()), resolution);
}

void Timeline::seek(std::int64_t frame) {
  playhead_ = std::clamp<std::int64_t>(frame, 0, frames_);
  Q_EMIT playheadMoved();
  Q_EMIT sought(playhead_);
}

void Timeline::advance(std::int64_t frame) {
  if (frame == playhead_) return;
  const bool readable = span_ >= sampleRate_;  // shorter pages would only flicker
  if (readable && inView(playhead_) && !inView(frame)) show(static_cast<double>(frame) - 0.02 * span_, span_);
  playhead_ = frame;
  Q_EMIT playheadMoved();
}

bool Timeline::inView(std::int64_t frame) const {
  return static_cast<double>(frame) >= first_ && static_cast<double>(frame) <= first_ + span_;
}

QString Timeline::clock(double frame, double resolution) const {
  const double decimals = std::ceil(-std::log10(resolution / sampleRate_) - 1e-9);
  return formatClock(frame / sampleRate_, static_cast<int>(std::clamp(decimals, 0.0, 7.0)));
}

}  // namespace ks::ui
