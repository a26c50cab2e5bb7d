#pragma once

#include "ui/common/painted_view.h"
#include "ui/lvq/confusion.h"

namespace ks::ui {

/// The confusion matrix: a row for each true class, and a column for each answer. Beside a row
/// are its class's recall and precision.
class ConfusionGrid : public PaintedView {
  Q_OBJECT

 public:
  ConfusionGrid();

  void setConfusion(std::shared_ptr<const Confusion> confusion, ClassPair open);

  int widthFor(int room) const;  ///< that suits a height
  QRectF boxOf(ClassPair cell) const;

 Q_SIGNALS:
  void picked(ks::ui::ClassPair cell);

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  int classes() const { return confusion_->schema().classes(); }
  std::optional<ClassPair> cellAt(const QPointF& point) const;
  void drawCell(QPainter& painter, ClassPair cell) const;
  void drawNames(QPainter& painter) const;
  void drawShares(QPainter& painter) const;

  std::shared_ptr<const Confusion> confusion_;
  ClassPair open_;
  double longestName_ = 0;

  QRectF matrix_;
  QSizeF pitch_;
  bool withShares_ = false;  ///< there is room for recall and precision
  double nameWidth_ = 0;
  double nameLength_ = 0;  ///< of the columns' slanted names; 0 if they lie level
};

}  // namespace ks::ui
