#pragma once

#include <array>

#include "gpu/lab/occupancy.h"
#include "ui/common/painted_view.h"
#include "ui/profile/occupancy_account.h"

namespace ks::ui {

/// A launch on a card that need not be here.
struct OccupancyCase {
  /// One of the three things that can be varied.
  struct Factor {
    const char* title;
    int least;
    int most;
    int step;  ///< at which the curve is drawn and picked
  };

  static constexpr int kThreads = 0;
  static constexpr int kRegisters = 1;
  static constexpr int kShared = 2;
  static constexpr int kFactors = 3;

  QString card;
  ProcessorLimits limits;
  std::array<int, kFactors> values{};

  Factor factor(int which) const;
  OccupancyCase with(int which, int value) const;
  lab::Kernel kernel() const;
  lab::Occupancy occupancy() const;
  QString explanation() const;
};

/// The warps that are resident, the limits on them, and a curve over each factor, which can be dragged.
class OccupancyPicture : public PaintedView {
  Q_OBJECT

 public:
  OccupancyPicture();

  void setCase(const OccupancyCase& shown);
  const OccupancyCase& shown() const { return case_; }

  QPointF pointOf(int factor, int value);

 Q_SIGNALS:
  void valueChosen(int factor, int value);

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  double xOf(int factor, int value) const;
  int valueAt(int factor, const QPointF& point) const;
  int factorAt(const QPointF& point) const;  ///< -1 for none
  void drawWarps(QPainter& painter) const;
  void drawLimits(QPainter& painter) const;
  void drawCurve(QPainter& painter, int factor) const;

  OccupancyCase case_;
  OccupancyAccount account_;
  double zoom_ = 1;  ///< the rectangles are in units of this many pixels
  int pixels_ = 0;   ///< of the sentences
  QRectF words_;
  QRectF warps_;
  QRectF limits_;
  std::array<QRectF, OccupancyCase::kFactors> curves_;
  int held_ = -1;
};

}  // namespace ks::ui
