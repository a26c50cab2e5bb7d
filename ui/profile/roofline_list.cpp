#include <QPainter>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/profile/lab_tables.h"

namespace ks::ui {
namespace {

constexpr const char* kKey =
    "A kernel's ceiling is the lower of what its loads and its arithmetic allow at its operations a byte. "
    "Click a kernel for its figures, or double-click for its card.";

std::vector<TableContent::Cell> cellsOf(const RooflineScene::Entry& entry, double scale) {
  const Standing& standing = entry.standing;
  const bool known = standing.bound != Standing::Bound::Unknown;
  const bool inOperations =
      known ? standing.bound == Standing::Bound::Arithmetic : standing.operationsPerSecond > 0;
  const double rate = inOperations ? standing.operationsPerSecond : standing.bytesPerSecond;
  const TableContent::Cell name{entry.title + (standing.fromMoves ? "*" : "")};
  const TableContent::Cell time{entry.timeShare < 0.005 ? "<1%" : formatCount(100 * entry.timeShare) + "%",
                                theme().muted};
  const TableContent::Cell achieved{rate > 0 ? formatRate(rate, inOperations ? "FLOP" : "B") : "",
                                    theme().muted};
  const char* lack =
      standing.tooBrief ? "too brief to judge" : (rate > 0 ? "no ceiling measured" : "not counted");
  if (!known) return {name, time, achieved, {lack, theme().muted}};

  const QString share = standing.share < 0.001 ? "<0.1%" : formatPercent(standing.share);
  const bool held = standing.holder() != Standing::Bound::Unknown;
  const auto gauge = [standing, share, scale](QPainter& painter, const QRectF& box) {
    paintText(painter, box, share, theme().text, Qt::AlignRight);
    QRectF bar(box.left(), box.center().y() - 4 * scale, box.width() - 52 * scale, 8 * scale);
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(theme().faint, 0.25));
    painter.drawRoundedRect(bar, 2, 2);
    bar.setWidth(std::clamp(bar.width() * standing.share, 1.5, bar.width()));
    painter.setBrush(colourOf(standing.holder()));
    painter.drawRoundedRect(bar, 2, 2);
  };
  return {name,
          time,
          achieved,
          {.text = share, .bar = gauge},
          {held ? nameOf(standing.bound) : "none near", colourOf(standing.holder())}};
}

/// Marks the chosen row, and explains it under the rows if they leave room.
void paintChoice(QPainter& painter, const BarTable& table, const QString& words, double scale) {
  const int row = table.chosenRow();
  painter.setPen(table.hasFocus() ? QPen(theme().accent, 1) : QPen(Qt::NoPen));
  painter.setBrush(theme().hover);
  if (row >= 0) painter.drawRoundedRect(QRectF(table.rowBox(row)).adjusted(0.5, 0.5, -10.5, -0.5), 4, 4);

  const double padding = 9 * scale;
  const QRectF room(padding, 0, table.width() - 10 - 2 * padding, table.viewport()->height() - padding);
  painter.setFont(fontOf(qRound(12 * scale)));
  const QRectF box =
      QFontMetricsF(painter.font()).boundingRect(room, Qt::AlignBottom | Qt::TextWordWrap, words);
  if (box.top() - 1.5 * padding < table.model()->rowCount() * table.rowHeight(0)) return;
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().field);
  painter.drawRoundedRect(QRectF(0, box.top() - padding, table.width() - 10, box.height() + 2 * padding), 6,
                          6);
  painter.setPen(row >= 0 ? theme().text : theme().muted);
  painter.drawText(room, Qt::AlignBottom | Qt::TextWordWrap, words);
}

TableContent contentOf(const RooflineScene& scene, const BarTable& table) {
  const double scale = std::clamp(std::min(table.height() / 330.0, table.width() / 500.0), 1.0, 1.4);
  const double room = (table.width() - 10) / scale;
  const int pitch = qRound((table.height() < 260 ? 19 : 22) * scale);
  TableContent content{pitch, 1.0 * pitch, 12, qRound(12 * scale), kKey};
  content.columns = {{"Kernel", TableContent::kRest, 6 * scale},
                     {"Time", 44 * scale},
                     {"Achieved", room > 560 ? 90 * scale : 0},
                     {"Share reached", (62 + std::clamp(room - 460, 36.0, 80.0)) * scale, 10 * scale},
                     {"Ceiling", 72 * scale, 10 * scale}};
  for (const RooflineScene::Entry& entry : scene.entries) content.rows.push_back(cellsOf(entry, scale));
  content.describe = [&scene](int row) { return scene.entries[row].description(); };
  content.underTitles = [&table, pitch, scale](QPainter& painter) {
    painter.fillRect(0, pitch - 1, table.width() - 10, 1, theme().border);
    painter.setFont(fontOf(qRound(11 * scale)));
  };
  const QString words = scene.selected >= 0 ? content.describe(scene.selected) : kKey;
  content.underRows = [&table, words, scale](QPainter& painter) {
    paintChoice(painter, table, words, scale);
  };
  return content;
}

}  // namespace

BarTable* makeRooflineList(const RooflineScene& scene) {
  auto* table = new BarTable("rooflineList", 5, [&scene](auto& view) { return contentOf(scene, view); });
  table->setAccessibleName("Kernels and their ceilings");
  table->setMinimumSize(340, 110);
  return table;
}

}  // namespace ks::ui
