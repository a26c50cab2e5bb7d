#include "ui/profile/race_view.h"

#include "gpu/lab/own_rungs.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/track.h"
#include "ui/profile/lab_tables.h"
#include "ui/profile/lab_wording.h"
#include "ui/profile/line_chart.h"
#include "ui/profile/race_lanes.h"

namespace ks::ui {
namespace {

constexpr int kPlayMs = 8000;
constexpr int kHeightForBoth = 440;

double endOf(const lab::Race& race, const lab::Rung& rung) {
  return race.contest == lab::Contest::Tours ? rung.laps.front().marks.back().ms : rung.ms.median;
}

}  // namespace

RaceView::RaceView(QAction* start)
    : addKernel_(
          makeSmallButton(makeAction(this, "addOwnKernel", "Add My Kernel to the Race", {}, "Add my kernel",
                                     "Races the kernel that is open in Warps beside these, on the card. Its "
                                     "earlier versions stay in the list."))),
      dropKernels_(makeSmallButton(makeAction(this, "dropOwnKernels", "Leave My Kernels Out", {}, "Drop mine",
                                              "Leaves your kernels out of the next race."))),
      seconds_(makePicker("Time for each run")),
      chartKind_(makePicker("Race chart")),
      table_(makeRaceTable(race_)),
      curves_(new LineChart("raceCurves")),
      lanes_(new RaceLanes),
      track_(new Track("Race clock", &Theme::accent)),
      pace_(makePicker("Clock scale")) {
  job_->setObjectName("raceJob");
  seconds_->addItem("Auto time", 0);
  for (const double seconds : {0.1, 0.3, 1.0, 3.0, 10.0})
    seconds_->addItem(QString("%1 s each").arg(seconds), seconds);
  seconds_->setToolTip(tooltip("The time that every run of the race is given."));
  chartKind_->addItems({"Length against time", "Times and speed-ups"});
  markViewControl(chartKind_, "How the methods' tours shrank over time, or a table of their speeds.");
  connect(addKernel_->defaultAction(), &QAction::triggered, this, &RaceView::kernelWanted);
  connect(dropKernels_->defaultAction(), &QAction::triggered, this, &RaceView::kernelsDropped);
  dropKernels_->hide();
  markChrome({addKernel_, dropKernels_, seconds_, chartKind_, clock_});
  describeView(table_, "Up and Down choose a method, and Enter opens its kernel's card.");
  connect(chartKind_, &QComboBox::currentIndexChanged, this, &RaceView::arrange);
  connect(table_, &BarTable::chosen, this, &RaceView::chosen);
  connect(table_, &BarTable::opened, this, &RaceView::opened);

  auto* tools = new QHBoxLayout;
  tools->addWidget(makeSmallButton(start));
  tools->addWidget(addKernel_);
  tools->addWidget(dropKernels_);
  tools->addWidget(seconds_);
  tools->addWidget(chartKind_);
  tools->addWidget(job_, 1);
  clock_->setLayout(makeClock());
  clock_->setFixedWidth(380);
  tools->addWidget(clock_);

  auto* results = new QWidget;
  auto* grid = new QGridLayout(results);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setHorizontalSpacing(2 * kGap);
  grid->addWidget(table_, 0, 0);
  grid->addWidget(curves_, 1, 0);
  grid->addWidget(lanes_, 0, 1, 2, 1);
  grid->setVerticalSpacing(0);
  grid->setColumnStretch(0, 2);
  grid->setColumnStretch(1, 1);
  invitation_->setAlignment(Qt::AlignCenter);
  invitation_->setWordWrap(true);
  body_->addWidget(invitation_);
  body_->addWidget(results);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(4);
  layout->addLayout(tools);
  layout->addWidget(body_, 1);
  setRace(contest_, nullptr);
}

QLayout* RaceView::makeClock() {
  play_->setObjectName("playRace");
  play_->setProperty("compact", true);
  pace_->addItems({"Logarithmic", "Linear"});
  markViewControl(
      pace_,
      "On a logarithmic clock every rung has its moment. A linear one shows how long the slow ones "
      "keep you waiting.");
  track_->setToolTip(tooltip("Go to a moment of the race, to see how far each method had come."));
  moment_->setObjectName("raceMoment");
  moment_->setFixedWidth(54);
  playing_.setStartValue(0.0);
  playing_.setEndValue(1.0);
  playing_.setDuration(kPlayMs);
  connect(&playing_, &QVariantAnimation::valueChanged, this, [this](const QVariant& share) {
    if (playing_.state() != QAbstractAnimation::Running) return;
    track_->showShare(share.toDouble());
    showMoment();
  });
  connect(&playing_, &QVariantAnimation::stateChanged, this, &RaceView::showPlaying);
  connect(play_, &QToolButton::clicked, this, [this] {
    if (playing_.state() == QAbstractAnimation::Running) return playing_.stop();
    const double from = track_->share() < 1 ? track_->share() : 0;
    play();
    playing_.setCurrentTime(qRound(from * kPlayMs));
  });
  connect(track_, &Track::valueChanged, this, [this] {
    playing_.stop();
    showMoment();
  });
  connect(pace_, &QComboBox::currentIndexChanged, this, &RaceView::showMoment);
  showPlaying();

  auto* row = new QHBoxLayout;
  row->setContentsMargins(0, 0, 0, 0);
  row->addWidget(play_);
  row->addWidget(track_, 1);
  row->addWidget(moment_);
  row->addWidget(pace_);
  return row;
}

void RaceView::setRace(lab::Contest contest, std::shared_ptr<const lab::Race> race) {
  contest_ = contest;
  addKernel_->setHidden(lab::exerciseFor(contest).empty());
  race_ = std::move(race);
  playing_.stop();
  table_->refresh(race_ && table_->chosenRow() < std::ssize(race_->rungs) ? table_->chosenRow() : -1);
  lanes_->setRace(race_);
  job_->setContent(race_ ? text(race_->input + ": " + race_->job) : "");
  invitation_->setText(
      race_ ? "Warming up the first rung…"
            : "A race runs every method on this input, on the CPU and on a card, one after the other.\n"
              "Then it plays them back side by side, on one clock.");
  if (contest == lab::Contest::None) invitation_->setText("This workbench has no race.");
  firstMs_ = INFINITY;
  lastMs_ = 0;
  for (const lab::Rung& rung : race_ ? std::span(race_->rungs) : std::span<const lab::Rung>()) {
    if (!rung.ran()) continue;
    firstMs_ = std::min(
        firstMs_, contest == lab::Contest::Tours ? rung.laps.front().marks.front().ms : rung.ms.median / 10);
    lastMs_ = std::max(lastMs_, endOf(*race_, rung));
  }
  firstMs_ = std::clamp(firstMs_, 1e-4, std::max(lastMs_, 1e-4));
  track_->showShare(race_ && race_->complete() && contest != lab::Contest::Tours ? 0.6 : 1);
  arrange();
  showMoment();
}

void RaceView::setOwnKernels(bool any) {
  dropKernels_->setVisible(any);
}

void RaceView::play() {
  playing_.stop();
  playing_.start();
}

std::optional<double> RaceView::seconds() const {
  return seconds_->currentIndex() > 0 ? std::optional(seconds_->currentData().toDouble()) : std::nullopt;
}

double RaceView::momentMs() const {
  const double share = track_->share();
  if (share >= 1 || pace_->currentIndex() == 1) return share * lastMs_;
  return firstMs_ * std::pow(lastMs_ / firstMs_, share);
}

void RaceView::arrange() {
  const bool tours = contest_ == lab::Contest::Tours;
  const bool results = race_ && !race_->rungs.empty();
  const bool both = height() >= kHeightForBoth;
  body_->setCurrentIndex(results ? 1 : 0);
  clock_->setVisible(results);
  seconds_->setVisible(tours);
  chartKind_->setVisible(tours && results && !both);
  table_->setVisible(!tours || both || chartKind_->currentIndex() == 1);
  curves_->setVisible(tours && (both || chartKind_->currentIndex() == 0));
  table_->setMaximumHeight(tours && both && race_ ? 44 + 26 * race_->entrants : QWIDGETSIZE_MAX);
}

void RaceView::showCurves() {
  Chart chart{{"time", formatTick, true}, {"best length", formatRound, true}};
  for (int index = 0; index < std::ssize(race_->rungs); ++index) {
    const lab::Rung& rung = race_->rungs[index];
    if (!rung.ran()) continue;
    Chart::Series series{rungName(rung) + "  " + differenceOf(*race_, rung),
                         [index, count = race_->entrants] { return rungColour(index, count); },
                         {},
                         Chart::Series::Style::Steps,
                         race_->card && rung.device.backend == Backend::Cpu};
    const std::vector<lab::Mark>& marks = rung.laps.front().marks;
    for (const lab::Mark& mark : marks) {
      if (series.points.empty() || mark.value != series.points.back().y || &mark == &marks.back())
        series.points.push_back({mark.ms, mark.value});
    }
    chart.series.push_back(std::move(series));
  }
  if (track_->share() < 1) chart.rules.push_back({Qt::Vertical, std::max(momentMs(), firstMs_)});
  curves_->setChart(std::move(chart));
}

void RaceView::showMoment() {
  moment_->setText(formatDuration(momentMs()));
  lanes_->setMoment(momentMs());
  if (race_ && contest_ == lab::Contest::Tours) showCurves();
}

void RaceView::showPlaying() {
  const bool playing = playing_.state() == QAbstractAnimation::Running;
  play_->setIcon(glyph(playing ? "pause" : "run", theme().accent));
  play_->setAccessibleName(playing ? "Pause the playback" : "Play the race back");
  play_->setToolTip(tooltip(playing ? "Hold the race's clock at this moment"
                                    : "Show the measured runs side by side, on one clock"));
}

void RaceView::resizeEvent(QResizeEvent* /*event*/) {
  arrange();
}

void RaceView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) showPlaying();
  QWidget::changeEvent(event);
}

}  // namespace ks::ui
