#pragma once

#include <QColor>
#include <QString>
#include <cmath>
#include <functional>
#include <vector>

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

}  // namespace ks::ui
