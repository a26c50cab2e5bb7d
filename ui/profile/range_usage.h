#pragma once

#include "gpu/lab/trace_statistics.h"
#include "ui/common/painted_view.h"

namespace ks::ui {

/// One line for a range: how much of it the card, or else the worker, was busy, copying and idle.
class RangeUsage : public PaintedView {
 public:
  RangeUsage();

  void setStatistics(const lab::RangeStatistics& statistics, const QString& title);

 protected:
  void arrange() override {}
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

 private:
  QString title_;
  QString who_;
  QString gaps_;
  bool onCard_ = false;
  std::optional<lab::Usage> usage_;
};

}  // namespace ks::ui
