// Memory as a line of 32-byte sectors, from which the stretches that no lane touches are left out.

#include <algorithm>
#include <map>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/warps/access_wording.h"
#include "ui/warps/lane_diagram.h"

namespace ks::ui {
namespace {

class SectorLine {
 public:
  SectorLine(LaneDiagram& diagram, const WarpScene& scene)
      : diagram_(diagram),
        result_(*scene.result),
        access_(*scene.access()),
        stray_(strayLanes(access_, result_)),
        global_(access_.space == warps::Space::Global && !mixesSpaces(access_, result_)) {
    gather();
    place();
  }

  void draw() {
    for (const auto& [key, sector] : sectors_) drawSector(key, sector);
    drawLanes();
    drawEdges();
    const warps::Array* array = arrayOf(access_, std::countr_zero(access_.lanes), result_);
    diagram_.nameRow(top_, height_, rowName());
    diagram_.nameRow(top_ + height_ + 2, kLabelHeight,
                     array != nullptr && !several() ? oneLine(array->name) + "[ ]" : "Element");
    const warps::Cost& cost = access_.cost;
    if (global_ && cost.actual > 0) {
      diagram_.keys.push_back({countOf(cost.usedBytes, "byte") + " used"});
      const int unused = cost.actual * warps::kSectorBytes - cost.usedBytes;
      if (unused > 0) diagram_.keys.push_back({formatCount(unused) + " fetched but unused", unusedColour()});
      // A store fetches nothing for its lanes.
      if (unused > 0 && access_.kind == warps::Access::Kind::Store)
        diagram_.keys.back().text = formatCount(unused) + " unused";
    }
  }

 private:
  static constexpr double kLabelHeight = 14;
  static constexpr double kInset = 2;  ///< of the bytes, from the edge of a sector's share of the line

  using Key = std::pair<int, std::int64_t>;  ///< an array, and a sector of it

  struct Sector {
    bool fetched = false;
    bool afterGap = false;
    double left = 0;
  };

  /// Lanes that aim at no array share one sector.
  Key keyOf(int lane) const {
    if (arrayOf(access_, lane, result_) == nullptr) return {-1, 0};
    return {access_.arrays[lane], access_.offsets[lane] >> 5};
  }

  int byteOf(int lane) const {
    return keyOf(lane).first < 0 ? 0 : static_cast<int>(access_.offsets[lane] & (warps::kSectorBytes - 1));
  }
  const warps::Array& arrayAt(const Key& key) const { return result_.report.arrays[key.first]; }
  bool several() const { return sectors_.begin()->first.first != sectors_.rbegin()->first.first; }
  double byteWidth() const { return (width_ - 2 * inset()) / warps::kSectorBytes; }
  double inset() const { return width_ > 30 ? kInset : 0.5; }
  double xOf(const Sector& sector, double byte) const { return sector.left + inset() + byte * byteWidth(); }

  QString rowName() const {
    constexpr std::array kSpaces{"Sectors", "Shared", "Constant", "Local"};
    return mixesSpaces(access_, result_) ? "Memory" : kSpaces.at(static_cast<int>(access_.space));
  }

  void gather() {
    const warps::Mask served = ~stray_ & ~misalignedLanes(access_, result_);
    for (const int lane : lanesIn(access_.lanes)) {
      const Key key = keyOf(lane);
      sectors_[key].fetched |= global_ && hasLane(served, lane);
      if (byteOf(lane) + access_.bytes > warps::kSectorBytes)
        sectors_.try_emplace({key.first, key.second + 1});
      if (!hasLane(stray_, lane) || key.first < 0) continue;
      const bool before = access_.offsets[lane] < 0;
      edges_[{key.first, before}] = {key.first,
                                     before ? 0 : std::max(arrayAt(key).bytes - 1, 0) / warps::kSectorBytes};
    }
    for (const auto& [edge, key] : edges_) sectors_.try_emplace(key);

    // Single sectors between others are drawn too, while there is room.
    constexpr std::size_t kRoomy = 20;
    std::vector<Key> between;
    for (const auto& [key, sector] : sectors_)
      if (sectors_.contains({key.first, key.second + 2})) between.emplace_back(key.first, key.second + 1);
    if (sectors_.size() + between.size() <= kRoomy)
      for (const Key& key : between) sectors_.try_emplace(key);
  }

