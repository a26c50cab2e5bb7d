#include "app/lvq/cli/class_report.h"

#include <fmt/format.h>

#include <QJsonArray>
#include <algorithm>
#include <numeric>
#include <set>

#include "app/io/text.h"
#include "gpu/lvq/tally.h"

namespace ks::app {
namespace {

using ClassMatrix = std::vector<std::vector<int>>;

constexpr int kLongestName = 30;

std::string shareCell(std::optional<double> share) {
  if (!share) return "-";
  return *share == 1 ? "100%" : fmt::format("{:.1f}%", std::min(99.9, 100 * *share));
}

/// Lines of cells, the first of each to the left and the others to the right.
std::string alignCells(const std::vector<std::vector<std::string>>& lines) {
  std::vector<qsizetype> widths(lines.front().size());
  for (const auto& cells : lines) {
    for (std::size_t at = 0; at < cells.size(); ++at)
      widths[at] = std::max(widths[at], textOf(cells[at]).size());
  }
  std::string text;
  for (const auto& cells : lines) {
    text += fmt::format("{:<{}}", cells[0], widths[0]);
    for (std::size_t at = 1; at < cells.size(); ++at) text += fmt::format("  {:>{}}", cells[at], widths[at]);
    text += '\n';
  }
  return text;
}

/// Names that are too long for headings, or that look alike, give way to letters.
std::string matrixTable(const lvq::Schema& schema, const ClassMatrix& counts, const lvq::Tally& tally) {
  constexpr int kRoomForHeadings = 60;
  std::vector<std::string> names;
  qsizetype width = 0;
  for (const std::string& name : schema.classNames)
    width += textOf(names.emplace_back(shortName(name, kLongestName))).size() + 2;
  const bool lettered =
      width > kRoomForHeadings || std::set(names.begin(), names.end()).size() < names.size();
  std::vector<std::vector<std::string>> lines{{""}};
  for (int label = 0; label < schema.classes(); ++label) {
    const std::string letter(1, static_cast<char>('A' + label));
    lines.front().push_back(lettered ? letter : names[label]);
    auto& cells =
        lines.emplace_back(1, lettered ? fmt::format("{}  {}", letter, names[label]) : names[label]);
    for (const int count : counts[label]) cells.push_back(std::to_string(count));
    cells.insert(cells.end(), {shareCell(tally[label].recall()), shareCell(tally[label].precision())});
  }
  lines.front().insert(lines.front().end(), {"Recall", "Precision"});
  return alignCells(lines);
}

std::string recallTable(const lvq::Schema& schema, const lvq::Tally& tally) {
  constexpr int kMostListed = 50;
  std::vector<int> labels(schema.classes());
  std::iota(labels.begin(), labels.end(), 0);
  std::ranges::stable_sort(labels, {}, [&tally](int label) { return tally[label].recall().value_or(2); });
  const int more = std::max(0, schema.classes() - kMostListed);
  labels.resize(labels.size() - more);
  std::vector<std::vector<std::string>> lines{{"Class", "Samples", "Recall", "Precision"}};
  for (const int label : labels) {
    lines.push_back({shortName(schema.classNames[label], kLongestName), std::to_string(tally[label].samples),
                     shareCell(tally[label].recall()), shareCell(tally[label].precision())});
  }
  return alignCells(lines) + (more > 0 ? fmt::format("and {} more\n", more) : "");
}

}  // namespace

std::string shortName(const std::string& name, qsizetype longest) {
  const QString text = textOf(oneLine(name));
  if (text.size() <= longest) return text.toStdString();
  return (text.left(longest / 2) + "…" + text.right((longest - 1) / 2)).toStdString();
}

ClassReport classReport(const lvq::Dataset& dataset, const lvq::Model& model,
                        std::span<const lvq::Verdict> verdicts, std::string_view ofWhat) {
  constexpr int kMostInAMatrix = 12;
  const lvq::Schema& schema = dataset.schema;
  const lvq::Tally tally(dataset, model, verdicts);
  ClassMatrix counts(schema.classes(), std::vector<int>(schema.classes()));
  for (const lvq::Verdict& verdict : verdicts) {
    if (const int truth = dataset.labels[verdict.row]; truth != lvq::kNoLabel)
      ++counts[truth][model.labels[verdict.winner]];
  }
  const auto orNull = [](std::optional<double> share) { return share ? QJsonValue(*share) : QJsonValue(); };
  QJsonArray matrix;
  QJsonArray recall;
  QJsonArray precision;
  for (int label = 0; label < schema.classes(); ++label) {
    QJsonArray cells;
    for (const int count : counts[label]) cells.append(count);
    matrix.append(cells);
    recall.append(orNull(tally[label].recall()));
    precision.append(orNull(tally[label].precision()));
  }

  const std::string& commonest = schema.classNames[tally.commonest()];
  ClassReport report{
      {{"confusion", matrix},
       {"recall", recall},
       {"precision", precision},
       {"balanced_accuracy", tally.balancedAccuracy()},
       {"commonest_class", textOf(commonest)},
       {"commonest_class_share", tally.commonestShare()}},
      fmt::format(
          "  The commonest class, {}, is {:.2f}% of them; the mean recall of the classes is {:.2f}%\n",
          quote(commonest), 100 * tally.commonestShare(), 100 * tally.balancedAccuracy()),
      schema.classes() <= kMostInAMatrix
          ? fmt::format("\nThe {}: true classes down, answers across\n{}", ofWhat,
                        matrixTable(schema, counts, tally))
          : fmt::format("\nThe {}, lowest recall first\n{}", ofWhat, recallTable(schema, tally))};
  if (const std::optional<int> missed = tally.mostlyMissed()) {
    report.baseline +=
        fmt::format("  Most of the class {} is missed: {} of {} found\n", quote(schema.classNames[*missed]),
                    tally[*missed].right, tally[*missed].samples);
  }
  return report;
}

}  // namespace ks::app
