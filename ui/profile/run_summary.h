#pragma once

#include <QString>

#include "gpu/filter/snapshot.h"
#include "gpu/lab/kernel.h"
#include "gpu/lvq/snapshot.h"
#include "gpu/tour/snapshot.h"
#include "ui/profile/chart.h"

namespace ks::ui {

/// What is kept of a run to compare it with another: its figures, its curves, thinned, and its kernels.
struct RunSummary {
  struct Figure {
    QString name;
    double value = 0;
    std::function<QString(double)> label;
  };

  struct Curve {
    QString name;
    Chart::Axis x;
    Chart::Axis y;
    std::vector<Chart::Point> points;
    std::int64_t offered = 0;
    std::int64_t stride = 1;  ///< of the points offered, the latest and every so many are kept

    void add(double across, double up);
  };

  void add(std::span<const tour::CurvePoint> points);
  void add(std::span<const lvq::CurvePoint> points);
  void add(const tour::Snapshot& snapshot);
  void add(const filter::Snapshot& snapshot);
  void setSeconds(double seconds);

  QString input;
  QString settings;  ///< such as "hybrid on CPU, chains 8"
  std::vector<Figure> figures;
  std::vector<Curve> curves;
  std::vector<lab::Kernel> kernels;
  bool timed = true;  ///< else it takes no seconds

 private:
  void setFigure(const QString& name, double value, const std::function<QString(double)>& label);
};

}  // namespace ks::ui
