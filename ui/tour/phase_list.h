#pragma once

#include <QWidget>
#include <optional>

#include "gpu/tour/problem.h"
#include "gpu/tour/snapshot.h"
#include "ui/common/theme.h"

namespace ks::ui {

QColor Theme::*colourOf(tour::Phase phase);

/// The phases of a run: which one is running, how long each took, and by how much it shortened the tour.
class PhaseList : public QWidget {
  Q_OBJECT

 public:
  struct Row {
    tour::Phase phase = tour::Phase::SetUp;
    QString name;
    QString time;
    QString gain;
    bool running = false;

    bool operator==(const Row&) const = default;
  };

  PhaseList();

  /// `snapshot` may be null. Unless it is `ongoing`, no phase is marked as running.
  void setSnapshot(const tour::Snapshot* snapshot, bool ongoing);
  const std::vector<Row>& rows() const { return rows_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::vector<Row> rows_;
};

}  // namespace ks::ui
