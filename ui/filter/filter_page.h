#pragma once

#include "ui/common/headline.h"
#include "ui/filter/band_table.h"

namespace ks::ui {

class ResponsePlot;

/// The filter workbench: the bank's responses over the input's spectrum, and a table of the bands.
class FilterPage : public QWidget {
 public:
  FilterPage();

  void setSignal(const filter::Signal& signal);

  void clearRun();
  void setDevice(const QString& label) { bands_->setCaption(label); }
  void setSnapshot(const std::shared_ptr<const filter::Snapshot>& snapshot);

 private:
  Headline* headline_;
  ResponsePlot* plot_;
  BandTable* table_ = new BandTable;
  ElidedLabel* footnote_ = new ElidedLabel("muted");
  Card* bands_;
  std::shared_ptr<const filter::Overview> plotted_;
};

}  // namespace ks::ui
