#pragma once

#include <QString>
#include <vector>

#include "gpu/lab/ceilings.h"
#include "gpu/lab/kernel.h"

namespace ks::ui {

struct KernelFigure {
  QString label;
  QString value;
  QString detail;
  QString help;
};

/// Those that apply to this kind of work. `ceilings` may be null.
std::vector<KernelFigure> figuresOf(const lab::Kernel& kernel, const std::optional<lab::Ceilings>& ceilings,
                                    double timeShare);

/// How its moves become operations; empty for a kernel that counts operations itself.
QString countingRemark(const lab::Kernel& kernel);

}  // namespace ks::ui
