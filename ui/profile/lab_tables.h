#pragma once

#include "gpu/lab/race.h"
#include "gpu/lab/trace_statistics.h"
#include "ui/common/bar_table.h"
#include "ui/profile/roofline_scene.h"

// Each table keeps a reference to its data, and must be refreshed when that changes.

namespace ks::ui {

/// A row for each kernel in a range. It is also the key to the lanes' colours.
BarTable* makeRangeTable(const lab::RangeStatistics& range);

/// Each kernel and copy of one device, with the share of its ceiling that it reached.
BarTable* makeRooflineList(const RooflineScene& scene);

/// A row for each rung: a bar on a logarithmic scale, and its figures.
BarTable* makeRaceTable(const std::shared_ptr<const lab::Race>& race);
QString differenceOf(const lab::Race& race, const lab::Rung& rung);  ///< from the best, or the reference

/// Where the rows of a race lie in a widget, so that its table and its playback line up.
struct RaceRows {
  static constexpr int kHeader = 20;
  static constexpr int kFooter = 20;

  RaceRows(const QWidget& widget, int count);
  QRectF row(int index) const { return {0, kHeader + index * pitch, width, pitch}; }

  double width;
  double pitch;
};

}  // namespace ks::ui
