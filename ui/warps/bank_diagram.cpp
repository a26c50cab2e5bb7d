// Memory as 32 columns: the banks of shared memory, or each lane's own local memory.

#include <algorithm>
#include <map>

#include "ui/common/format.h"
#include "ui/common/ink.h"
#include "ui/common/lettering.h"
#include "ui/warps/access_wording.h"
#include "ui/warps/lane_diagram.h"

namespace ks::ui {
namespace {

/// Rows of 32 cells under the lanes, with `above` left free over them.
struct CellRows {
  CellRows(const LaneDiagram& diagram, int count, double above)
      : area(diagram.area),
        height(std::min(24.0, (area.height() - above - std::clamp(0.3 * area.height(), 16.0, 70.0)) / count)),
        top(diagram.topFor(above + count * height) + above) {}

  QRectF cells(int row, int column, int columns) const {
    const double pitch = area.width() / warps::kBanks;
    const double seam = height > 8 ? 2 : height > 3 ? 0.7 : 0;
    return {area.left() + column * pitch + 1, top + row * height, columns * pitch - 2, height - seam};
  }

  void addEmptyRow(LaneDiagram& diagram, int row, const QColor& colour, const QString& tip) const {
    const int span = height > 8 ? 1 : warps::kBanks;
    for (int column = 0; column < warps::kBanks; column += span)
      diagram.boxes.push_back({.rect = cells(row, column, span), .fill = colour, .tip = tip});
  }

  QRectF area;
  double height;
  double top;
};

}  // namespace

void addBanks(LaneDiagram& diagram, const WarpScene& scene) {
  constexpr double kHeading = 15;
  const warps::Access& access = *scene.access();
  warps::Offsets offsets{};
  for (const int lane : lanesIn(access.lanes))
    offsets[lane] = arrayOf(access, lane, *scene.result)->start + access.offsets[lane];
  const auto wavefronts =
      warps::wavefrontsOf(offsets, access.lanes, access.bytes, access.kind == warps::Access::Kind::Store);
  const int span = std::max(1, access.bytes / warps::kBankBytes);

  std::map<std::pair<int, int>, warps::Mask> words;  // by wavefront and bank
  for (const int lane : lanesIn(access.lanes))
    words[{wavefronts[lane], static_cast<int>(offsets[lane] / warps::kBankBytes % warps::kBanks)}] |=
        maskOfLane(lane);
  const int count = words.rbegin()->first.first + 1;
  const bool conflict = wasteOf(access) > 0;
  const CellRows rows(diagram, count, kHeading);

  const int every = rows.height >= 11 ? 1 : rows.height >= 6 ? 2 : rows.height >= 3 ? 4 : 8;
  for (int row = 0; row < count; ++row) {
    rows.addEmptyRow(diagram, row, conflict ? unusedColour() : theme().grid,
                     QString("Wavefront %1 of %2. In each, a bank serves one word.").arg(row + 1).arg(count));
    const QRectF rect = rows.cells(row, 0, 1);
    if (row == 0) {
      diagram.nameRow(rect.top(), std::max(rect.height(), 8.0), "Wavefront 1");
    } else if ((row + 1) % every == 0 && row * rows.height >= 11) {
      const double width = widthOf("Wavefront 1", fontOf(10));
      diagram.labels.push_back(
          {{diagram.area.left() - LaneDiagram::kGutter, rect.center().y() - 7, width - 1, 14},
           QString::number(row + 1),
           theme().muted,
           10,
           Qt::AlignRight});
    }
  }

  std::array<int, warps::kBanks> depths{};
  std::vector<LaneDiagram::Label> indices;
  bool legible = rows.height >= 12;
  for (const auto& [place, lanes] : words) {
    const auto [row, bank] = place;
    const warps::Mask wrong = lanes & diagram.faulty;
    const int leader = std::countr_zero(wrong != 0 ? wrong : lanes);
    const QRectF rect = rows.cells(row, bank, span);
    diagram.boxes.push_back({rect, diagram.colourOf(leader), {}, lanes});
    for (const int lane : lanesIn(lanes)) diagram.addLink(lane, {rect.center().x(), rows.top - kHeading});
    for (int part = 0; part < span; ++part) ++depths[(bank + part) % warps::kBanks];
    const QString index =
        indexText(elementAt(access.offsets[leader], *arrayOf(access, leader, *scene.result)));
    legible = legible && widthOf(index, fontOf(9)) <= rect.width() + 2;
    indices.push_back({rect.adjusted(-3, 0, 3, 0), index, inkOn(diagram.colourOf(leader)), 9});
  }
  if (legible) diagram.labels.insert(diagram.labels.end(), indices.begin(), indices.end());

  for (int bank = 0; bank < warps::kBanks; ++bank) {
    const QRectF rect(diagram.middleOf(bank) - diagram.pitch(), rows.top - kHeading, 2 * diagram.pitch(),
                      kHeading);
    diagram.labels.push_back({rect, QString::number(bank), depths[bank] == 0 ? theme().faint : theme().text,
                              diagram.pitch() < 18 ? 9 : 10});
  }
  diagram.nameRow(rows.top - kHeading, kHeading, "Banks");
  diagram.keys.push_back({countOf(words.size() * span, "word") + " served"});
  if (std::ssize(words) * span < std::int64_t{count} * warps::kBanks)
    diagram.keys.push_back({"idle bank", conflict ? unusedColour() : theme().grid});
}

void addLocalMemory(LaneDiagram& diagram, const WarpScene& scene) {
  const warps::Access& access = *scene.access();
  std::map<std::int64_t, warps::Mask> places;
  for (const int lane : lanesIn(access.lanes)) places[access.offsets[lane]] |= maskOfLane(lane);
  const CellRows rows(diagram, static_cast<int>(places.size()), 0);
  int row = 0;
  double named = -100;
  for (const auto& [offset, lanes] : places) {
    rows.addEmptyRow(diagram, row, theme().grid, {});
    const QRectF rect = rows.cells(row, 0, 1);
    if (rect.top() - named >= 11) {
      diagram.nameRow(rect.top(), rect.height(), "Byte " + indexText(offset));
      named = rect.top();
    }
    for (const int lane : lanesIn(lanes)) {
      diagram.boxes.push_back({rows.cells(row, lane, 1), diagram.colourOf(lane), {}, maskOfLane(lane)});
      diagram.addLink(lane, {diagram.middleOf(lane), rows.top});
    }
    ++row;
  }
  diagram.keys.push_back({"each column is one lane's own memory"});
}

}  // namespace ks::ui
