#pragma once

#include "ui/filter/bank_plot.h"

namespace ks::ui {

/// The response plot under the user's hand: band edges to drag, bands to pick, cursors, zoom and pan.
class DesignPlot : public BankPlot {
  Q_OBJECT

 public:
  DesignPlot();

  /// The edges, which do not wait for the picture. None for a bank that cannot be edited.
  void setBands(const std::vector<filter::BandSpec>& bands, int chosen);

  /// What the pointer and the cursors read; empty if there are none.
  QString readout() const;

 Q_SIGNALS:
  void bandChosen(int band);

  /// `band` is counted as when the drag began. An edge that is shared moves `alone` while Shift is held.
  void edgeDragged(int band, bool upper, double hertz, bool alone);
  void dragEnded(bool kept);
  void menuWanted(QPoint where, double hertz);
  void removeWanted();
  void readoutChanged();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  struct Edge {
    int band;
    bool upper;
  };

  /// From the press of the button to its release.
  struct Gesture {
    QPointF from;
    std::optional<Edge> edge;
    std::optional<int> cursor;
    bool moved = false;
  };

  bool editable() const;
  double hertzOf(Edge edge) const;
  std::optional<Edge> edgeAt(QPointF point) const;
  std::optional<int> cursorAt(QPointF point) const;
  std::optional<int> bandAt(QPointF point) const;
  double xAt(double pixel) const;  ///< within the plot
  double cursorX(int cursor) const;
  void endGesture(bool kept);
  void paintEdges(QPainter& painter) const;
  void paintMarker(QPainter& painter, double x, const QString& name) const;

  std::vector<filter::BandSpec> bands_;
  int chosen_ = 0;
  std::optional<Gesture> gesture_;
  std::optional<QPointF> pointer_;
  std::array<std::array<std::optional<double>, 2>, 2> cursors_;  ///< over frequency, and over time
  QString announced_;
};

}  // namespace ks::ui
