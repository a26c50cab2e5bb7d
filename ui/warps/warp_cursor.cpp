#include "ui/warps/warp_cursor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/common/format.h"
#include "ui/warps/line_match.h"

namespace ks::ui {
namespace {

/// A line that has been changed keeps its distance from the last one above it that has not.
int lineAfterEdit(int line, const LineMatch& match) {
  for (int above = line; above > 0; --above)
    if (match.after(above) != 0) return match.after(above) + line - above;
  return line;
}

/// The sectors, wavefronts and addresses that need not have been.
std::int64_t excessOf(const warps::Counts& counts) {
  return counts.sectors() - counts.idealSectors + counts.wavefronts() - counts.idealWavefronts +
         counts.constantAddresses - counts.constantRequests;
}

/// The first of the steps from `first` to `last` that is most worth seeing, on `line` unless that is 0.
std::optional<int> bestStep(const WarpScene& scene, int first, int last, int line = 0) {
  std::optional<int> best;
  double most = -1;
  for (int index = first; index <= last; ++index) {
    if (line != 0 && scene.trace->steps[index].line != line) continue;
    const warps::Access* access = scene.accessAt(index);
    const double worth = scene.faultAt(index) != nullptr ? HUGE_VAL
                         : access != nullptr             ? 2 + wasteOf(*access) * access->cost.actual
                         : scene.isEvent(index)          ? 1
                                                         : 0;
    if (worth > most) {
      most = worth;
      best = index;
    }
  }
  return best;
}

/// A moment at which some warp runs the line, as far as the maps tell.
std::optional<warps::Moment> momentOnLine(const warps::Trace& trace, int line) {
  for (const warps::ArrayMap& map : trace.maps) {
    for (const warps::Use& use : map.cells) {
      if (use.reads > 0 && use.readLine == line) return use.firstRead;
      if (use.writes > 0 && use.writeLine == line) return use.lastWrite;
    }
  }
  return std::nullopt;
}

}  // namespace

void WarpCursor::setResult(std::shared_ptr<const warps::Result> result, const warps::Kernel& kernel) {
  if (coming_.result != nullptr) parked_ = goalToStay();
  asked_.reset();
  if (result == nullptr || !result->ran()) {
    coming_.result = nullptr;
    scene_ = {};
    goal_.reset();
    return;
  }

  const LineMatch match(coming_.source.join('\n'), text(kernel.source));
  const auto moved = [&match](int line) { return lineAfterEdit(line, match); };
  coming_.source = text(kernel.source).split('\n');
  coming_.ptx = text(kernel.ptx).split('\n');
  coming_.result = std::move(result);

  Goal goal = parked_.value_or(Goal{.aim = Goal::Aim::Opening});
  goal.place.line = moved(goal.place.line);
  const std::vector<warps::Fault> known = std::exchange(faults_, coming_.result->report.faults);
  const auto fresh = std::ranges::find_if(faults_, [&](const warps::Fault& fault) {
    return std::ranges::none_of(known, [&](const warps::Fault& old) {
      return old.kind == fault.kind && moved(old.line) == fault.line;
    });
  });
  if (fresh != faults_.end()) {
    goal = {.moment = fresh->moment};
  } else if (!scene_.empty() && !waiting() && scene_.faultAt(scene_.index) != nullptr) {
    // The fault on show may now happen at another moment.
    const auto same =
        std::ranges::find(faults_, moved(scene_.faultAt(scene_.index)->line), &warps::Fault::line);
    if (same != faults_.end()) goal = {.moment = same->moment};
  }
  pursue(goal);
}

void WarpCursor::setTrace(std::shared_ptr<const warps::Trace> trace) {
  if (!goal_) return;
  if (trace != nullptr && (trace->block != goal_->moment.block || trace->warp != goal_->moment.warp()))
    return;
  if (trace != nullptr && trace->steps.empty() && trace->totalSteps > 0 &&
      goal_->moment.step >= trace->totalSteps) {
    goal_->moment.step = trace->totalSteps - 1;  // the window lay past the warp's end
    return;
  }
  scene_ = coming_;
  scene_.trace = std::move(trace);
  asked_.reset();
  arrive(*std::exchange(goal_, std::nullopt));
}

void WarpCursor::goTo(const warps::Moment& moment) {
  pursue({.moment = moment});
}

void WarpCursor::goToLine(int line) {
  if (result() == nullptr || result()->report.lines.empty()) return;
  const int nearest = std::ranges::min(result()->report.lines, {}, [line](const warps::LineCounts& each) {
                        return std::pair(std::abs(std::int64_t{each.line} - line), -each.line);
                      }).line;
  if (!waiting() && !scene_.empty() && scene_.step().line == nearest) return;
  pursue({.aim = Goal::Aim::Line, .moment = moment(), .place = {nearest}});
}

void WarpCursor::goToWarp(int block, int warp) {
  Goal goal = goalToStay();
  goal.moment.block = block;
  goal.moment.thread = warp * warps::kLanes + goal.moment.lane();
  goal.redirected = true;  // the user has chosen this warp
  pursue(goal);
}

void WarpCursor::setLane(int lane) {
  if (!scene_.empty() && !waiting()) scene_.lane = std::clamp(lane, 0, warps::kLanes - 1);
}

void WarpCursor::advance(Stride stride, int direction) {
  if (scene_.empty() || waiting()) return;
  if (const std::optional<int> found = findNext(stride, direction)) {
    scene_.index = *found;
  } else if (hasMore(direction)) {
    pursue({.aim = Goal::Aim::Onward,
            .moment = scene_.momentAt(direction > 0 ? scene_.stepCount() : -1),
            .place = {scene_.step().line},
            .stride = stride,
            .direction = direction});
  }
}

bool WarpCursor::canAdvance(Stride stride, int direction) const {
  return !scene_.empty() && (hasMore(direction) || findNext(stride, direction));
}

warps::Moment WarpCursor::moment() const {
  if (goal_) return goal_->moment;
  return scene_.trace != nullptr ? scene_.momentAt(scene_.index) : warps::Moment{};
}

std::optional<warps::Moment> WarpCursor::takeRequest() {
  if (!goal_ || asked_ == goal_->moment) return std::nullopt;
  return asked_ = goal_->moment;
}

void WarpCursor::pursue(Goal goal) {
  if (result() == nullptr) return;
  const warps::Launch& launch = result()->launch;
  warps::Moment& at = goal.moment;
  at.block = static_cast<int>(std::clamp<std::int64_t>(at.block, 0, launch.grid.count() - 1));
  at.thread = std::clamp(at.thread, 0, launch.warpsInBlock() * warps::kLanes - 1);
  at.step = std::max<std::int64_t>(at.step, 0);

  const warps::Trace* trace = scene_.result == coming_.result ? scene_.trace.get() : nullptr;
  if (trace != nullptr && trace->block == at.block && trace->warp == at.warp() &&
      at.step >= trace->firstStep && (at.step < trace->firstStep + scene_.stepCount() || !hasMore(1))) {
    goal_.reset();
    asked_.reset();
    arrive(goal);
  } else {
    goal_ = goal;
  }
}

void WarpCursor::arrive(const Goal& goal) {
  scene_.lane = goal.moment.lane();
  scene_.index = 0;
  if (scene_.empty()) return;
  scene_.index = static_cast<int>(
      std::clamp<std::int64_t>(goal.moment.step - scene_.trace->firstStep, 0, scene_.stepCount() - 1));
  switch (goal.aim) {
    case Goal::Aim::Moment:
      break;
    case Goal::Aim::Opening:
      open(goal);
      break;
    case Goal::Aim::Line:
    case Goal::Aim::Place:
      arriveAtLine(goal);
      break;
    case Goal::Aim::Onward:
      // One more window is searched, and no more: an endless loop may have nothing to find.
      scene_.index =
          findFrom(scene_.index, goal.stride, goal.direction, goal.place.line).value_or(scene_.index);
  }
}

void WarpCursor::arriveAtLine(const Goal& goal) {
  const std::vector<warps::Step>& steps = scene_.trace->steps;
  const Place& place = goal.place;
  int seen = 0;
  for (int index = 0; goal.aim == Goal::Aim::Place && index < std::ssize(steps) && seen <= place.nth;
       ++index) {
    if (steps[index].line != place.line || steps[index].kind != place.kind) continue;
    scene_.index = index;
    ++seen;
  }
  if (seen > 0) return;

  const auto distance = [&](const warps::Step& step) { return std::abs(step.line - place.line); };
  const int nearest = std::ranges::min(steps, {}, distance).line;
  if (nearest != place.line && !goal.redirected) {
    if (const std::optional<warps::Moment> elsewhere = momentOnLine(*scene_.trace, place.line))
      return pursue({.moment = *elsewhere});
  }
  scene_.index = *bestStep(scene_, 0, scene_.stepCount() - 1, nearest);
}

void WarpCursor::open(const Goal& goal) {
  constexpr double kManyIdle = 0.2;
  const warps::Report& report = scene_.result->report;
  if (report.lines.empty()) return;
  const warps::LineCounts worst = std::ranges::max(report.lines, {}, [](const warps::LineCounts& each) {
    return std::pair(excessOf(each.counts), each.counts.sectors() + each.counts.wavefronts());
  });
  // Where no access wastes anything, these say more of a kernel than its busiest line does.
  for (int index = 0; excessOf(worst.counts) <= 0 && index < scene_.stepCount(); ++index) {
    const warps::Step& step = scene_.trace->steps[index];
    const warps::Access* access = scene_.accessAt(index);
    const bool contended = access != nullptr && access->kind == warps::Access::Kind::Atomic &&
                           access->cost.usedBytes < std::popcount(access->lanes) * access->bytes;
    if (contended || step.kind == warps::Step::Kind::Exchange ||
        (diverges(step) && report.counts.idleLanes() > kManyIdle)) {
      scene_.index = index;
      return;
    }
  }
  arriveAtLine({.aim = Goal::Aim::Line, .moment = goal.moment, .place = {worst.line}});
}

WarpCursor::Goal WarpCursor::goalToStay() const {
  if (goal_) return *goal_;
  if (scene_.empty()) return {.aim = Goal::Aim::Opening, .moment = moment()};
  const warps::Step& step = scene_.step();
  const auto nth = std::count_if(scene_.trace->steps.data(), &step, [&](const warps::Step& each) {
    return each.line == step.line && each.kind == step.kind;
  });
  // In a window of a long warp, the earlier times cannot be counted.
  return {.aim = hasMore(-1) ? Goal::Aim::Moment : Goal::Aim::Place,
          .moment = moment(),
          .place = {step.line, step.kind, static_cast<int>(nth)}};
}

std::optional<int> WarpCursor::findNext(Stride stride, int direction) const {
  return findFrom(scene_.index + direction, stride, direction, scene_.step().line);
}

std::optional<int> WarpCursor::findFrom(int first, Stride stride, int direction, int lineLeft) const {
  const std::vector<warps::Step>& steps = scene_.trace->steps;
  const auto within = [&](int index) { return index >= 0 && index < std::ssize(steps); };
  const auto isOn = [&](int index, int line) { return steps[index].line == line || steps[index].line == 0; };
  for (int index = first; within(index); index += direction) {
    if (stride == Stride::Instruction || (stride == Stride::Access && scene_.accessAt(index) != nullptr) ||
        (stride == Stride::Event && scene_.isEvent(index)))
      return index;
    if (stride != Stride::Line || isOn(index, lineLeft)) continue;
    int end = index;
    while (within(end + direction) && isOn(end + direction, steps[index].line)) end += direction;
    return bestStep(scene_, std::min(index, end), std::max(index, end), steps[index].line);
  }
  return std::nullopt;
}

bool WarpCursor::hasMore(int direction) const {
  const warps::Trace& trace = *scene_.trace;
  return direction < 0 ? trace.firstStep > 0 : trace.firstStep + scene_.stepCount() < trace.totalSteps;
}

}  // namespace ks::ui