  void place() {
    const QRectF& area = diagram_.area;
    const double under = kLabelHeight * (edges_.empty() ? 1 : 2) + 2;
    height_ = std::clamp(0.24 * area.height(), 18.0, 38.0);
    top_ = diagram_.topFor(height_ + under);

    int gaps = -1;
    for (auto& [key, sector] : sectors_) {
      if (!sectors_.contains({key.first, key.second - 1})) sector.afterGap = ++gaps > 0;
    }
    const auto count = static_cast<double>(sectors_.size());
    gap_ = std::min(26.0, 0.6 * area.width() / (count + gaps));
    const double natural = diagram_.pitch() * warps::kSectorBytes / std::min(access_.bytes, 4);
    width_ = std::min(natural, (area.width() - gaps * gap_) / count);
    double x = 0;
    for (auto& [key, sector] : sectors_) {
      sector.left = x + (sector.afterGap ? gap_ : 0);
      x = sector.left + width_;
    }

    // Under the lanes that use it, as far as it can be.
    double middle = 0;
    for (const int lane : lanesIn(access_.lanes))
      middle += xOf(sectors_[keyOf(lane)], byteOf(lane) + access_.bytes / 2.0);
    const double shift = std::max(
        area.left(),
        std::min(diagram_.middleOf(access_.lanes) - middle / std::popcount(access_.lanes), area.right() - x));
    for (auto& [key, sector] : sectors_) sector.left += shift;
  }

  QRectF bytesAt(const Sector& sector, int first, int count) const {
    const double margin = byteWidth() * count > 6 ? 0.75 : 0;
    return {xOf(sector, first) + margin, top_ + 1.5, byteWidth() * count - 2 * margin, height_ - 3};
  }

  void drawSector(const Key& key, const Sector& sector) {
    const Theme& colours = theme();
    for (int dot = -1; sector.afterGap && dot <= 1; ++dot) {
      const double size = std::min(2.0, gap_ / 7);
      diagram_.boxes.push_back(
          {{sector.left - gap_ / 2 + 2 * size * dot - size / 2, top_ + height_ / 2, size, size},
           colours.muted});
    }
    const bool outside =
        key.first < 0 || key.second < 0 || key.second > (arrayAt(key).bytes - 1) / warps::kSectorBytes;
    const int own = outside
                        ? 0
                        : static_cast<int>(std::min<std::int64_t>(
                              warps::kSectorBytes, arrayAt(key).bytes - key.second * warps::kSectorBytes));
    const QRectF frame(sector.left + inset() / 2, top_, width_ - inset(), height_);
    QString tip = "Outside the array";
    if (!outside) {
      const std::int64_t start = key.second * warps::kSectorBytes;
      tip = QString("%1[%2] to [%3]")
                .arg(oneLine(arrayAt(key).name), indexText(elementAt(start, arrayAt(key))),
                     indexText(elementAt(start + own - 1, arrayAt(key))));
      if (sector.fetched) tip += ": a sector, whose 32 bytes go together";
    }
    const QColor outline = outside          ? colours.rose
                           : !global_       ? QColor()
                           : sector.fetched ? colours.muted
                                            : colours.border;
    diagram_.boxes.push_back({frame, {}, outline, 0, outside, tip});

    const int bytes = sector.fetched ? warps::kSectorBytes : own;
    const int word = 4 * byteWidth() > 6 ? 4 : warps::kSectorBytes;
    for (int byte = 0; byte < bytes; byte += word)
      diagram_.boxes.push_back({bytesAt(sector, byte, std::min(word, bytes - byte)),
                                sector.fetched ? unusedColour() : colours.grid});
  }

