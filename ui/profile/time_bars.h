#pragma once

#include <QTableView>

#include "gpu/runtime/timing.h"

namespace ks::ui {

/// Makes `column` a bar chart of the rows' total times, with its axis in the header. The scale is
/// logarithmic, since one run holds times a million apart. `rows` are the table's rows, and must outlive it.
void addTimeBars(QTableView& table, int column, const std::vector<TimingTable::Row>& rows);

}  // namespace ks::ui
