#pragma once

#include <QWidget>
#include <array>
#include <span>
#include <vector>

#include "gpu/tour/snapshot.h"

namespace ks::ui {

class Card;
class CurvePlot;

/// Length, temperature and acceptance rate against time. A long run is thinned, so that it takes bounded
/// memory.
class RunCurves : public QWidget {
  Q_OBJECT

 public:
  RunCurves();

  void clear();
  void append(std::span<const tour::CurvePoint> points);
  std::size_t size() const { return kept_.size(); }

 private:
  void redraw();

  std::array<CurvePlot*, 3> plots_{};
  std::array<Card*, 3> cards_{};
  std::vector<tour::CurvePoint> kept_;  ///< every `stride_`-th point, and then the newest
  std::int64_t seen_ = 0;
  std::int64_t stride_ = 1;
};

}  // namespace ks::ui
