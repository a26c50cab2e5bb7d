#pragma once

#include <memory>

#include "gpu/lvq/model.h"
#include "ui/common/painted_view.h"

namespace ks::ui {

/// What GMLVQ has learned to heed. For a model without a projection it says so.
class RelevanceView : public PaintedView {
  Q_OBJECT

 public:
  RelevanceView();

  void setModel(std::shared_ptr<const lvq::Model> model);  ///< null clears it

 private:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  void arrangeImages();
  void drawHeat(QPainter& painter) const;
  void drawRows(QPainter& painter) const;
  QRectF tileOf(int place) const;

  void arrangeBars();
  void drawBars(QPainter& painter) const;
  void drawMatrix(QPainter& painter) const;
  double mixture(int one, int other) const;  ///< an element of ΩᵀΩ, scaled as the relevances are

  std::shared_ptr<const lvq::Model> model_;

  std::vector<double> shares_;     ///< of the features; for images, of the pixels
  std::vector<double> rowShares_;  ///< of the projection's rows
  double trace_ = 0;               ///< of ΩᵀΩ
  std::vector<int> order_;         ///< of the features, or for images of the rows shown; strongest first
  QRectF main_;                    ///< the heat image, or the bars with their names
  QRectF side_;                    ///< the rows' pictures, or the matrix; may be empty
  QSizeF pitch_;                   ///< of those pictures, or of the matrix and the bars
  int columns_ = 1;
  double nameWidth_ = 0;
};

}  // namespace ks::ui
