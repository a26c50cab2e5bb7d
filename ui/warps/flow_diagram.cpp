// The steps that touch no memory: arithmetic, branches, barriers and shuffles.

#include <algorithm>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/warps/lane_diagram.h"
#include "ui/warps/step_wording.h"

namespace ks::ui {
namespace {

constexpr double kTargetHeight = 32;

/// A box with a text, into which the lanes run side by side.
void addTarget(LaneDiagram& diagram, const QRectF& rect, warps::Mask lanes, const QString& content,
               bool code) {
  diagram.boxes.push_back({rect, theme().field, theme().muted});
  diagram.labels.push_back({rect.adjusted(6, 0, -6, 0), content, theme().text, 12, Qt::AlignHCenter, code});
  const std::vector<int> members = lanesIn(lanes);
  const auto count = static_cast<double>(members.size());
  const double pitch = std::min(diagram.pitch(), (rect.width() - 16) / std::max(count, 1.0));
  double x = rect.center().x() - pitch * (count - 1) / 2;
  for (const int lane : members) {
    diagram.addLink(lane, {x, rect.top()});
    x += pitch;
  }
}

void addBranch(LaneDiagram& diagram, const WarpScene& scene) {
  const warps::Step& step = scene.step();
  const QRectF& area = diagram.area;
  const double top = diagram.topFor(kTargetHeight + 2);
  const double width = 0.42 * area.width();
  const warps::Mask staying = step.active & ~step.taken;
  const bool jumpsLeft = diverges(step) && diagram.middleOf(step.taken) < diagram.middleOf(staying);
  for (const bool jumping : {false, true}) {
    const warps::Mask lanes = jumping ? step.taken : staying;
    if (lanes == 0) continue;
    const double share = !diverges(step) ? 0.5 : jumping == jumpsLeft ? 0.24 : 0.76;
    const int count = std::popcount(lanes);
    addTarget(diagram, {area.left() + share * area.width() - width / 2, top, width, kTargetHeight}, lanes,
              countOf(count, "lane") + " " + sideText(scene, jumping, count == 1), false);
  }
  diagram.nameRow(top, kTargetHeight, "Branch");
}

void addBarrier(LaneDiagram& diagram, const WarpScene& scene) {
  constexpr double kWall = 6;
  constexpr double kWarpHeight = 22;
  const QRectF& area = diagram.area;
  const double top = diagram.topFor(kWall + 10 + kWarpHeight + 1);
  diagram.boxes.push_back({{area.left(), top, area.width(), kWall}, theme().text});
  diagram.nameRow(top, kWall, "Barrier");
  for (const int lane : lanesIn(scene.step().active)) diagram.addLink(lane, {diagram.middleOf(lane), top});
  if (syncsWarpOnly(scene)) return;

  const int count = scene.result->launch.warpsInBlock();
  const double pitch = area.width() / count;
  for (int warp = 0; warp < count; ++warp) {
    const QRectF rect(area.left() + warp * pitch + 1, top + kWall + 10, pitch - 2, kWarpHeight);
    const bool own = warp == scene.trace->warp;
    const bool absent = hasLane(scene.step().absent, warp);
    const char* title = pitch > 130 && absent ? "warp %1: not all here" : pitch > 60 ? "warp %1" : "%1";
    diagram.boxes.push_back({rect, absent ? theme().rose : own ? theme().accent : theme().hover});
    diagram.labels.push_back({rect.adjusted(-3, 0, 3, 0), QString(title).arg(warp),
                              own || absent ? theme().onAccent : theme().muted, pitch > 60 ? 11 : 9});
  }
  diagram.nameRow(top + kWall + 10, kWarpHeight, "Warps");
}

void addShuffle(LaneDiagram& diagram, const WarpScene& scene) {
  const double top = diagram.topFor(23);
  diagram.addLanes(scene, top, "Receivers");
  for (const int lane : lanesIn(scene.step().active)) {
    const int source = scene.giverOf(lane);
    diagram.links.push_back({lane,
                             {diagram.middleOf(source), diagram.area.top()},
                             {diagram.middleOf(lane), top},
                             source == lane ? theme().border : laneColour(source)});
  }
  std::ranges::stable_partition(diagram.links,
                                [](const LaneDiagram::Link& link) { return link.colour == theme().border; });
}

}  // namespace

void addFlow(LaneDiagram& diagram, const WarpScene& scene) {
  const warps::Step& step = scene.step();
  if (step.kind == warps::Step::Kind::Branch) return addBranch(diagram, scene);
  if (step.kind == warps::Step::Kind::Barrier) return addBarrier(diagram, scene);
  if (step.shuffle >= 0) return addShuffle(diagram, scene);

  const QRectF& area = diagram.area;
  const double top = diagram.topFor(kTargetHeight + 2);
  addTarget(diagram, {area.left() + 0.14 * area.width(), top, 0.72 * area.width(), kTargetHeight},
            step.kind == warps::Step::Kind::Access ? 0 : step.active, scene.instruction(), true);
  diagram.nameRow(top, kTargetHeight, "Instruction");
}

}  // namespace ks::ui
