#pragma once

#include "ui/common/plot.h"
#include "ui/filter/response_traces.h"

namespace ks::ui {

/// A bank's curves, with a legend and the chosen band's mask. It follows the chosen zoom until it is moved.
class BankPlot : public Plot {
 public:
  BankPlot();

  void setPicture(std::shared_ptr<const filter::BankPicture> picture);  ///< may be null
  void setOptions(const ResponseOptions& options);
  void setInput(const filter::Curve& input);
  void setLocation(const QString& location);  ///< of the measurement
  void setPlaceholder(const QString& why);    ///< shown while there is no picture

  /// Scales an axis about a pixel; a factor below 1 zooms in.
  void zoom(QCPAxis& axis, double pixel, double factor);
  void pan(QPointF pixels);
  void fit();

  const filter::BankPicture* picture() const { return picture_.get(); }
  const ResponseOptions& options() const { return options_; }
  ResponseTraces model() const { return {*picture_, options_, input_}; }  ///< needs a picture
  QStringList legendTitles() const;

 protected:
  /// While it is held, the axes do not follow the picture.
  void hold(bool held);

  /// Redraws at the next paint, however recent the last one was.
  void redraw();

  QPointF pixelOf(double x, double y) const;
  void paintEvent(QPaintEvent* event) override;

 private:
  struct LegendEntry {
    QString title;
    QPen pen;
  };

  void colourGraphs() override;
  void setUpAxes();
  void addTrace(const ResponseTrace& trace);
  QPen penOf(ResponseTrace::Role role, int band) const;
  std::optional<filter::Mask> shownMask() const;
  std::vector<LegendEntry> legendEntries() const;
  void paintMask(QPainter& painter) const;
  void paintLegend(QPainter& painter) const;

  std::shared_ptr<const filter::BankPicture> picture_;
  ResponseOptions options_;
  filter::Curve input_;
  QString location_;
  QString placeholder_;
  bool movedX_ = false;
  bool movedY_ = false;
  bool held_ = false;
};

}  // namespace ks::ui
