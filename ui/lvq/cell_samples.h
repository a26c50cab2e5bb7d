#pragma once

#include "ui/common/painted_view.h"
#include "ui/lvq/confusion.h"
#include "ui/lvq/vector_pictures.h"

namespace ks::ui {

/// The samples of one cell of the confusion matrix, each with the prototype that won it. Those of a table
/// list their features by name: all, or the few that tell most for the answer.
class CellSamples : public PaintedView {
  Q_OBJECT

 public:
  CellSamples();

  void setCell(std::shared_ptr<const Confusion> confusion, ClassPair cell);

  const std::vector<lvq::Verdict>& verdicts();  ///< in the order shown

  /// Those that a sample lists. Of many, the ones that most favour the winner over its rival come first.
  std::vector<int> featuresOf(const lvq::Verdict& verdict) const;

 private:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  void arrangeImages(double room);
  QRectF boxOf(int index) const;  ///< of its pictures
  void drawImages(QPainter& painter, const QRectF& box, const lvq::Verdict& verdict) const;
  void drawFeatures(QPainter& painter, QRectF box, const lvq::Verdict& verdict) const;
  void drawProfiles(QPainter& painter, const QRectF& box, const lvq::Verdict& verdict) const;

  std::shared_ptr<const Confusion> confusion_;
  ClassPair cell_;

  std::vector<lvq::Verdict> verdicts_;
  ValueRange range_;
  std::vector<double> relevances_;
  int columns_ = 1;
  QSizeF pitch_;
};

}  // namespace ks::ui
