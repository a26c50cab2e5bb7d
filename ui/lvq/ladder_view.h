#pragma once

#include <QWidget>

#include "gpu/lvq/snapshot.h"

namespace ks::ui {

/// The rungs of the search for the nearest prototype, as bars on a logarithmic axis of time.
class LadderView : public QWidget {
  Q_OBJECT

 public:
  /// A figure, and a small line under it.
  struct Cell {
    QString figure;
    QString note;
  };

  /// What is written beside a rung's bar.
  struct Row {
    Cell name;  ///< the method, and its device
    Cell time;
    Cell calls;
    Cell speedUp;
    Cell winners;
    QString remark;           ///< over the bar: what the method does, or why it could not run
    double milliseconds = 0;  ///< 0 if it could not
    bool extrapolated = false;
    bool onCard = false;
    bool agrees = true;
  };

  LadderView();

  void setLadder(const lvq::Ladder* ladder);  ///< null clears it

  /// Shown in the middle while there are no rungs, and otherwise under them.
  void setStatus(const QString& status);

  const std::vector<Row>& rows() const { return rows_; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

 private:
  QRectF rowRect(int index) const;

  std::vector<Row> rows_;
  QStringList hints_;  ///< a tooltip for each row
  QString task_;
  QString moral_;
  QString status_;
};

}  // namespace ks::ui
