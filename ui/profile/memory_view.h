#pragma once

#include <array>
#include <deque>

#include "gpu/lab/memory.h"
#include "ui/common/throttle.h"
#include "ui/common/widgets.h"

namespace ks::ui {

class BufferModel;
class Headline;
class LineChart;

/// The ledger's buffers, and its totals over time beside what the process and the card hold.
class MemoryView : public QWidget {
 public:
  static constexpr std::size_t kMostReadings = 3000;

  MemoryView();

  void add(const lab::MemoryReading& reading);
  void clear();

  /// Of the latest run.
  void setAllocations(const lab::AllocationCounts& counts);
  std::size_t readings() const { return history_.size(); }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Totals {
    double seconds;
    std::array<std::size_t, 3> kinds;  ///< by Memory
    std::optional<std::size_t> resident;
    std::optional<std::size_t> cardFree;
  };

  void showAll();
  void showCharts();

  std::deque<Totals> history_;
  std::vector<Ledger::Entry> buffers_;  ///< the last that there were
  bool freed_ = false;
  std::optional<std::size_t> cardFree_;
  lab::AllocationCounts counts_;
  Headline* headline_;
  BufferModel* model_;
  LineChart* totals_;
  LineChart* card_;
  Throttle pace_;
};

}  // namespace ks::ui
