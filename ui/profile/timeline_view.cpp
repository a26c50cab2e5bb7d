#include "ui/profile/timeline_view.h"

#include <QPainter>

#include "ui/common/figure_mode.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/profile/timeline_gestures.h"

namespace ks::ui {
namespace {

using lab::Nanos;
using lab::Period;

constexpr int kHeadingWidth = 128;
constexpr int kAxisHeight = 20;
constexpr int kScrollerHeight = 9;
constexpr int kTallestLane = 84;

QString describeUsage(const lab::Usage& usage) {
  return QString("busy %1, idle %2\n%3")
      .arg(formatPercent(1 - usage.idle), formatPercent(usage.idle),
           describeUsageGaps(usage.gaps, usage.longestGap));
}

QString describePeriod(const Period& period) {
  return formatSpan(lab::toMs(period.length())) + ", from " +
         formatInstant(period.from, period.length() / 10, period.to);
}

}  // namespace

TimelineView::TimelineView() : PaintedView("timelineLanes"), gestures_(new TimelineGestures(*this)) {
  setAccessibleName("Timeline lanes");
  setAccessibleDescription(
      "Plus and minus zoom, and 0 shows the whole run. Left and Right pan, and with Shift they select. Z "
      "zooms to "
      "the selection and Escape drops it. Home goes to the start, and End follows the run.");
  setMinimumSize(300, 70);
  setFocusPolicy(Qt::StrongFocus);
  connect(&range_, &TimelineRange::viewChanged, this, [this] {
    redraw();
    Q_EMIT rangeChanged();
  });
  connect(&range_, &TimelineRange::selectionChanged, this, [this] {
    update();
    Q_EMIT rangeChanged();
  });
  connect(gestures_, &TimelineGestures::selected, this, &TimelineView::selected);
  connect(gestures_, &TimelineGestures::opened, this, &TimelineView::opened);
}

void TimelineView::setTrace(const lab::Trace* trace) {
  trace_ = trace;
  range_.setTrace(trace);
  gestures_->cancelDrag();
  usage_.clear();
  redraw();
}

void TimelineView::setUsage(const std::vector<lab::LaneStatistics>& lanes) {
  usage_ = lanes;
  update();
}

void TimelineView::choose(const KernelChoice& kernel) {
  chosen_ = kernel;
  redraw();
}

void TimelineView::redraw() {
  refresh();
  update();
}

QRect TimelineView::plot() const {
  return rect().adjusted(kHeadingWidth, kAxisHeight, -1, -kScrollerHeight);
}

int TimelineView::fullHeight() const {
  return kAxisHeight + kScrollerHeight +
         kTallestLane * std::max(blank() ? 0 : static_cast<int>(trace_->lanes().size()), 2);
}

double TimelineView::xOf(Nanos time) const {
  const Period seen = view();
  return plot().left() + plot().width() * static_cast<double>(time - seen.from) /
                             static_cast<double>(std::max<Nanos>(seen.length(), 1));
}

Nanos TimelineView::timeAt(double x) const {
  return view().from +
         std::llround((x - plot().left()) / plot().width() * static_cast<double>(view().length()));
}

QRect TimelineView::laneBox(const lab::LaneId& lane) {
  settle();
  const auto strip = std::ranges::find(strips_, lane, &LaneStrip::id);
  return strip == strips_.end() ? QRect() : strip->box();
}

const lab::Usage* TimelineView::usageOf(const lab::LaneId& lane) const {
  const auto found = std::ranges::find(usage_, lane, &lab::LaneStatistics::lane);
  return found == usage_.end() ? nullptr : &found->usage;
}

void TimelineView::arrange() {
  strips_.clear();
  inks_.clear();
  if (blank()) return;
  for (const lab::TracedKernel& kernel : trace_->kernels())
    inks_.push_back({text(kernel.name), colourOf(kernel), chosen_.is(kernel)});
  const QRect area = plot();
  const int pitch = std::clamp(area.height() / static_cast<int>(trace_->lanes().size()), 2, kTallestLane);
  const int space = std::clamp(pitch / 7, 1, 6);
  for (int top = area.top(); const lab::Lane& lane : trace_->lanes()) {
    strips_.emplace_back(lane, unfolded(), view(),
                         QRect(area.left(), top + space, area.width(), pitch - space), pixelRatio(*this),
                         inks_);
    top += pitch;
  }
}

void TimelineView::draw(QPainter& painter) {
  if (blank() || strips_.empty()) return;
  painter.setRenderHint(QPainter::Antialiasing, false);
  drawAxis(painter);
  for (const LaneStrip& strip : strips_) {
    drawHeading(painter, strip);
    strip.paint(painter, inks_);
  }
  drawFolded(painter);
  drawSelection(painter);
  drawScroller(painter);
}

void TimelineView::drawAxis(QPainter& painter) const {
  const Period seen = view();
  const QRect area = plot();
  const double perPixel = static_cast<double>(seen.length()) / area.width();
  const double widest = widthOf(formatInstant(seen.to, roundStep(60 * perPixel), seen.to), painter.font());
  const Nanos step = roundStep(std::max(widest + 24, 64.0) * perPixel);
  painter.fillRect(area.left(), area.top() - 1, area.width(), 1,
                   hasFocus() ? theme().accent : theme().border);
  paintText(painter, {0, 0, area.left() - 30.0, 15}, "Time in the run", theme().muted);
  for (Nanos tick = (seen.from + step - 1) / step * step; tick <= seen.to; tick += step) {
    const double x = std::floor(xOf(tick));
    painter.fillRect(QRectF(x, area.top() - 5, 1, 4), theme().faint);
    const QString label = formatInstant(tick, step, seen.to);
    const double half = widthOf(label, painter.font()) / 2;
    if (x + half <= width()) paintText(painter, {x - half, 0, 2 * half, 15}, label, theme().muted);
  }
}

void TimelineView::drawHeading(QPainter& painter, const LaneStrip& strip) const {
  const QRectF box(0, strip.box().top(), kHeadingWidth - 7, strip.box().height());
  if (box.height() < 9) return;
  painter.fillRect(QRectF(0, box.top(), 3, box.height()), strip.id().onCpu() ? theme().faint : theme().green);
  paintText(painter, box.adjusted(8, -2, 0, 2), text(strip.id().name()), theme().text);
  if (const lab::Usage* usage = usageOf(strip.id())) {
    const double busy = 1 - usage->idle;
    const QString share = busy > 0 && busy < 0.01
                              ? "<1%"
                              : (busy < 1 && busy > 0.99 ? "99%" : QString::number(qRound(100 * busy)) + "%");
    paintText(painter, box.adjusted(0, -2, 0, 2), share, theme().muted, Qt::AlignRight);
  }
}

void TimelineView::drawFolded(QPainter& painter) const {
  if (unfolded().from <= view().from) return;
  QRectF box(plot().topLeft(),
             QPointF(xOf(std::min(unfolded().from, view().to)), strips_.back().box().bottom() + 1));
  painter.fillRect(box, withAlpha(theme().card, 0.3));
  if (unfolded().from < view().to)
    painter.fillRect(QRectF(box.right(), box.top(), 1, box.height()), theme().text);
  const QString label = firstThatFits(
      {formatCount(static_cast<double>(trace_->folded())) + " older events, summarised", "summarised"},
      box.width() - 16, painter.font());
  const double width = widthOf(label, painter.font()) + 10;
  if (width > box.width()) return;
  const QRectF plate(box.right() - width, box.top(), width, 16);
  painter.fillRect(plate, theme().noteFill);
  paintText(painter, plate, label, theme().text, Qt::AlignHCenter);
}

void TimelineView::drawSelection(QPainter& painter) const {
  const Period seen = range_.selection().within(view());
  if (seen.empty()) return;
  const QRectF area(plot().topLeft(), strips_.back().box().bottomRight() + QPoint(1, 1));
  const double left = std::round(xOf(seen.from));
  const double right = std::round(xOf(seen.to));
  const QColor veil = withAlpha(theme().card, 0.55);
  painter.fillRect(QRectF(area.topLeft(), QPointF(left, area.bottom())), veil);
  painter.fillRect(QRectF(QPointF(right, area.top()), area.bottomRight()), veil);
  for (const double x : {left, right}) painter.fillRect(QRectF(x - 1, 0, 2, area.bottom()), theme().accent);
  const QString label = formatSpan(lab::toMs(range_.selection().length()));
  const double width = std::max(widthOf(label, painter.font()) + 10, right - left);
  const QRectF plate(std::min((left + right - width) / 2, area.right() - width), 0, width, 16);
  painter.fillRect(plate, theme().accent);
  paintText(painter, plate, label, theme().onAccent, Qt::AlignHCenter);
}

void TimelineView::drawScroller(QPainter& painter) const {
  if (view() == trace_->whole()) return;
  const QRectF track(plot().left(), height() - 5, plot().width(), 4);
  const double scale = track.width() / static_cast<double>(trace_->whole().length());
  const double width = std::max(static_cast<double>(view().length()) * scale, 8.0);
  const double left = std::min(static_cast<double>(view().from) * scale, track.width() - width);
  painter.fillRect(track, theme().grid);
  painter.fillRect(QRectF(track.left() + left, track.top(), width, track.height()), theme().accent);
}

TimelineView::Hit TimelineView::hitAt(const QPointF& point) const {
  if (blank()) return {};
  for (const LaneStrip& strip : strips_) {
    const auto lane = std::ranges::find(trace_->lanes(), strip.id(), &lab::Lane::id);
    if (point.y() < strip.box().top() || point.y() > strip.box().bottom() + 1 ||
        lane == trace_->lanes().end())
      continue;
    if (point.x() < plot().left()) return {&*lane};
    return {&*lane, lane->eventAt(timeAt(point.x()), 2 * view().length() / plot().width())};
  }
  return {};
}

const lab::TracedKernel* TimelineView::kernelAt(const QPointF& point) {
  settle();
  const Hit hit = hitAt(point);
  return hit.event < 0 ? nullptr : &trace_->kernels()[hit.lane->event(hit.event).kernel];
}

QString TimelineView::describeEvent(const lab::Lane& lane, std::int64_t index) const {
  const lab::TracedKernel& kernel = trace_->kernels()[lane.event(index).kernel];
  const lab::EventDetail& detail = lane.detail(index);
  QStringList lines{text(kernel.name), describePeriod(lane.event(index).period())};
  if (kernel.isStep()) return lines.join('\n') + "\nIt contains the worker's stages and its waits.";
  constexpr std::array kActivities{Activity::Kernel, Activity::LibraryCall, Activity::Copy,
                                   Activity::CpuStage};
  const TimingTable::Row row{.activity = kActivities[static_cast<int>(kernel.kind)], .shape = detail.shape()};
  lines << text(row.shapeText());
  const double seconds = lab::toMs(lane.event(index).duration()) / 1e3;
  const auto inBytes = [](double bytes) { return formatShort(bytes) + (bytes < 999.5 ? " B" : "B"); };
  if (detail.bytes > 0) lines << inBytes(detail.bytes) + ", at " + inBytes(detail.bytes / seconds) + "/s";
  if (detail.operations > 0)
    lines << formatShort(detail.operations) + " operations, " + formatShort(detail.operations / seconds) +
                 " a second";
  return lines.join('\n');
}

QString TimelineView::describe(const QPointF& point) const {
  const Hit hit = hitAt(point);
  if (hit.lane == nullptr) return {};
  if (hit.event >= 0) return describeEvent(*hit.lane, hit.event);
  const QString name = text(hit.lane->id().name());
  if (point.x() < plot().left()) {
    const lab::Usage* usage = usageOf(hit.lane->id());
    return usage == nullptr ? name : name + ": " + describeUsage(*usage);
  }
  const Nanos time = timeAt(point.x());
  if (time < std::max(unfolded().from, hit.lane->foldedUntil()))
    return "Summarised: of these older events, only each kernel's calls and time are kept.";
  const Period gap = hit.lane->gapAt(time, unfolded());
  return gap.empty() ? QString() : name + ": idle for " + describePeriod(gap);
}

}  // namespace ks::ui
