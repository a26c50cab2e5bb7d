#pragma once

#include "gpu/lab/trace_statistics.h"
#include "ui/common/painted_view.h"

namespace ks::ui {

/// How long the calls of one kernel took, on a log scale.
class HistogramView : public PaintedView {
 public:
  HistogramView();

  /// `kernel` is null if the one called `name` did not run in the range.
  void setKernel(const QString& name, const lab::KernelStatistics* kernel);
  const QString& name() const { return name_; }

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

 private:
  QRectF plot() const;
  double xOf(double ms) const;
  void drawAxis(QPainter& painter) const;

  QString name_;
  std::optional<lab::KernelStatistics> kernel_;
  lab::Histogram histogram_;
};

}  // namespace ks::ui
