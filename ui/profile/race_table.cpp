#include <QPainter>
#include <cmath>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/profile/lab_tables.h"
#include "ui/profile/lab_wording.h"

namespace ks::ui {
namespace {

bool extrapolated(const lab::Rung& rung) {
  return rung.share < 1;
}

/// It stands after the rung's bar.
QString remarkOn(const lab::Rung& rung) {
  if (!rung.arrived) return "not reached";
  return extrapolated(rung) ? "ran on " + formatPercent(rung.share) : QString();
}

/// Whole powers of ten of milliseconds that hold every rung, laid across the bars' column.
struct TimeScale {
  double left;
  double right;
  int leastPower = 0;
  int mostPower = 3;

  void fit(const lab::Race& race) {
    double least = INFINITY;
    double most = 0;
    for (const lab::Rung& rung : race.rungs) {
      if (!rung.ran()) continue;
      least = std::min(least, rung.ms.low);
      most = std::max(most, rung.ms.high);
    }
    if (most <= 0) return;
    leastPower = static_cast<int>(std::floor(std::log10(least / 1.5)));
    mostPower = static_cast<int>(std::ceil(std::log10(most)));
    const double end = right + 10;
    for (const lab::Rung& rung : race.rungs) {
      const double room = end - widthOf(remarkOn(rung), fontOf(11)) - 6 - left;
      if (rung.ran() && xOf(rung.ms.high) - left > room && room > 0)
        right = left + (right - left) * room / (xOf(rung.ms.high) - left);
    }
  }

