#include "ui/tour/tour_page.h"

#include "gpu/tour/parameters.h"
#include "ui/common/format.h"

namespace ks::ui {
namespace {

using namespace std::chrono_literals;

enum Figure { kLength, kBound, kExcess, kSpeed, kTime };

QWidget* makeSidebar(QLabel* summary, ParameterForm* form, Card* phases) {
  summary->setWordWrap(true);
  auto* content = new QWidget;
  auto* layout = new QVBoxLayout(content);
  layout->setContentsMargins(0, 0, 2, 0);
  layout->setSpacing(10);
  layout->addWidget(summary);
  layout->addWidget(form);
  layout->addStretch();

  auto* sidebar = new QWidget;
  sidebar->setFixedWidth(244);
  auto* cards = new QVBoxLayout(sidebar);
  cards->setContentsMargins(0, 0, 0, 0);
  cards->setSpacing(kGap);
  cards->addWidget(new Card("Parameters", form->scrolledIn(content)), 1);
  cards->addWidget(phases);
  return sidebar;
}

}  // namespace

TourPage::TourPage()
    : headline_(
          new Headline({"Best length", "Lower bound", "Above optimal by", "Moves a second", "Run time"})),
      figurePace_(100ms, 330ms, [this] { showFigures(); }) {
  form_->makeExclusive(tour::kSeconds, tour::kSteps);
  headline_->setNote(kBound, "No tour can be shorter than this. It is proved beside the run.");
  headline_->setNote(
      kExcess,
      "The distance from the lower bound. The tour is usually much nearer to the optimum than this.");
  phaseCard_->setCaption("time and gain");
  stopCard_->setCaption("double-click to name");
  stopCard_->nameCaption("stopsHint");
  markChrome({stopCard_->findChild<QWidget*>("stopsHint")});
  connect(map_, &MapPanel::viewChanged, this, &TourPage::showScene);
  connect(&map_->timeline(), &Track::valueChanged, this, &TourPage::scrub);

  connect(&map_->stops(), &QAction::toggled, this, &TourPage::shareColumn);
  connect(&map_->stops(), &QAction::triggered, this, [this] { stopsChosen_ = true; });

  auto* column = new QWidget;
  auto* cards = new QVBoxLayout(column);
  cards->setContentsMargins(0, 0, 0, 0);
  cards->setSpacing(kGap);
  cards->addWidget(stopCard_, 2);
  cards->addWidget(curves_, 1);
  shareColumn();

  auto* body = new QHBoxLayout;
  body->addWidget(makeSidebar(summary_, form_, phaseCard_));
  body->addWidget(makeSplitter(Qt::Horizontal, {{map_, 27}, {column, 13}}), 1);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(kGap);
  layout->addWidget(headline_);
  layout->addLayout(body, 1);
  headline_->setInput("No cities yet",
                      "Open or drop a file, paste rows from a spreadsheet, or pick a sample.");
  showFigures();
}

void TourPage::setProblem(std::shared_ptr<const tour::Problem> problem, bool edited) {
  problem_ = std::move(problem);
  history_ = RunHistory();
  newest_ = {};
  past_.reset();
  map_->setProblem(problem_, edited);
  stops_->setProblem(problem_, edited);
  setUnsaved(false);
}

void TourPage::setUnsaved(bool unsaved) {
  QStringList parts{countOf(problem_->size(), "city", "cities"), describe(problem_->rule)};
  if (!problem_->isSymmetric()) parts << "one-way legs";
  if (const std::size_t fixed = problem_->fixedEdges.size(); fixed > 0)
    parts << countOf(fixed, "fixed edge") + " in violet";
  if (unsaved) parts << "edited, not saved";
  headline_->setInput(text(problem_->name), parts.join(" · "));
}

void TourPage::setMethod(const MethodInfo& method) {
  summary_->setText(text(method.summary));
  std::vector<const Parameter*> parameters(tour::kCommonParameters.begin(), tour::kCommonParameters.end());
  parameters.insert(parameters.end(), method.parameters.begin(), method.parameters.end());
  form_->showOnly(parameters);
}

void TourPage::suggestStops(bool shown) {
  if (!stopsChosen_) map_->stops().setChecked(shown);
}

void TourPage::excuseBound(const QString& why, bool certain) {
  whyNoBound_ = why;
  neverBound_ = certain;
}

void TourPage::beginRun(std::shared_ptr<const tour::Snapshot> start) {
  history_ = RunHistory();
  newest_ = {0, std::move(start)};
  if (newest_.snapshot) history_.add(newest_);
  past_.reset();
  lastPoint_.reset();
  running_ = true;
  curves_->clear();
  showScene();
  figurePace_.runNow();
}

void TourPage::advanceRun(std::span<const tour::CurvePoint> points,
                          std::shared_ptr<const tour::Snapshot> snapshot) {
  const bool first = (!points.empty() && !lastPoint_) || (snapshot && !newest_.snapshot);
  if (!points.empty()) lastPoint_ = points.back();
  curves_->append(points);
  if (snapshot) {
    newest_ = {lastPoint_ ? lastPoint_->seconds : 0, std::move(snapshot)};
    history_.add(newest_);
    if (!past_) showScene();
  }
  first ? figurePace_.runNow() : figurePace_.request();
}

void TourPage::endRun() {
  running_ = false;
  curves_->redraw();
  showScene();
  map_->canvas().update();
  figurePace_.runNow();
}

void TourPage::followRun() {
  map_->timeline().setValue(Track::kSteps);
}

void TourPage::scrub() {
  const double share = map_->timeline().share();
  past_.reset();
  if (share < 1 && lastPoint_ && !history_.snapshots().empty()) {
    pastSeconds_ = share * lastPoint_->seconds;
    past_ = history_.at(pastSeconds_);
  }
  curves_->mark(past_ ? std::optional(past_->seconds) : std::nullopt);
  showScene();
  figurePace_.runNow();
}

void TourPage::showScene() {
  if (!problem_) return;
  map_->setScene(makeScene(map_->view(), *problem_, current(), history_));
  stops_->setTour(shown(), running_ && !past_);
}

void TourPage::showBound() {
  const tour::Snapshot* now = shown().get();
  const std::optional<double> bound = now != nullptr ? now->lowerBound : std::nullopt;
  const bool missing = now != nullptr && !bound && (neverBound_ || (!running_ && !past_));
  headline_->setFigure(kBound,
                       bound ? lengthText(std::max(0.0, *bound), *problem_) : (missing ? "No bound" : "–"));
  headline_->setCaption(kBound, missing ? whyNoBound_ : "Lower bound");
}

void TourPage::showFigures() {
  const tour::Snapshot* now = shown().get();
  const bool bounded = now != nullptr && now->lowerBound && *now->lowerBound > 0;
  const double gap = bounded ? now->length / *now->lowerBound - 1 : 0;
  headline_->setFigure(kLength, now != nullptr ? lengthText(now->length, *problem_) : "–");
  headline_->setFigure(kExcess, bounded ? (gap > 1e-12 ? "≤ " + formatPercent(gap) : "0%") : "–");
  showBound();
  headline_->setFigure(kSpeed, lastPoint_ ? formatShort(lastPoint_->proposals / lastPoint_->seconds) : "–");
  headline_->setFigure(
      kTime, lastPoint_ ? formatDuration(1e3 * (past_ ? past_->seconds : lastPoint_->seconds)) : "–");
  phases_->setSnapshot(now, running_ || past_);
  for (RivalLine* rival : {&map_->reference(), &map_->sketch()})
    rival->setBest(now != nullptr ? std::optional(now->length) : std::nullopt);
  showTimeline();
}

void TourPage::showTimeline() {
  Track& timeline = map_->timeline();
  const bool usable = lastPoint_ && !history_.snapshots().empty();
  timeline.setEnabled(usable);
  if (!usable) return map_->setTimeText("");
  const double end = lastPoint_->seconds;
  std::vector<Track::Stretch> stretches;
  for (const tour::CurvePoint& point : curves_->points()) {
    if (stretches.empty() || stretches.back().colour != colourOf(point.phase))
      stretches.push_back({0, colourOf(point.phase)});
    stretches.back().end = point.seconds / end;
  }
  timeline.setStretches(std::move(stretches));
  timeline.showShare(past_ ? pastSeconds_ / end : 1);
  map_->setTimeText(past_ ? "back at " + formatDuration(1e3 * past_->seconds)
                          : (running_ ? "live" : "at the end"));
}

void TourPage::setCompact(bool compact) {
  phaseCard_->setHidden(compact);
  compact_ = compact;
  shareColumn();
}

void TourPage::shareColumn() {
  const bool listed = map_->stops().isChecked();
  if (!listed) stopCard_->hide();  // what goes comes first, or the window would grow to hold both
  curves_->setHidden(listed && compact_);
  curves_->setCompact(listed || compact_);
  if (listed) stopCard_->show();
}

}  // namespace ks::ui
