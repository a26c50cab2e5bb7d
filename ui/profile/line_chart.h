#pragma once

#include <optional>

#include "ui/common/plot.h"

namespace ks::ui {

/// Everything that a LineChart shows.
struct Chart {
  struct Axis {
    QString title;
    std::function<QString(double)> label;
    bool logarithmic = false;
    bool fromZero = false;
    std::vector<double> ticks;  ///< empty for round ones
  };

  struct Point {
    double x = 0;
    double y = 0;
    double low = NAN;  ///< with `high`, a whisker
    double high = NAN;
    bool hollow = false;  ///< not wholly measured
  };

  struct Series {
    enum class Style { Line, Steps, Marked };

    QString name;
    std::function<QColor()> colour;  ///< asked at each drawing, so that it follows the theme
    std::vector<Point> points;       ///< by rising x
    Style style = Style::Line;
    bool dashed = false;
  };

  /// A labelled line across the chart.
  struct Rule {
    Qt::Orientation orientation = Qt::Vertical;
    double at = 0;
    QString label;
  };

  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Rule> rules;
  QString whenEmpty;
};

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