  void drawLanes() {
    std::map<std::pair<Key, int>, warps::Mask> places;
    for (const int lane : lanesIn(access_.lanes)) places[{keyOf(lane), byteOf(lane)}] |= maskOfLane(lane);
    std::vector<LaneDiagram::Label> indices;
    std::vector<LaneDiagram::Label> lesser;
    Key last{-2, 0};
    for (const auto& [place, lanes] : places) {
      const auto& [key, byte] = place;
      const warps::Mask wrong = lanes & diagram_.faulty;
      const int leader = std::countr_zero(wrong != 0 ? wrong : lanes);
      const int here = std::min(access_.bytes, warps::kSectorBytes - byte);
      const QRectF rect = bytesAt(sectors_[key], byte, here);
      diagram_.boxes.push_back({rect, diagram_.colourOf(leader), {}, lanes});
      if (here < access_.bytes)
        diagram_.boxes.push_back({bytesAt(sectors_[{key.first, key.second + 1}], 0, access_.bytes - here),
                                  diagram_.colourOf(leader),
                                  {},
                                  lanes});
      for (const int lane : lanesIn(lanes)) diagram_.addLink(lane, {rect.center().x(), top_});

      const QString index = key.first < 0 ? "no array"
                            : several()   ? addressText(access_, leader, result_)
                                          : indexText(elementAt(access_.offsets[leader], arrayAt(key)));
      const double width = widthOf(index, fontOf(10));
      const double left = std::min(rect.center().x() - width / 2, diagram_.area.right() + 2 - width);
      (std::exchange(last, key) != key ? indices : lesser)
          .push_back({{left, top_ + height_ + 2, width, kLabelHeight},
                      index,
                      wrong != 0 ? theme().rose : theme().muted});
    }
    // The others are named only if all of them can be.
    std::ranges::stable_partition(
        indices, [](const LaneDiagram::Label& label) { return label.colour == theme().rose; });
    lesser.insert(lesser.end(), indices.begin(), indices.end());
    const std::vector<LaneDiagram::Label> every = spaced(lesser);
    for (const LaneDiagram::Label& label : every.size() == lesser.size() ? every : spaced(indices))
      diagram_.labels.push_back(label);
  }

  /// Leaves out each label that would touch an earlier one.
  static std::vector<LaneDiagram::Label> spaced(const std::vector<LaneDiagram::Label>& labels) {
    std::vector<LaneDiagram::Label> kept;
    for (const LaneDiagram::Label& label : labels) {
      if (std::ranges::none_of(kept, [&](const LaneDiagram::Label& other) {
            return other.rect.adjusted(-2, 0, 2, 0).intersects(label.rect);
          }))
        kept.push_back(label);
    }
    return kept;
  }

  void drawEdges() {
    std::vector<LaneDiagram::Label> names;
    for (const auto& [edge, key] : edges_) {
      const bool start = edge.second;
      const warps::Array& array = arrayAt(key);
      const double byte = start ? 0 : static_cast<double>(array.bytes - key.second * warps::kSectorBytes);
      const double x = xOf(sectors_[key], byte) + (start                         ? -inset()
                                                   : byte == warps::kSectorBytes ? inset()
                                                                                 : 0);
      diagram_.boxes.push_back({{x - 1.25, top_ - 8, 2.5, height_ + 10}, theme().text});
      const QString name =
          start ? "start of " + oneLine(array.name)
                : QString("end of %1, which has %2")
                      .arg(oneLine(array.name), countOf(array.bytes / array.elementBytes, "element"));
      const double width = std::min(widthOf(name, fontOf(11)), diagram_.area.width());
      const double left =
          std::max(diagram_.area.left(), std::min(x - width / 2, diagram_.area.right() - width));
      names.push_back(
          {{left, top_ + height_ + kLabelHeight + 2, width, kLabelHeight}, name, theme().text, 11});
    }
    for (const LaneDiagram::Label& label : spaced(names)) diagram_.labels.push_back(label);
  }

  LaneDiagram& diagram_;
  const warps::Result& result_;
  const warps::Access& access_;
  warps::Mask stray_;
  bool global_;
  std::map<Key, Sector> sectors_;
  std::map<std::pair<int, bool>, Key> edges_;  ///< that lanes have crossed: an array's end, or else its start
  double top_ = 0;
  double height_ = 0;
  double width_ = 0;  ///< of a sector
  double gap_ = 0;    ///< that stands for those left out
};

}  // namespace

void addSectors(LaneDiagram& diagram, const WarpScene& scene) {
  SectorLine(diagram, scene).draw();
}

}  // namespace ks::ui
