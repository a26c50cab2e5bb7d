#pragma once

#include "ui/common/painted_view.h"
#include "ui/profile/roofline_scene.h"

namespace ks::ui {

/// Each kernel and copy of one device, with the share of its ceiling that it reached.
class RooflineList : public PaintedView {
 public:
  RooflineList();

  /// Scrolls to the selected entry if that is another than before.
  void setScene(RooflineScene scene);

  int entryAt(const QPointF& place) const;  ///< or −1
  QRectF rowOf(int entry) const;

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& place) const override;

 private:
  struct Columns {
    QRectF name, time, rate, bar, share, bound;
  };

  Columns columnsOf(const QRectF& row) const;
  void drawFootnote(QPainter& painter) const;
  void drawRow(QPainter& painter, int index) const;

  RooflineScene scene_;
  double scale_ = 1;
  double pitch_ = 20;
  bool reveal_ = false;
};

}  // namespace ks::ui
