#pragma once

#include <optional>

#include "ui/common/plot.h"
#include "ui/profile/chart.h"

namespace ks::ui {

/// Curves with a legend beside them, and a tooltip for the nearest point.
class LineChart : public Plot {
 public:
  explicit LineChart(const QString& name);

  void setChart(Chart chart);
  const Chart& chart() const { return chart_; }
  QString tipAt(const QPointF& point) const;

 protected:
  void colourGraphs() override;
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

 private:
  static void scale(QCPAxis& axis, const Chart::Axis& wish, QCPRange range);
  void addSeries(const Chart::Series& series);
  void addRule(const Chart::Rule& rule, int place);
  double legendWidth() const;
  void paintLegend(QCPPainter& painter) const;
  bool empty() const;

  Chart chart_;
};

}  // namespace ks::ui
