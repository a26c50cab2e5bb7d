#include "app/lvq/formats/answers_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/io/rows.h"

namespace ks::app {

QByteArray writeAnswers(const lvq::Classification& classification) {
  const lvq::Dataset& dataset = *classification.dataset;
  const bool lined = !dataset.lines.empty();
  const bool named = !dataset.rowNames.empty();
  const bool labelled = std::ranges::any_of(dataset.labels, [](int label) { return label != lvq::kNoLabel; });
  std::vector<std::string> classes(dataset.schema.classNames.size());
  std::ranges::transform(dataset.schema.classNames, classes.begin(), csvCell);

  std::string csv = fmt::format("row,{}{}predicted,{}margin,distance,prototype\n", lined ? "line," : "",
                                named ? "name," : "", labelled ? "true," : "");
  const auto out = std::back_inserter(csv);
  for (const lvq::Verdict& verdict : classification.verdicts) {
    const int truth = dataset.labels[verdict.row];
    fmt::format_to(out, "{},", verdict.row + 1);
    if (lined) fmt::format_to(out, "{},", dataset.lines[verdict.row]);
    if (named) fmt::format_to(out, "{},", csvCell(dataset.rowNames[verdict.row]));
    fmt::format_to(out, "{},", classes[classification.model->labels[verdict.winner]]);
    if (labelled) fmt::format_to(out, "{},", truth == lvq::kNoLabel ? "" : classes[truth]);
    fmt::format_to(out, "{:.6g},{:.6g},{}\n", verdict.margin, std::sqrt(std::max(verdict.distance, 0.0F)),
                   verdict.winner + 1);
  }
  return QByteArray::fromStdString(markedForSpreadsheets(std::move(csv)));
}

}  // namespace ks::app
