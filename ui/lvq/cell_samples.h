#pragma once

#include "ui/common/painted_view.h"
#include "ui/lvq/confusion.h"
#include "ui/lvq/vector_pictures.h"

namespace ks::ui {

/// The samples of one cell of the confusion matrix, each with the prototype that won it.
class CellSamples : public PaintedView {
  Q_OBJECT

 public:
  CellSamples();

  void setCell(std::shared_ptr<const Confusion> confusion, ClassPair cell);

  const std::vector<lvq::Verdict>& verdicts();  ///< in the order shown

 private:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  QRectF boxOf(int index) const;  ///< of its pictures
  void drawImages(QPainter& painter, const QRectF& box, const lvq::Verdict& verdict) const;
  void drawProfiles(QPainter& painter, const QRectF& box, const lvq::Verdict& verdict) const;

  std::shared_ptr<const Confusion> confusion_;
  ClassPair cell_;

  std::vector<lvq::Verdict> verdicts_;
  ValueRange range_;
  int columns_ = 1;
  QSizeF pitch_;
};

}  // namespace ks::ui
