#pragma once

#include <qcustomplot.h>

#include <functional>
#include <optional>

#include "ui/common/throttle.h"

namespace ks::ui {

/// For a logarithmic axis: ticks at 1, 2 and 5 in each decade, or evenly spaced once the range is too narrow
/// for that.
class DecadeTicker : public QCPAxisTicker {
 protected:
  QVector<double> createTickVector(double step, const QCPRange& range) override;
};

/// A QCustomPlot in the current theme, which is redrawn when it is next painted and never before.
class Plot : public QCustomPlot {
 public:
  Plot();

  /// Call after changing data or ranges. However often that is, the plot is drawn ten times a second at most.
  void refresh();

 protected:
  /// Sets pens and brushes from `theme()`. Called before each redraw.
  virtual void colourGraphs() = 0;

  /// A low plot on screen does without them, and goes by its card's heading.
  void setTitles(const QString& across, const QString& up) { titles_ = {across, up}; }

  /// Has `axis` write its ticks with `label`.
  template <class Ticker>
  static QSharedPointer<Ticker> labelTicks(QCPAxis* axis, const std::function<QString(double)>& label) {
    struct Labelled : Ticker {
      std::function<QString(double)> write;
      QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                           int /*precision*/) override {
        return write(tick);
      }
    };
    const auto ticker = QSharedPointer<Labelled>::create();
    ticker->write = label;
    axis->setTicker(ticker);
    return ticker;
  }

  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void colourFrame();

  std::optional<std::pair<QString, QString>> titles_;
  bool stale_ = true;
  Throttle repaint_;
};

}  // namespace ks::ui
