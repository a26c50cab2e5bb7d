#include "ui/tour/rival_line.h"

#include <QPainter>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/tour/scene.h"

namespace ks::ui {
namespace {

/// How a tour of every city breaks the problem's rules; empty if it keeps them.
QString faultOf(const tour::Problem& problem, std::span<const int> order) {
  const tour::Route& route = problem.route;
  if (route.open && route.start && order.front() != *route.start) return "does not begin at the start";
  if (route.open && route.end && order.back() != *route.end) return "does not finish at the end";
  if (problem.fixedEdges.empty()) return {};
  std::vector<int> next(order.size(), route.open ? -1 : order.front());
  for (std::size_t leg = 1; leg < order.size(); ++leg) next[order[leg - 1]] = order[leg];
  for (const auto [from, to] : problem.fixedEdges) {
    if (next[from] != to && !(problem.isSymmetric() && next[to] == from)) return "leaves out a fixed edge";
  }
  return {};
}

}  // namespace

RivalLine::RivalLine(const QString& id, QColor Theme::*colour) : colour_(colour) {
  label_->setObjectName(id + "Text");
  adopt_->setObjectName(id + "Improve");
  adopt_->setText("Improve");
  adopt_->setToolTip("Let the solver go on from this tour");
  auto* close = new QToolButton;
  close->setObjectName(id + "Clear");
  close->setText("Clear");
  close->setToolTip("Take this tour off the map");
  adopt_->setAccessibleName("Improve the " + id);
  close->setAccessibleName("Clear the " + id);
  markChrome({adopt_, close});
  connect(adopt_, &QToolButton::clicked, this, &RivalLine::adopted);
  connect(close, &QToolButton::clicked, this, &RivalLine::dismissed);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(22, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(label_, 1);
  for (QToolButton* button : {adopt_, close}) {
    button->setProperty("role", "flat");
    layout->addWidget(button);
  }
  hide();
}

void RivalLine::setTour(const QString& title, const tour::Problem& problem, std::span<const int> order) {
  if (order.empty()) return setRemark({});
  if (std::ssize(order) < problem.size()) {
    double length = 0;
    for (std::size_t leg = 1; leg < order.size(); ++leg)
      length += problem.distance(order[leg - 1], order[leg]);
    return setRemark(QString("%1: %2 of %3 cities, %4 so far")
                         .arg(title, formatCount(static_cast<double>(order.size())),
                              formatCount(problem.size()), lengthText(length, problem)));
  }
  const double length = problem.length(order);
  opening_ = title + ": " + lengthText(length, problem);
  if (const QString fault = faultOf(problem, order); !fault.isEmpty())
    return setRemark(opening_ + ", but it " + fault);
  length_ = length;
  showText();
}

void RivalLine::setRemark(const QString& remark) {
  opening_ = remark;
  length_.reset();
  showText();
}

void RivalLine::setBest(std::optional<double> length) {
  if (std::exchange(best_, length) != length) showText();
}

void RivalLine::showText() {
  QString verdict;
  if (length_ && best_) {
    const double gap = *length_ == *best_ ? 0 : (*best_ - *length_) / std::abs(*length_);
    verdict = std::abs(gap) < 1e-12
                  ? " · the solver's is the same length"
                  : " · the solver's is " + formatPercent(std::abs(gap)) + (gap < 0 ? " shorter" : " longer");
  }
  label_->setContent(opening_ + verdict);
  adopt_->setVisible(length_.has_value());
  setVisible(!opening_.isEmpty());
}

void RivalLine::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(QRect(0, height() / 2 - 1, 16, 3), theme().*colour_);
}

}  // namespace ks::ui
