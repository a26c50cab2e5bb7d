#pragma once

#include <QWidget>

#include "gpu/warps/kernel_version.h"

namespace ks::ui {

class BarTable;
class CountTotals;
struct TableContent;

/// What a launch costs, in total and by line.
class CountsView : public QWidget {
  Q_OBJECT

 public:
  CountsView();

  void setRun(const KernelVersion& run);  ///< which may be null

 Q_SIGNALS:
  void lineChosen(int line);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  TableContent byLine(const BarTable& table) const;

  CountTotals* totals_;
  BarTable* lines_;
  KernelVersion run_;
  std::vector<warps::LineCounts> listed_;
};

}  // namespace ks::ui
