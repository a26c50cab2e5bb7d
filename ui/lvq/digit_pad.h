#pragma once

#include <memory>
#include <optional>

#include "ui/common/painted_view.h"
#include "ui/lvq/sketch.h"

class QToolButton;

namespace ks::ui {

/// A pad to draw on, and what a model of images makes of the drawing. For a model of a table it says so.
class DigitPad : public PaintedView {
  Q_OBJECT

 public:
  DigitPad();

  void setModel(std::shared_ptr<const lvq::Model> model);  ///< null clears it; the drawing stays
  void clear();

  QRectF paper();               ///< where one draws
  std::optional<int> answer();  ///< the class that the drawing is taken for

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Match {
    int prototype = 0;
    double distance = 0;  ///< not squared
  };

  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  bool usable() const { return model_ && model_->schema.isImage() && model_->size() > 0; }
  bool readsDigits() const;
  void divide();
  void read();
  void extend(const QPointF& point);
  QRectF tileOf(int place) const;
  void drawPaper(QPainter& painter) const;
  void drawAnswer(QPainter& painter) const;
  void drawMatches(QPainter& painter) const;

  std::shared_ptr<const lvq::Model> model_;
  std::optional<Framing> framing_;  ///< of `model_`, once it is needed
  Sketch sketch_;
  bool drawing_ = false;
  QToolButton* clear_;

  std::vector<double> sample_;  ///< of the drawing or the example; empty if there is neither
  std::vector<Match> matches_;  ///< nearest first

  QRectF paper_;
  QRectF seen_;     ///< the sample's picture
  QRectF gallery_;  ///< of the matches
  QSizeF pitch_;
  int columns_ = 1;
  int shown_ = 0;
};

}  // namespace ks::ui
