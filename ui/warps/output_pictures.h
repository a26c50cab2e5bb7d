#pragma once

#include "gpu/warps/result.h"
#include "ui/common/painted_view.h"
#include "ui/common/plot.h"

// Pictures of a kernel's output. Each takes a result that has one.

namespace ks::ui {

/// "out[17]", and for a matrix its row and column as well.
QString elementName(const warps::Buffer& buffer, int index);

/// The output and the reference, by index.
class OutputPlot : public Plot {
 public:
  OutputPlot();

  void setResult(const warps::Result& result);

 private:
  void colourGraphs() override;

  bool few_ = false;
  bool dotted_ = false;  ///< a line between the elements would mean nothing
};

/// The gain that the taps ask for, and that which the kernel has.
class ResponsePlot : public Plot {
 public:
  ResponsePlot();

  void setResponse(const warps::Response& response);

 private:
  void colourGraphs() override;
};

/// A matrix: the input if it is one too, the output, and the reference.
class MatrixPictures : public PaintedView {
 public:
  MatrixPictures() : PaintedView("matrices") { setMinimumHeight(60); }

  void setResult(std::shared_ptr<const warps::Result> result);

 private:
  struct Picture {
    QString title;
    QImage image;
    QRectF box;
    const warps::Buffer* buffer = nullptr;  ///< null for the reference
  };

  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;
  double valueIn(const warps::Buffer* buffer, int index) const;

  std::shared_ptr<const warps::Result> result_;
  std::vector<Picture> pictures_;
};

}  // namespace ks::ui
