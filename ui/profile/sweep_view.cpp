#include "ui/profile/sweep_view.h"

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/profile/lab_wording.h"
#include "ui/profile/line_chart.h"

namespace ks::ui {
namespace {

using lab::Measure;

constexpr int kValuesWidth = 190;  // at least: the field grows with its text while there is room
constexpr int kValuesPadding = 24;

QString titleOf(Measure measure, lab::Contest contest) {
  if (measure == Measure::Quality) return contest == lab::Contest::Tours ? "Tour length" : "Accuracy";
  if (measure == Measure::Moves) return "Moves a second";
  return measure == Measure::Time ? "Time" : "Kernels' time";
}

Chart::Axis axisOf(Measure measure, lab::Contest contest) {
  const QString title = titleOf(measure, contest).toLower();
  if (measure == Measure::Moves) return {title, formatRound, true};
  if (measure != Measure::Quality) return {title, formatTick, true};
  if (contest == lab::Contest::Tours) return {title, formatValue, true};
  return {title, formatPercent};
}

QString valueText(double value) {
  return value == std::floor(value) ? formatCount(value) : QString::number(value, 'g', 9);
}

Chart::Axis axisOf(const lab::Sweep& sweep) {
  const Parameter& parameter = *sweep.knob->parameter;
  Chart::Axis axis{text(parameter.label) + (parameter.unit.empty() ? "" : " (" + text(parameter.unit) + ")"),
                   {},
                   sweep.values.front() > 0};
  for (const double value : sweep.values) axis.ticks.push_back(sweep.knob->position(value));
  axis.label = [positions = axis.ticks, values = sweep.values](double position) {
    const auto found = std::ranges::find(positions, position);
    return found == positions.end() ? QString() : valueText(values[found - positions.begin()]);
  };
  return axis;
}

}  // namespace

SweepView::SweepView(QAction* start)
    : question_(makePicker("Question")),
      measure_(makePicker("Measure")),
      chart_(new LineChart("sweepChart")) {
  question_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  question_->setToolTip(tooltip("The parameter to vary. Picking a question starts its sweep."));
  measure_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  markViewControl(measure_, "What is plotted against the parameter. Nothing is run again.");
  markChrome({question_, values_, measure_});
  values_->setObjectName("sweepValues");
  values_->setAccessibleName("Values to sweep");
  values_->setFixedWidth(kValuesWidth);
  job_->setObjectName("sweepJob");
  job_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  connect(question_, &QComboBox::currentIndexChanged, this, &SweepView::showKnob);
  connect(question_, &QComboBox::activated, start, &QAction::trigger);
  connect(values_, &QLineEdit::textChanged, this, [this](const QString& typed) {
    const int needed = values_->fontMetrics().horizontalAdvance(typed) + kValuesPadding;
    values_->setMaximumWidth(std::max(kValuesWidth, needed));
  });
  connect(values_, &QLineEdit::returnPressed, start, &QAction::trigger);
  connect(measure_, &QComboBox::activated, this, &SweepView::showChart);

  auto* tools = new QHBoxLayout;
  tools->addWidget(makeSmallButton(start));
  tools->addWidget(question_);
  tools->addWidget(values_, 1);
  tools->addWidget(measure_);
  tools->addWidget(job_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(4);
  layout->addLayout(tools);
  layout->addWidget(chart_, 1);
  setSweep(lab::Contest::Tours, nullptr);
}

void SweepView::setSweep(lab::Contest contest, std::shared_ptr<const lab::Sweep> sweep) {
  const lab::Knob* before = sweep_ ? sweep_->knob : nullptr;
  sweep_ = std::move(sweep);
  contest_ = contest;
  listKnobs(nullptr);
  if (sweep_ && sweep_->knob != before) {
    pick(*sweep_->knob);
    measure_->clear();
    for (const Measure measure : lab::measuresOf(sweep_->knob->contest))
      measure_->addItem(titleOf(measure, sweep_->knob->contest), static_cast<int>(measure));
    measure_->setCurrentIndex(measure_->findData(static_cast<int>(sweep_->knob->measure)));
  }
  question_->setHidden(knobs_.empty());
  values_->setHidden(knobs_.empty());
  measure_->setVisible(sweep_ != nullptr);
  showChart();
}

void SweepView::setQuestion(const lab::Knob& asked, const std::vector<double>& values) {
  pick(asked);
  QStringList texts;
  for (const double value : values) texts << formatExact(value);
  values_->setText(texts.join(", "));
  values_->setCursorPosition(0);
}

void SweepView::setOwnKnobs(std::vector<const lab::Knob*> knobs) {
  ownKnobs_ = std::move(knobs);
  listKnobs(nullptr);
}

/// The question that is picked stays, and with it the values that are typed, while its contest is shown.
void SweepView::listKnobs(const lab::Knob* also) {
  const lab::Knob* picked = question_->currentIndex() < 0 ? nullptr : &knob();
  std::vector<const lab::Knob*> knobs = lab::knobsFor(contest_);
  std::vector<const lab::Knob*> more = ownKnobs_;
  more.insert(more.end(), {sweep_ ? sweep_->knob : nullptr, also});
  for (const lab::Knob* each : more) {
    if (each != nullptr && each->contest == std::min(contest_, lab::Contest::Search) && !knobs.empty() &&
        std::ranges::count(knobs, each) == 0)
      knobs.push_back(each);
  }
  if (knobs == knobs_) return;
  const QString typed = values_->text();
  question_->clear();
  knobs_ = knobs;
  for (const lab::Knob* each : knobs_)
    question_->addItem(text(each->parameter->label) + ": " + text(each->question));
  if (const auto kept = std::ranges::find(knobs_, picked); kept != knobs_.end()) {
    question_->setCurrentIndex(static_cast<int>(kept - knobs_.begin()));
    values_->setText(typed);
  }
}

void SweepView::pick(const lab::Knob& asked) {
  listKnobs(&asked);
  question_->setCurrentIndex(static_cast<int>(std::ranges::find(knobs_, &asked) - knobs_.begin()));
}

void SweepView::showKnob() {
  if (question_->currentIndex() < 0) return;
  values_->clear();
  values_->setPlaceholderText("values: auto");
  values_->setToolTip(
      tooltip(text(knob().parameter->help) + "\nType your own values, with spaces or commas between them."));
}

std::vector<double> SweepView::values() const {
  static const QRegularExpression kBetween("[\\s,;]+");
  std::vector<double> values;
  for (const QString& value : values_->text().split(kBetween, Qt::SkipEmptyParts))
    values.push_back(knob().parameter->parse(value.toStdString()));
  return values;
}

void SweepView::showChart() {
  if (!sweep_ || sweep_->races.empty()) {
    job_->setContent("");
    if (knobs_.empty()) return chart_->setChart({.whenEmpty = "This workbench has no sweep."});
    return chart_->setChart({.whenEmpty = sweep_ ? "Measuring the first value…"
                                                 : "A sweep runs the methods for each value of one "
                                                   "parameter. Pick a question, or press Sweep."});
  }
  const auto measure = static_cast<Measure>(measure_->currentData().toInt());
  const lab::Race& first = sweep_->races.front();
  Chart chart{axisOf(*sweep_), axisOf(measure, sweep_->knob->contest)};
  QStringList notes{text(first.input)};
  for (int index = 0; index < first.entrants; ++index) {
    Chart::Series series{rungName(first.rungs[index]),
                         [index, count = first.entrants] { return rungColour(index, count); },
                         {},
                         Chart::Series::Style::Marked,
                         first.card && first.rungs[index].device.backend == Backend::Cpu};
    for (std::size_t point = 0; point < sweep_->races.size(); ++point) {
      const lab::Rung& rung = sweep_->races[point].rungs[index];
      if (const std::optional<lab::Spread> spread = measured(rung, measure))
        series.points.push_back(
            {chart.x.ticks[point], spread->median, spread->low, spread->high, rung.share < 1});
      if (rung.share < 1) notes << "hollow points are extrapolated from a part";
      if (rung.ran()) continue;
      chart.whenEmpty = text(rung.method + " did not run: " + rung.unavailable);
      notes << chart.whenEmpty;
    }
    chart.series.push_back(std::move(series));
  }
  for (const lab::Crossover& crossover : lab::crossoversOf(*sweep_, measure)) {
    const lab::Rung& winner = first.rungs[crossover.winner];
    chart.rules.push_back(
        {Qt::Vertical, crossover.value,
         QString(crossover.fromTheStart ? "%1: %2 is ahead of %3 from %4 taps on"
                                        : "%1: %2 overtakes %3 at about %4 taps")
             .arg(briefName(winner.device), text(winner.method), text(first.rungs[crossover.loser].method),
                  formatCount(
                      QString::number(crossover.value, 'g', crossover.fromTheStart ? 9 : 2).toDouble()))});
  }
  if (sweep_->knob->parameter->name == "threads" && !first.card)
    notes << "on a CPU this only adds chains: it has no warps to fill";
  notes.removeDuplicates();
  job_->setContent(notes.join(" · "));
  chart_->setChart(std::move(chart));
}

}  // namespace ks::ui
