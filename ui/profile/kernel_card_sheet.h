#pragma once

#include "ui/common/painted_view.h"
#include "ui/profile/kernel_card_figures.h"
#include "ui/profile/occupancy_account.h"

namespace ks::ui {

/// The figures, the occupancy and the note of a kernel card. Its lettering grows with its room, and its
/// accessible description holds all that it says.
class KernelSheet : public PaintedView {
 public:
  struct Content {
    std::vector<KernelFigure> figures;
    OccupancyAccount occupancy;
    QString note;
    QString remark;
  };

  KernelSheet();

  void setContent(Content content);

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

 private:
  QFont lettering(double pixels, bool strong = false) const;
  QFont tileLettering(double pixels, bool strong = false) const;
  double heightOf(const QString& paragraph, double pixels, double width) const;

  // These three return the bottom of what they placed.
  double placeFigures(double room, bool stacked);
  double placeOccupancy(const QPointF& corner, double room);
  double placeNote(const QPointF& corner, double room);

  void drawFigures(QPainter& painter) const;
  void drawOccupancy(QPainter& painter) const;

  Content content_;
  double scale_ = 1;
  double tileScale_ = 1;
  double barPitch_ = 0;
  double valuePixels_ = 0;
  std::vector<QRectF> tiles_;
  QRectF chart_;
  QRectF explanation_;
  QRectF note_;
  QRectF remark_;
};

}  // namespace ks::ui
