#pragma once

#include <QComboBox>
#include <QLineEdit>

#include "gpu/lab/sweep.h"
#include "ui/common/widgets.h"

namespace ks::ui {

class LineChart;

/// Time or quality against one parameter, with a curve for each rung.
class SweepView : public QWidget {
  Q_OBJECT

 public:
  /// `start` is for its button, and is also triggered by picking a question.
  explicit SweepView(QAction* start);

  /// `sweep` is null before the workbench's first.
  void setSweep(lab::Contest contest, std::shared_ptr<const lab::Sweep> sweep);

  /// Those of the user's kernel. They are offered while their contest is shown.
  void setOwnKnobs(std::vector<const lab::Knob*> knobs);

  const lab::Knob& knob() const { return *knobs_[question_->currentIndex()]; }

  /// Fills the controls in without starting a sweep. `asked` belongs to the contest that is shown.
  void setQuestion(const lab::Knob& asked, const std::vector<double>& values);

  /// Those typed; none for the knob's own. Throws UsageError.
  std::vector<double> values() const;

 private:
  void listKnobs(const lab::Knob* also);
  void pick(const lab::Knob& asked);
  void showKnob();
  void showChart();

  lab::Contest contest_ = lab::Contest::Tours;
  std::vector<const lab::Knob*> knobs_;
  std::vector<const lab::Knob*> ownKnobs_;
  std::shared_ptr<const lab::Sweep> sweep_;
  QComboBox* question_;
  QLineEdit* values_ = new QLineEdit;
  QComboBox* measure_;
  ElidedLabel* job_ = new ElidedLabel("muted");
  LineChart* chart_;
};

}  // namespace ks::ui
