#pragma once

#include "ui/common/theme.h"
#include "ui/warps/warp_scene.h"

namespace ks::ui {

/// What is said of a step.
struct StepWords {
  QString sentence;  ///< names from the source stand between backticks
  QString figure;    ///< its cost in a word or two, such as "8 sectors"
  QString remark;    ///< on the figure: "4 would do"
  QColor Theme::*tone = &Theme::text;
};

StepWords wordsOf(const WarpScene& scene);

/// The lane's thread and what it does in this step, with its address and value, on one line.
QString laneText(const WarpScene& scene, int lane);

/// "37", or for more than one dimension "(5, 1)".
QString placeText(const warps::Dim3& size, int index);

/// What the lanes of a branch that jump, or the others, do: "go to line 8". `one` makes it "goes".
QString sideText(const WarpScene& scene, bool jumping, bool one);

/// Whether the step is a barrier for the lanes of one warp, and not for a block.
bool syncsWarpOnly(const WarpScene& scene);

}  // namespace ks::ui
