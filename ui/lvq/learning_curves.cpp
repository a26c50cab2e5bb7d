#include "ui/lvq/learning_curves.h"

#include "ui/common/format.h"
#include "ui/common/plot.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

using namespace std::chrono_literals;
using lvq::CurvePoint;

double placeOf(const CurvePoint& point) {
  return std::sqrt(point.epoch);
}

/// Round epochs on an axis of their square roots, from the last one down to where they would crowd.
class EpochTicker : public QCPAxisTicker {
 protected:
  QVector<double> createTickVector(double /*step*/, const QCPRange& range) override {
    constexpr double kLeastGap = 0.11;  // of the axis
    QVector<double> ticks;
    for (auto power = static_cast<int>(2 * std::log10(range.upper)); power >= -2; --power) {
      for (const double digit : {5, 2, 1}) {
        const double place = std::sqrt(digit * std::pow(10, power));
        const double room = ticks.isEmpty() ? place : std::min(place, ticks.front() - place);
        if (place <= range.upper && room >= kLeastGap * range.upper) ticks.prepend(place);
      }
    }
    ticks.prepend(0);
    return ticks;
  }
};

}  // namespace

/// One figure of a Score, for both kinds of rows.
class ScorePlot : public Plot {
 public:
  ScorePlot(const QString& title, double lvq::Score::*figure, Qt::Alignment legendAt,
            const std::function<QString(double)>& label)
      : figure_(figure) {
    setTitles("Epoch", title);
    addGraph()->setName("train");
    addGraph()->setName("test");
    labelTicks<EpochTicker>(xAxis, [](double place) { return QString::number(place * place); });
    labelTicks<QCPAxisTicker>(yAxis, label)->setTickCount(3);
    axisRect()->setMinimumMargins({56, 7, 14, 0});  // the two epoch axes line up
    axisRect()->insetLayout()->setInsetAlignment(0, legendAt | Qt::AlignRight);
    axisRect()->insetLayout()->setMargins({2, 2, 2, 2});
    legend->setFont(smallFont());
    legend->setBorderPen(Qt::NoPen);
    legend->setIconSize(14, 10);
    legend->setMargins({4, 1, 4, 1});
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
  }

  void setPoints(std::span<const CurvePoint> points, int epochs) {
    QVector<QCPGraphData> train;
    QVector<QCPGraphData> test;
    for (const CurvePoint& point : points) {
      train.emplace_back(placeOf(point), point.train.*figure_);
      if (point.test) test.emplace_back(placeOf(point), *point.test.*figure_);
    }
    graph(0)->data()->set(train, true);
    graph(1)->data()->set(test, true);
    for (const int index : {0, 1})  // one point makes no line yet
      graph(index)->setScatterStyle(points.size() == 1 ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone);
    legend->setVisible(!test.isEmpty());
    xAxis->setRange(0, 1.01 * std::sqrt(std::max(1, epochs)));
    yAxis->setRange(rangeOf(train + test));
    refresh();
  }

 private:
  static QCPRange rangeOf(const QVector<QCPGraphData>& points) {
    constexpr double kLeastMargin = 0.005;
    if (points.isEmpty()) return {0, 1};
    const auto [low, high] = std::ranges::minmax(points, {}, &QCPGraphData::value);
    const double margin = std::max(kLeastMargin, 0.08 * (high.value - low.value));
    // A curve along 0 or 1 must not be cut in half, and no tick may lie beyond them.
    return {std::max(low.value - margin, -margin / 4), std::min(high.value + margin, 1 + margin / 4)};
  }

  void colourGraphs() override {
    graph(0)->setPen(QPen(theme().accent, 1.8, graph(1)->dataCount() > 0 ? Qt::DashLine : Qt::SolidLine));
    graph(1)->setPen(QPen(theme().warm, 1.8));
    legend->setBrush(withAlpha(theme().card, 0.8));
    legend->setTextColor(theme().muted);
  }

  double lvq::Score::*figure_;
};

LearningCurves::LearningCurves()
    : plots_{new ScorePlot("Accuracy", &lvq::Score::accuracy, Qt::AlignBottom,
                           [](double share) { return QString::number(100 * share, 'g', 4) + "%"; }),
             new ScorePlot("Loss", &lvq::Score::loss, Qt::AlignTop,
                           [](double loss) { return QString::number(loss, 'g', 3); })},
      cards_{new Card("Accuracy", plots_[0]), new Card("Loss", plots_[1])},
      pace_(100ms, 500ms, [this] { redraw(); }) {
  cards_[0]->setCaption("by epoch, the early ones stretched");
  cards_[1]->setCaption("GLVQ's cost, by epoch");
  plots_[1]->setToolTip(
      tooltip("A smooth count of the mistakes, from 0 to 1. GLVQ and GMLVQ descend it; for "
              "the other algorithms it is only a measure."));
  redraw();
}

void LearningCurves::clear() {
  kept_.clear();
  gap_ = 0;
  epochs_ = 0;
  redraw();
}

void LearningCurves::keep(const CurvePoint& point) {
  const std::size_t size = kept_.size();
  if (size >= 2 && placeOf(kept_[size - 1]) - placeOf(kept_[size - 2]) < gap_) kept_.pop_back();
  kept_.push_back(point);
}

void LearningCurves::append(std::span<const CurvePoint> points) {
  constexpr std::size_t kMostPoints = 512;
  for (const CurvePoint& point : points) {
    // The same moment may be scored again, on all rows.
    if (!kept_.empty() && kept_.back().epoch >= point.epoch) kept_.pop_back();
    keep(point);
    if (kept_.size() <= kMostPoints) continue;
    gap_ = 2 * placeOf(point) / kMostPoints;
    for (const CurvePoint& earlier : std::exchange(kept_, {})) keep(earlier);
  }
  if (!points.empty()) pace_.request();
}

void LearningCurves::redraw() {
  const int reached = kept_.empty() ? 0 : static_cast<int>(std::ceil(kept_.back().epoch));
  for (ScorePlot* plot : plots_) plot->setPoints(kept_, std::max(epochs_, reached));
}

}  // namespace ks::ui
