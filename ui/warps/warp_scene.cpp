#include "ui/warps/warp_scene.h"

#include <algorithm>

#include "ui/common/theme.h"

namespace ks::ui {

warps::Moment WarpScene::momentAt(int step) const {
  return {trace->block, trace->warp * warps::kLanes + lane, trace->firstStep + step};
}

const warps::Access* WarpScene::accessAt(int step) const {
  const int found = trace->steps[step].access;
  return found >= 0 && trace->accesses[found].lanes != 0 ? &trace->accesses[found] : nullptr;
}

const warps::Fault* WarpScene::faultAt(int step) const {
  for (const warps::Fault& fault : result->report.faults) {
    // The instruction at which a launch ends may not have been run.
    const std::int64_t at = std::min(fault.moment.step, trace->totalSteps - 1);
    if (fault.moment.block == trace->block && fault.moment.warp() == trace->warp &&
        at == trace->firstStep + step)
      return &fault;
  }
  return nullptr;
}

bool WarpScene::isEvent(int step) const {
  const warps::Step& found = trace->steps[step];
  return accessAt(step) != nullptr || diverges(found) || found.kind == warps::Step::Kind::Barrier ||
         found.kind == warps::Step::Kind::Exchange || faultAt(step) != nullptr;
}

QString WarpScene::instruction() const {
  return ptx.value(step().ptxLine - 1).section("//", 0, 0).section(';', 0, 0).simplified();
}

int WarpScene::nextLineOf(warps::Mask lanes) const {
  for (int later = index + 1; later < stepCount(); ++later) {
    const warps::Step& next = trace->steps[later];
    // A bare jump only leads on to where the lanes are going.
    const bool passing = next.kind == warps::Step::Kind::Branch && next.taken == next.active;
    if ((next.active & lanes) != 0 && next.line > 0 && !passing) return next.line;
  }
  return 0;
}

std::vector<int> lanesIn(warps::Mask lanes) {
  std::vector<int> found;
  for (; lanes != 0; lanes &= lanes - 1) found.push_back(std::countr_zero(lanes));
  return found;
}

const warps::Array* arrayOf(const warps::Access& access, int lane, const warps::Result& result) {
  const int array = access.arrays[lane];
  return array >= 0 && array < std::ssize(result.report.arrays) ? &result.report.arrays[array] : nullptr;
}

warps::Mask strayLanes(const warps::Access& access, const warps::Result& result) {
  warps::Mask stray = 0;
  for (const int lane : lanesIn(access.lanes)) {
    const warps::Array* array = arrayOf(access, lane, result);
    if (array == nullptr || access.offsets[lane] < 0 || access.offsets[lane] > array->bytes - access.bytes)
      stray |= maskOfLane(lane);
  }
  return stray;
}

warps::Mask misalignedLanes(const warps::Access& access, const warps::Result& result) {
  warps::Mask misaligned = 0;
  for (const int lane : lanesIn(access.lanes & ~strayLanes(access, result))) {
    if ((arrayOf(access, lane, result)->start + access.offsets[lane]) % access.bytes != 0)
      misaligned |= maskOfLane(lane);
  }
  return misaligned;
}

bool mixesSpaces(const warps::Access& access, const warps::Result& result) {
  return std::ranges::any_of(lanesIn(access.lanes & ~strayLanes(access, result)),
                             [&](int lane) { return arrayOf(access, lane, result)->space != access.space; });
}

double wasteOf(const warps::Access& access) {
  const warps::Cost& cost = access.cost;
  const bool counted = access.space == warps::Space::Global ||
                       (access.space != warps::Space::Local && access.kind != warps::Access::Kind::Atomic);
  return counted && cost.actual > cost.ideal ? 1 - 1.0 * cost.ideal / cost.actual : 0;
}

int columnsOf(int array, const warps::Result& result) {
  const std::vector<warps::Buffer>& buffers = result.launch.buffers;
  return array >= 0 && array < std::ssize(buffers) ? buffers[array].columns : 0;
}

QColor numberColour(std::int64_t number) {
  constexpr std::array kBands{7, 0, 3, 9, 1, 5, 8, 2};
  return theme().band(kBands.at(number % kBands.size()));
}

QColor laneColour(int lane) {
  return theme().band(lane, warps::kLanes);
}

}  // namespace ks::ui
