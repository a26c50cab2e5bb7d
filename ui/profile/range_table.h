#pragma once

#include "gpu/lab/trace_statistics.h"
#include "ui/common/painted_view.h"
#include "ui/profile/timeline_style.h"

namespace ks::ui {

/// A row for each kernel in a range. It is also the key to the lanes' colours.
class RangeTable : public PaintedView {
  Q_OBJECT

 public:
  RangeTable();

  void setRows(const std::vector<lab::KernelStatistics>& rows);
  const std::vector<lab::KernelStatistics>& rows() const { return rows_; }
  void choose(const KernelChoice& kernel);
  QRectF rowBox(int row) const;

 Q_SIGNALS:
  void selected(const QString& name, bool onCpu);
  void opened(const QString& name, bool onCpu);

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  const lab::TracedKernel* kernelAt(const QPointF& point) const;
  int rowHeight() const { return height() > 260 ? 24 : 18; }
  void reveal(int row);

  std::vector<lab::KernelStatistics> rows_;
  KernelChoice chosen_;
};

}  // namespace ks::ui
