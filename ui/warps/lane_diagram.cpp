#include "ui/warps/lane_diagram.h"

#include <QPainter>
#include <QPainterPath>
#include <algorithm>

#include "ui/common/ink.h"
#include "ui/common/lettering.h"
#include "ui/profile/source_view.h"

namespace ks::ui {

LaneDiagram::LaneDiagram(const WarpScene& scene, const QRectF& room) : area(room.adjusted(kGutter, 0, 0, 0)) {
  const warps::Access* access = scene.access();
  if (access != nullptr) faulty = access->faulty;
  area.setTop(addLanes(scene, room.top(), "Lanes"));
  if (access == nullptr) {
    addFlow(*this, scene);
    return;
  }
  const warps::Result& result = *scene.result;
  const bool served = (strayLanes(*access, result) | misalignedLanes(*access, result)) == 0 &&
                      !mixesSpaces(*access, result) && access->kind != warps::Access::Kind::Atomic;
  if (served && access->space == warps::Space::Shared) {
    addBanks(*this, scene);
  } else if (served && access->space == warps::Space::Local) {
    addLocalMemory(*this, scene);
  } else {
    addSectors(*this, scene);
  }
  if (faulty != 0) keys.insert(keys.begin(), {"at fault", theme().rose});
  if (faulty != 0 && faulty == access->lanes) keys.resize(1);
}

void LaneDiagram::paint(QPainter& painter, warps::Mask pointed) const {
  painter.setBrush(Qt::NoBrush);
  for (const Link& link : links) {
    const double bend = (link.from.y() + link.to.y()) / 2;
    QPainterPath path(link.from);
    path.cubicTo({link.from.x(), bend}, {link.to.x(), bend}, link.to);
    const bool chosen = hasLane(pointed, link.lane);
    painter.setPen(QPen(withAlpha(link.colour, chosen         ? 1
                                               : pointed != 0 ? 0.2
                                                              : 0.85),
                        chosen ? 2.6 : 1.4, Qt::SolidLine, Qt::FlatCap));
    painter.drawPath(path);
  }
  for (const Box& box : boxes) {
    const double radius = std::min({3.0, box.rect.width() / 5, box.rect.height() / 5});
    painter.setPen(box.outline.isValid() ? QPen(box.outline, 1, box.dashed ? Qt::DashLine : Qt::SolidLine)
                                         : QPen(Qt::NoPen));
    painter.setBrush(box.fill.isValid() ? QBrush(box.fill) : QBrush());
    painter.drawRoundedRect(box.rect, radius, radius);
  }
  painter.setBrush(Qt::NoBrush);
  for (const Label& label : labels) {
    painter.setFont(label.code ? codeFont(label.pixels) : fontOf(label.pixels));
    paintText(painter, label.rect, label.text, label.colour, label.alignment);
  }
}

const LaneDiagram::Box* LaneDiagram::boxAt(const QPointF& point) const {
  const auto found = std::find_if(boxes.rbegin(), boxes.rend(), [&](const Box& box) {
    return (box.lanes != 0 || !box.tip.isEmpty()) && box.rect.adjusted(-1, 0, 1, 0).contains(point);
  });
  return found != boxes.rend() ? &*found : nullptr;
}

double LaneDiagram::middleOf(warps::Mask lanes) const {
  double sum = 0;
  for (const int lane : lanesIn(lanes)) sum += middleOf(lane);
  return lanes != 0 ? sum / std::popcount(lanes) : area.center().x();
}

double LaneDiagram::addLanes(const WarpScene& scene, double top, const QString& name) {
  const warps::Step& step = scene.step();
  const warps::Mask active = scene.access() != nullptr                ? scene.access()->lanes
                             : step.kind == warps::Step::Kind::Access ? 0
                                                                      : step.active;
  const double height = std::clamp(pitch(), 16.0, 22.0);
  for (int lane = 0; lane < warps::kLanes; ++lane) {
    const QRectF rect(middleOf(lane) - pitch() / 2 + 1, top, pitch() - 2, height);
    Box box{.rect = rect, .lanes = maskOfLane(lane)};
    if (hasLane(active, lane)) {
      box.fill = colourOf(lane);
    } else if (hasLane(step.alive, lane)) {
      box.fill = theme().grid;
    } else {
      box = {rect.adjusted(0.5, 0.5, -0.5, -0.5), {}, theme().border, box.lanes, true};
    }
    boxes.push_back(box);
    labels.push_back({rect.adjusted(-3, 0, 3, 0), QString::number(lane),
                      hasLane(active, lane) ? inkOn(box.fill) : theme().faint, pitch() < 18 ? 9 : 10});
  }
  nameRow(top, height, name);
  return top + height;
}

void LaneDiagram::addLink(int lane, const QPointF& to) {
  links.push_back({lane, {middleOf(lane), area.top()}, to, colourOf(lane)});
}

void LaneDiagram::nameRow(double top, double height, const QString& name) {
  labels.push_back({{area.left() - kGutter, top + height / 2 - 7, kGutter - 2, 14},
                    name,
                    theme().muted,
                    10,
                    Qt::AlignLeft});
}

QColor LaneDiagram::colourOf(int lane) const {
  if (faulty == 0) return laneColour(lane);
  return hasLane(faulty, lane) ? theme().rose : blend(laneColour(lane), theme().card, 0.5);
}

double LaneDiagram::topFor(double height) const {
  constexpr double kLongestLink = 190;
  return std::min(area.bottom() - height, area.top() + kLongestLink);
}

QColor unusedColour() {
  return blend(theme().card, theme().warm, theme().dark ? 0.2 : 0.18);
}

}  // namespace ks::ui
