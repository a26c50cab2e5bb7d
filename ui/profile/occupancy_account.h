#pragma once

#include <QString>
#include <vector>

#include "gpu/lab/kernel.h"

namespace ks::ui {

/// How much of its device a kernel or a CPU stage can keep busy, as a small chart and some sentences.
struct OccupancyAccount {
  struct Bar {
    QString label;
    QString value;
    double length = 0;  ///< from 0 to 1
    bool limits = false;
  };

  QString heading;
  QString legend;         ///< what the bars count
  std::vector<Bar> bars;  ///< none for a copy or a library's call
  QString explanation;
  QString help;
};

OccupancyAccount accountOf(const lab::Kernel& kernel);

QString formatKilobytes(double bytes);  ///< of shared memory: "512 B", "64 KB", "17.3 KB"

}  // namespace ks::ui
