#pragma once

#include <QString>

#include "gpu/warps/result.h"
#include "gpu/warps/trace.h"

// Names from the source stand between backticks.

namespace ks::ui {

/// Whether the step has a bank conflict at a stride that its line doubles or halves in another pass, as in a
/// reduction.
bool strideDoubles(const warps::Trace& trace, const warps::Step& step);

/// What the access costs, and why. `doubling` is what `strideDoubles` says of its step.
QString accessSentence(const warps::Access& access, const warps::Result& result, bool doubling = false);

/// The lane's element, such as "in[74]", with any bytes past its start; or the address, if it is in no array.
QString addressText(const warps::Access& access, int lane, const warps::Result& result);

/// What the lane loads or stores, such as "6" or "(1, 2, 3, 4)".
QString valueText(const warps::Access& access, int lane, const warps::Result& result);

/// The element that holds that byte; it may be negative.
std::int64_t elementAt(std::int64_t offset, const warps::Array& array);

QString indexText(std::int64_t index);  ///< as in code: "1024", "−1"

}  // namespace ks::ui
