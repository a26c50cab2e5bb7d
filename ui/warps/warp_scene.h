#pragma once

#include <QColor>
#include <QStringList>
#include <memory>

#include "gpu/warps/result.h"
#include "gpu/warps/trace.h"

namespace ks::ui {

/// What the inspector's views show: one step of a trace, and one of its lanes.
struct WarpScene {
  std::shared_ptr<const warps::Result> result;
  std::shared_ptr<const warps::Trace> trace;
  QStringList source;  ///< by line
  QStringList ptx;
  int index = 0;  ///< in the trace's steps
  int lane = 0;

  /// If so, nothing below may be asked.
  bool empty() const { return trace == nullptr || trace->steps.empty(); }

  int stepCount() const { return static_cast<int>(trace->steps.size()); }
  const warps::Step& step() const { return trace->steps[index]; }
  warps::Moment momentAt(int step) const;

  // These are null if there is none.
  const warps::Access* accessAt(int step) const;
  const warps::Access* access() const { return accessAt(index); }
  const warps::Fault* faultAt(int step) const;  ///< that first happened there

  /// Whether the step is more than arithmetic or a branch that all lanes agree on.
  bool isEvent(int step) const;

  QString sourceLine() const { return source.value(step().line - 1).simplified(); }
  QString instruction() const;  ///< the step's PTX

  /// In a shuffle, the lane whose value `taker` gets.
  int giverOf(int taker) const { return static_cast<std::uint8_t>(trace->shuffles[step().shuffle][taker]); }

  /// The line at which any of `lanes` next runs after this step; 0 if the trace does not tell.
  int nextLineOf(warps::Mask lanes) const;
};

inline warps::Mask maskOfLane(int lane) {
  return warps::Mask{1} << lane;
}

using warps::hasLane;

std::vector<int> lanesIn(warps::Mask lanes);

inline bool diverges(const warps::Step& step) {
  return step.kind == warps::Step::Kind::Branch && step.taken != 0 && step.taken != step.active;
}

/// The array that a lane of the access aims at; null for an address that is near none.
const warps::Array* arrayOf(const warps::Access& access, int lane, const warps::Result& result);

/// The lanes that reach outside their arrays.
warps::Mask strayLanes(const warps::Access& access, const warps::Result& result);

/// Of the lanes within their arrays, those whose address is no multiple of the access's size.
warps::Mask misalignedLanes(const warps::Access& access, const warps::Result& result);

/// Whether lanes aim at different kinds of memory. The access's cost is then that of only one kind.
bool mixesSpaces(const warps::Access& access, const warps::Result& result);

/// The share of the cost that need not have been.
double wasteOf(const warps::Access& access);

/// The elements in a row of that array; 0 if it is not known to be a matrix.
int columnsOf(int array, const warps::Result& result);

/// A lane has the same one in every view.
QColor laneColour(int lane);

/// For warps and blocks: neighbouring numbers get colours that are far apart, and they repeat after eight.
QColor numberColour(std::int64_t number);

}  // namespace ks::ui
