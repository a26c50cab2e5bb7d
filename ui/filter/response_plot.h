#pragma once

#include "gpu/filter/snapshot.h"
#include "ui/common/plot.h"

namespace ks::ui {

/// Every band's frequency response, over the input's spectrum. Drag and the wheel move along the frequency
/// axis.
class ResponsePlot : public Plot {
 public:
  ResponsePlot();

  void setOverview(const filter::Overview* overview);  ///< null clears the plot
  void highlight(int band);                            ///< -1 for none

 protected:
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  void colourGraphs() override;
  void addCurve(const filter::Curve& curve, double fromHz, double toHz);

  QCPRange hertz_{10, 24000};
  int bands_ = 0;
  int highlighted_ = -1;
};

}  // namespace ks::ui
