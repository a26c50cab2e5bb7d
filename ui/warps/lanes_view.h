#pragma once

#include <QTextLayout>

#include "ui/common/painted_view.h"
#include "ui/warps/lane_diagram.h"
#include "ui/warps/step_wording.h"

namespace ks::ui {

/// One step: its line, the sentence about it, and the lanes with what they point at.
class LanesView : public PaintedView {
  Q_OBJECT

 public:
  LanesView();

  /// `note` stands in place of an empty scene.
  void setScene(const WarpScene& scene, const QString& note);

  QPointF pointOf(int lane);

 Q_SIGNALS:
  void laneChosen(int lane);

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  double layOutSentence(double width, int pixels);
  void drawHeader(QPainter& painter) const;
  void drawFooter(QPainter& painter, int lane) const;
  warps::Mask lanesAt(const QPointF& point) const;

  WarpScene scene_;
  QString note_;
  StepWords words_;
  double zoom_ = 1;  ///< all below is in units of this many pixels
  QSizeF size_;
  double figureWidth_ = 0;
  QTextLayout sentence_;
  LaneDiagram diagram_;
  std::optional<QPointF> pointer_;
};

}  // namespace ks::ui
