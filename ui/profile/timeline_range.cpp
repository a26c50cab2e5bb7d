#include "ui/profile/timeline_range.h"

#include <algorithm>
#include <cmath>

namespace ks::ui {
namespace {

using lab::Nanos;
using lab::Period;

constexpr Nanos kShortestView = 500;

}  // namespace

void TimelineRange::setTrace(const lab::Trace* trace) {
  trace_ = trace;
  zoom_.reset();
  atEnd_ = false;
  selection_ = {};
}

Period TimelineRange::view() const {
  if (blank()) return {};
  const Period whole = trace_->whole();
  if (!zoom_ || zoom_->length() >= whole.length()) return whole;
  const Nanos to = atEnd_ ? whole.to : std::min(zoom_->to, whole.to);
  return {to - zoom_->length(), to};
}

void TimelineRange::showPeriod(const Period& period) {
  if (blank()) return;
  const Nanos end = trace_->whole().to;
  const Nanos length = std::max(period.length(), kShortestView);
  if (length >= end) return fit();
  const Nanos from = std::clamp<Nanos>(period.from - (length - period.length()) / 2, 0, end - length);
  zoom_ = {from, from + length};
  atEnd_ = false;
  Q_EMIT viewChanged();
}

void TimelineRange::fit() {
  zoom_.reset();
  Q_EMIT viewChanged();
}

void TimelineRange::zoomAbout(Nanos pivot, double factor) {
  const Period seen = view();
  factor = std::min(factor, static_cast<double>(seen.length()) / kShortestView);
  const auto moved = [&](Nanos time) {
    return pivot + std::llround(static_cast<double>(time - pivot) / factor);
  };
  if (!seen.empty()) showPeriod({moved(seen.from), moved(seen.to)});
}

void TimelineRange::zoom(double factor) {
  const Period about = selection_.within(view()).empty() ? view() : selection_.within(view());
  zoomAbout(about.from + about.length() / 2, factor);
}

void TimelineRange::pan(double views) {
  const Nanos shift = std::llround(views * static_cast<double>(view().length()));
  showPeriod({view().from + shift, view().to + shift});
}

void TimelineRange::centreOn(double share) {
  if (blank()) return;
  const Nanos middle = std::llround(share * static_cast<double>(trace_->whole().to));
  const Nanos from = middle - view().length() / 2;
  showPeriod({from, from + view().length()});
}

void TimelineRange::followEnd() {
  if (blank()) return;
  showPeriod({trace_->whole().to - view().length(), trace_->whole().to});
  atEnd_ = true;
}

void TimelineRange::select(const Period& period) {
  if (blank()) return;
  selection_ = period.within(trace_->whole());
  Q_EMIT selectionChanged();
}

void TimelineRange::extendSelection(int direction) {
  const Nanos step = view().length() / 20;
  const Nanos middle = view().from + view().length() / 2;
  const Period old = selection_.empty() ? Period{middle, middle} : selection_;
  select(direction < 0 ? Period{old.from - step, old.to} : Period{old.from, old.to + step});
}

}  // namespace ks::ui
