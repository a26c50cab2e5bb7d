#include "ui/tour/tour_page.h"

#include <QScrollArea>

#include "gpu/tour/parameters.h"
#include "ui/common/format.h"

namespace ks::ui {
namespace {

enum Figure { kLength, kSpeed, kTime };

QWidget* makeSidebar(QLabel* summary, ParameterForm* form) {
  summary->setWordWrap(true);
  auto* content = new QWidget;
  auto* layout = new QVBoxLayout(content);
  layout->setContentsMargins(0, 0, 2, 0);
  layout->setSpacing(10);
  layout->addWidget(summary);
  layout->addWidget(form);
  layout->addStretch();

  auto* scroll = new QScrollArea;
  scroll->setWidget(content);
  scroll->setWidgetResizable(true);
  scroll->setFocusPolicy(Qt::NoFocus);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* card = new Card("Parameters", scroll);
  card->setFixedWidth(244);
  return card;
}

}  // namespace

TourPage::TourPage() : headline_(new Headline({"Best length", "Moves a second", "Run time"})) {
  form_->makeExclusive(tour::kSeconds, tour::kSteps);
  auto* map = new Card("Best tour", canvas_);
  map->setCaption("drag to pan, scroll to zoom, double-click to fit");

  auto* body = new QHBoxLayout;
  body->addWidget(makeSidebar(summary_, form_));
  body->addWidget(makeSplitter(Qt::Horizontal, {{map, 13}, {curves_, 7}}), 1);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(kGap);
  layout->addWidget(headline_);
  layout->addLayout(body, 1);
  headline_->setInput("No cities yet", "Open a TSPLIB or CSV file, drop one here, or pick a sample.");
}

void TourPage::setProblem(const tour::Problem& problem) {
  wholeLengths_ = problem.hasWholeLengths();
  headline_->setInput(
      text(problem.name),
      QString("%1 %2 · %3")
          .arg(formatCount(problem.size()), problem.size() == 1 ? "city" : "cities", describe(problem.rule)));
  canvas_->setProblem(problem);
}

void TourPage::setMethod(const MethodInfo& method) {
  summary_->setText(text(method.summary));
  std::vector<const Parameter*> parameters(tour::kCommonParameters.begin(), tour::kCommonParameters.end());
  parameters.insert(parameters.end(), method.parameters.begin(), method.parameters.end());
  form_->showOnly(parameters);
}

void TourPage::clearRun() {
  canvas_->setTour(nullptr);
  curves_->clear();
  headline_->clearFigures();
}

void TourPage::setTour(std::shared_ptr<const tour::Snapshot> tour) {
  constexpr double kLongestInFull = 1e10;
  headline_->setFigure(kLength, tour->length < kLongestInFull ? formatLength(tour->length, wholeLengths_)
                                                              : QString::number(tour->length, 'g', 6));
  canvas_->setTour(std::move(tour));
}

void TourPage::addPoints(std::span<const tour::CurvePoint> points) {
  if (points.empty()) return;
  curves_->append(points);
  headline_->setFigure(kSpeed, formatShort(points.back().proposals / points.back().seconds));
  headline_->setFigure(kTime, formatDuration(1e3 * points.back().seconds));
}

}  // namespace ks::ui
