#pragma once

#include <QString>

#include "gpu/warps/kernel_version.h"

namespace ks::ui {

/// A kernel's time on a card: measured in this run, or recorded for a starter, or none.
struct TimeWording {
  QString figure = "–";
  QString caption = "Time";
  QString remark = "A model: it counts, and gives no times";
  QString note = "With a card, here or on a server, Run checks the kernel at a real size and times it.";
};

TimeWording timeWordingOf(const KernelVersion& version);

}  // namespace ks::ui
