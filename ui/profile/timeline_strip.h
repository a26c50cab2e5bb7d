#pragma once

#include <QImage>
#include <vector>

#include "gpu/lab/trace.h"

class QPainter;

namespace ks::ui {

/// The picture of one lane over a stretch of time. Wide events are bars. The others, and what is folded, fill
/// each column of pixels as high as it is busy, stacked by kernel.
class LaneStrip {
 public:
  struct Ink {
    QString name;
    QColor colour;
    bool chosen = false;
  };

  /// Gaps are known within `unfolded`. `inks` has an entry for each of the trace's kernels. `ratio` is the
  /// screen's pixels for each of `box`.
  LaneStrip(const lab::Lane& lane, const lab::Period& unfolded, const lab::Period& view, const QRect& box,
            double ratio, const std::vector<Ink>& inks);

  void paint(QPainter& painter, const std::vector<Ink>& inks) const;

  const lab::LaneId& id() const { return id_; }
  const QRect& box() const { return box_; }

 private:
  struct Bar {
    lab::Event event;
    int depth;
  };

  void readEvents(const lab::Lane& lane, int columns, std::size_t kernels, std::vector<float>& busy);
  void readSummaries(const lab::Lane& lane, int columns, std::size_t kernels, std::vector<float>& busy) const;
  void stackColumns(const std::vector<float>& busy, int columns, double ratio, const std::vector<Ink>& inks);
  void paintBar(QPainter& painter, const Bar& bar, const Ink& ink) const;
  void paintGap(QPainter& painter, const lab::Period& gap) const;
  void traceColumns(QPainter& painter) const;
  QRectF boxOf(const lab::Period& period) const;

  lab::LaneId id_;
  lab::Period view_;
  QRect box_;
  std::vector<Bar> bars_;
  std::vector<lab::Period> gaps_;  ///< those wide enough for a label
  QImage columns_;
};

}  // namespace ks::ui
