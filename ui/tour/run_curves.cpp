#include "ui/tour/run_curves.h"

#include "ui/common/format.h"
#include "ui/common/plot.h"
#include "ui/common/theme.h"
#include "ui/common/track.h"
#include "ui/common/widgets.h"

namespace ks::ui {

using tour::CurvePoint;

/// One quantity against time, and optionally a fainter one behind it.
class CurvePlot : public Plot {
 public:
  CurvePlot(const QString& title, QColor Theme::*colour, double CurvePoint::*main, double CurvePoint::*faint,
            const std::function<QString(double)>& label)
      : colour_(colour), series_{faint, main} {
    addGraph();
    addGraph();
    setTitles("Run time", title);
    mark(std::nullopt);
    labelTicks<QCPAxisTicker>(xAxis, [this](double seconds) {
      return xAxis->range().upper < 0.5 ? QString::number(1e3 * seconds) + " ms"
                                        : QString::number(seconds) + " s";
    });
    labelTicks<DecadeTicker>(yAxis, label)->setTickCount(3);
    axisRect()->setMinimumMargins({58, 7, 14, 0});  // the three time axes line up
  }

  /// `values` that start above zero get a logarithmic axis.
  void setPoints(std::span<const CurvePoint> points, QCPRange values) {
    for (int index = 0; index < std::ssize(series_); ++index) {
      if (series_[index] == nullptr) continue;
      QVector<QCPGraphData> line;
      for (const CurvePoint& point : points) line.emplace_back(point.seconds, point.*series_[index]);
      graph(index)->data()->set(line, true);
    }
    // One step makes no line yet.
    graph(1)->setScatterStyle(points.size() == 1 ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone);
    xAxis->setRange(0, points.empty() ? 1 : 1.02 * points.back().seconds);
    yAxis->setScaleType(values.lower > 0 ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    yAxis->setRange(values.size() > 0 ? values : QCPRange(0, std::max(1.0, 2 * values.upper)));
    refresh();
  }

  void mark(std::optional<double> seconds) {
    mark_->setVisible(seconds.has_value());
    mark_->point1->setCoords(seconds.value_or(0), yAxis->range().lower);
    mark_->point2->setCoords(seconds.value_or(0), yAxis->range().upper);
    refresh();
  }

 private:
  void colourGraphs() override {
    xAxis->ticker()->setTickCount(std::clamp((width() - 60) / 64, 1, 4));
    mark_->setPen(QPen(theme().text, 1, Qt::DashLine));
    graph(0)->setPen(QPen(theme().faint, 1.2));
    graph(1)->setPen(QPen(theme().*colour_, 1.8));
  }

  QCPItemStraightLine* mark_ = new QCPItemStraightLine(this);
  QColor Theme::*colour_;
  std::array<double CurvePoint::*, 2> series_;
};

namespace {

using namespace std::chrono_literals;

/// At the handle's right end. The scale is quadratic, since most happens at the cool end.
constexpr double kHottest = 2;

QString tickNumber(double value) {
  if (value >= 1e9) return QString::number(value / 1e9) + "G";
  if (value >= 1e6) return QString::number(value / 1e6) + "M";
  return value >= 1e4 ? QString::number(value / 1e3) + "k" : QString::number(value);
}

QString percent(double share) {
  return QString::number(100 * share, 'g', 3) + "%";
}

double highest(std::span<const CurvePoint> points, double CurvePoint::*value) {
  double most = 0;
  for (const CurvePoint& point : points) most = std::max(most, point.*value);
  return most;
}

}  // namespace

RunCurves::RunCurves()
    : heat_(new Track("Heat", &Theme::warm)),
      pace_(100ms, 500ms, [this] { redraw(); }),
      plots_{new CurvePlot("Tour length", &Theme::accent, &CurvePoint::bestLength, &CurvePoint::meanLength,
                           tickNumber),
             new CurvePlot("Temperature", &Theme::warm, &CurvePoint::temperature, nullptr, tickNumber),
             new CurvePlot("Moves accepted", &Theme::green, &CurvePoint::acceptance, nullptr, percent)},
      cards_{new Card("Length", plots_[0]), new Card("Temperature", plots_[1]),
             new Card("Acceptance rate", plots_[2])} {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(kGap);
  for (Card* card : cards_) layout->addWidget(card, 1);
  cards_[0]->setCaption("best, and in grey the chains' mean");
  cards_[1]->addToHeader(heat_);
  connectHandle();
  clear();
}

void RunCurves::connectHandle() {
  heat_->setToolTip(tooltip("Drag to reheat or cool the run. Let go, and it cools from there."));
  keyHold_.setSingleShot(true);
  keyHold_.setInterval(1s);
  keyHold_.callOnTimeout(this, &RunCurves::heatReleased);
  connect(heat_, &Track::valueChanged, this, [this] {
    heat_->isSliderDown() ? keyHold_.stop() : keyHold_.start();
    Q_EMIT heatHeld(kHottest * heat_->share() * heat_->share());
  });
  connect(heat_, &Track::sliderReleased, this, &RunCurves::heatReleased);
}

void RunCurves::mark(std::optional<double> seconds) {
  for (CurvePlot* plot : plots_) plot->mark(seconds);
}

void RunCurves::clear() {
  kept_.clear();
  seen_ = 0;
  stride_ = 1;
  mark(std::nullopt);
  redraw();
}

void RunCurves::append(std::span<const CurvePoint> points) {
  constexpr std::size_t kMostPoints = 513;  // odd, so that halving keeps the last
  for (const CurvePoint& point : points) {
    if (seen_ > 0 && (seen_ - 1) % stride_ != 0) kept_.pop_back();  // it was kept only as the newest
    if (kept_.size() == kMostPoints) {
      for (std::size_t index = 0; 2 * index < kMostPoints; ++index) kept_[index] = kept_[2 * index];
      kept_.resize(kMostPoints / 2 + 1);
      stride_ *= 2;
    }
    kept_.push_back(point);
    ++seen_;
  }
  if (!points.empty()) pace_.request();
}

void RunCurves::redraw() {
  const CurvePoint last = kept_.empty() ? CurvePoint{} : kept_.back();
  const double top =
      std::max(highest(kept_, &CurvePoint::meanLength), highest(kept_, &CurvePoint::bestLength));
  const double margin = last.bestLength > 0 ? std::max(1.002, std::pow(top / last.bestLength, 0.06)) : 1;
  plots_[0]->setPoints(kept_, {last.bestLength / margin, top * margin});
  plots_[1]->setPoints(kept_, {0, 1.05 * highest(kept_, &CurvePoint::temperature)});
  plots_[2]->setPoints(kept_, {0, 1.05 * highest(kept_, &CurvePoint::acceptance)});
  if (!keyHold_.isActive()) heat_->showShare(std::sqrt(last.heat / kHottest));
  cards_[1]->setCaption(kept_.empty() ? "" : (last.temperature > 0 ? formatShort(last.temperature) : "0"));
  cards_[2]->setCaption(kept_.empty() ? "" : percent(last.acceptance));
}

void RunCurves::setCompact(bool compact) {
  for (Card* card : {cards_[1], cards_[2]}) card->setHidden(compact);
}

}  // namespace ks::ui