  double xOf(double ms) const {
    const double share = (std::log10(std::max(ms, 1e-9)) - leastPower) / (mostPower - leastPower);
    return std::lerp(left, right, std::clamp(share, 0.0, 1.0));
  }
};

QString footnoteOf(const lab::Race& race, double width) {
  QString first = std::ranges::any_of(race.rungs, extrapolated) ? "≈ extrapolated from a part. " : "";
  QString second = "The time outside kernels is transfers, launches and waits. ";
  if (race.targetLength) {
    first = QString("Time to within %1% of the best tour. ").arg(100 * lab::kTourTolerance);
    second = "Cooling is spread over the time given, so it says little of speed. ";
  }
  return firstThatFits({first + second + "Whisker: least to most.", first + second, first}, width,
                       fontOf(11));
}

QString describeRung(const lab::Race& race, const lab::Rung& rung) {
  QStringList lines{text(rung.summary), "On " + text(rung.device.label()) + "."};
  if (!rung.ran()) return (lines << "Did not run: " + text(rung.unavailable)).join('\n');
  lines << QString("After a warm-up, %1 repeats took from %2 to %3.")
               .arg(rung.laps.size())
               .arg(formatDuration(rung.ms.low), formatDuration(rung.ms.high));
  if (extrapolated(rung))
    lines << "It ran on " + formatPercent(rung.share) +
                 " of the input; the times are extrapolated to all of it.";
  if (race.contest != lab::Contest::Tours)
    lines << "Setting it up took " + formatDuration(rung.setUpMs) + ".";
  return (lines << "Double-click for its longest kernel's card.").join('\n');
}

void paintRung(QPainter& painter, const QRectF& box, const lab::Rung& rung, const QColor& colour,
               const TimeScale& axis) {
  const double half = std::min(std::max(9.0, 0.15 * box.height()), 0.32 * box.height());
  const double y = box.center().y();
  const double low = axis.xOf(rung.ms.low);
  const double high = axis.xOf(rung.ms.high);
  const QRectF bar(axis.left, y - half, axis.xOf(rung.ms.median) - axis.left, 2 * half);
  painter.fillRect(bar, withAlpha(colour, rung.arrived ? 1 : 0.3));
  if (extrapolated(rung)) painter.fillRect(bar, QBrush(theme().card, Qt::BDiagPattern));
  if (rung.arrived) {
    painter.setPen(QPen(theme().text, 1));
    painter.drawLine(QLineF(low, y, high, y));
    for (const double x : {low, high}) painter.drawLine(QLineF(x, y - half / 2, x, y + half / 2));
  }
  paintText(painter, {high + 4, y - 7, box.right() - high + 12, 14}, remarkOn(rung), theme().text);
}

/// On a linear scale of its own: a part of a logarithmic bar would look far larger than it is.
TableContent::Cell kernelShareOf(const lab::Rung& rung, const QColor& colour) {
  const double share = rung.ms.median > 0 ? std::min(1.0, rung.kernelMs.median / rung.ms.median) : 0;
  const QString figure = share < 0.005 ? "<1%" : formatCount(100 * share) + "%";
  const auto gauge = [share, figure, colour](QPainter& painter, const QRectF& box) {
    paintText(painter, box, figure, theme().text, Qt::AlignRight);
    QRectF bar(box.left(), box.center().y() - 4, box.width() - 36, 8);
    painter.fillRect(bar, withAlpha(theme().faint, 0.3));
    bar.setWidth(std::max(1.0, share * bar.width()));
    painter.fillRect(bar, colour);
  };
  return {.text = figure, .bar = gauge};
}

std::vector<TableContent::Cell> cellsOf(const std::shared_ptr<const lab::Race>& race, int index,
                                        const TimeScale& axis) {
  const lab::Rung& rung = race->rungs[index];
  const TableContent::Cell name{.text = text(rung.title()), .strong = true};
  const TableContent::Cell device{rung.device.backend == Backend::Cpu ? "CPU" : "CUDA", theme().muted, false,
                                  11};
  if (!rung.ran())
    return {name, device, {"Did not run: " + text(rung.unavailable), theme().muted, false, 11}};
  const auto bar = [race, index, axis](QPainter& painter, const QRectF& box) {
    paintRung(painter, box, race->rungs[index], rungColour(index, race->entrants), axis);
  };
  const QString mark = !rung.arrived ? "> " : (extrapolated(rung) ? "≈ " : "");
  const bool guessed = rung.speedUp != 1 && std::ranges::any_of(race->rungs, [&rung](const lab::Rung& other) {
                         return extrapolated(other) && (&other == &rung || other.speedUp == 1);
                       });
  return {name,
          device,
          {.pixels = 11, .bar = bar},
          {mark + formatDuration(rung.ms.median)},
          {mark + formatDuration(rung.kernelMs.median)},
          kernelShareOf(rung, rungColour(index, race->entrants)),
          {.text = rung.speedUp ? (guessed ? "≈ " : "") + formatFactor(*rung.speedUp) : "–", .strong = true},
          {differenceOf(*race, rung)},
          {rung.movesPerSecond ? formatShort(rung.movesPerSecond->median) : ""}};
}

TableContent contentOf(const std::shared_ptr<const lab::Race>& race, const BarTable& table) {
  constexpr std::array kDifferences{"Above best", "Largest error", "Differing", ""};
  constexpr double kWide = 78;
  if (!race) return {};
  const bool tours = race->contest == lab::Contest::Tours;
  const double moves = tours ? kWide : 0;
  const double kernels = tours || table.width() < 700 ? 0 : kWide;
  const double share = tours ? 0 : 90;
  TimeScale axis{150, table.width() - 3 * kWide - kernels - share - moves - 14};
  axis.fit(*race);
  TableContent content{RaceRows::kHeader, RaceRows(table, race->entrants).pitch, 4, 12};
  content.columns = {{"Time, logarithmic", 104, 4},
                     {"", 38},
                     {"", TableContent::kRest, 12},
                     {"Median", kWide},
                     {"Kernels", kernels},
                     {"In kernels", share, 12},
                     {"Speed-up", kWide},
                     {kDifferences[static_cast<int>(race->contest)], kWide},
                     {"Moves/s", moves}};
  for (int index = 0; index < std::ssize(race->rungs); ++index)
    content.rows.push_back(cellsOf(race, index, axis));
  content.describe = [race](int row) { return describeRung(*race, race->rungs[row]); };
  content.underTitles = [axis](QPainter& painter) {
    const double stride = std::ceil(48 * (axis.mostPower - axis.leastPower) / (axis.right - axis.left));
    for (int power = axis.leastPower; power <= axis.mostPower; power += std::max(1, qRound(stride))) {
      const double ms = std::pow(10, power);
      paintText(painter, {std::round(axis.xOf(ms)) - 29.5, 0, 60, RaceRows::kHeader}, formatTick(ms),
                theme().muted, Qt::AlignHCenter);
    }
  };
  content.underRows = [&table, race, axis, bottom = race->entrants * content.rowHeight](QPainter& painter) {
    painter.fillRect(table.rowBox(table.chosenRow()), theme().hover);
    for (int power = axis.leastPower; power <= axis.mostPower; ++power)
      painter.fillRect(QRectF(std::round(axis.xOf(std::pow(10, power))), 0, 1, bottom), theme().grid);
    const QRectF box(4, bottom + 2, table.width() - 4, RaceRows::kFooter - 2);
    painter.setFont(fontOf(11));
    paintText(painter, box, footnoteOf(*race, box.width()), theme().muted);
  };
  return content;
}

}  // namespace

RaceRows::RaceRows(const QWidget& widget, int count)
    : width(widget.width()),
      pitch(std::min(130.0, 1.0 * (widget.height() - kHeader - kFooter) / std::max(count, 1))) {}

QString differenceOf(const lab::Race& race, const lab::Rung& rung) {
  if (!rung.difference) return "–";
  if (race.contest == lab::Contest::Filtering) return formatSmall(*rung.difference);
  if (race.contest == lab::Contest::Tours) return "+" + formatPercent(*rung.difference);
  return *rung.difference == 0 ? "none" : formatPercent(*rung.difference);
}

BarTable* makeRaceTable(const std::shared_ptr<const lab::Race>& race) {
  auto* table = new BarTable("raceTable", 9, [&race](auto& view) { return contentOf(race, view); });
  table->setAccessibleName("Times of the race");
  table->setMinimumSize(620, 100);
  return table;
}

}  // namespace ks::ui
