#include "app/lvq/formats/vector_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/io/headings.h"
#include "app/io/local_number.h"
#include "app/io/text.h"
#include "app/lvq/formats/table_roles.h"

namespace ks::app {
namespace {

class VectorTableReader {
 public:
  VectorTableReader(Reading& reading, std::string_view text, const PartOptions& options)
      : reading_(reading),
        options_(options),
        textBytes_(text.size()),
        table_(surveyTable(reading, text, options)),
        roles_(findRoles(reading, table_, options)),
        builder_(reading, options, std::ssize(roles_.features)),
        values_(roles_.features.size()) {}

  lvq::Dataset read() {
    constexpr std::size_t kReportEvery = 1 << 18;
    std::size_t reportedAt = textBytes_ + kReportEvery;
    for (Rows rows = table_.rows; rows.next();) {
      if (reportedAt - rows.bytesLeft() >= kReportEvery) {
        reportedAt = rows.bytesLeft();
        reading_.progress(1 - static_cast<double>(reportedAt) / static_cast<double>(textBytes_));
      }
      if (!table_.isComment(rows) && rows.cells() != table_.header) readRow(rows);
    }
    lvq::Dataset part = builder_.finish();
    if (table_.titles.empty()) return part;
    if (options_.target == nullptr && options_.labelTitle != nullptr)
      *options_.labelTitle = table_.titles[*roles_.label];
    part.schema.featureNames.reserve(roles_.features.size());
    for (const std::size_t column : roles_.features)
      part.schema.featureNames.push_back(table_.titles[column]);
    return part;
  }

 private:
  void readRow(const Rows& row) {
    if (isTotals(row)) {
      reading_.warn(fmt::format("line {} was taken for a row of totals, not a sample.", row.line()));
      return;
    }
    if (row.cells().size() > table_.width)
      reading_.fail(row.line(),
                    wrongWidth(row.cells().size()) + "; a cell that holds the separator needs quotes");
    std::string lack = row.fields() < table_.width ? wrongWidth(row.fields()) : readValues(row);
    const std::string label = lack.empty() ? labelIn(row) : "";
    if (lack.empty() && label.empty() && options_.needsLabels())
      lack = fmt::format("the label, in column {}, is missing", table_.name(*roles_.label));
    if (!lack.empty()) return builder_.skip(fmt::format("line {}", row.line()), lack);
    builder_.add(values_, builder_.labelOf(label), row.line());
    if (roles_.rowName) builder_.nameRow(cellText(row.cell(*roles_.rowName)));
  }

  std::string wrongWidth(std::size_t found) const {
    return fmt::format("found {} columns where {} were expected", found, table_.width);
  }

  bool isTotals(const Rows& row) const {
    constexpr std::size_t kLongestTail = 4096;  // of blank rows
    if (row.bytesLeft() > kLongestTail || Rows(row).next()) return false;
    return std::ranges::any_of(row.cells(), [this](std::string_view cell) {
      return announcesTotals(cell) && !builder_.knows(cell);
    });
  }

  /// Returns what the row lacks, if anything.
  std::string readValues(const Rows& row) {
    for (std::size_t feature = 0; feature < values_.size(); ++feature) {
      const std::size_t column = roles_.features[feature];
      const std::string_view cell = row.cell(column);
      const std::optional<double> value = table_.number(cell);
      if (value && std::abs(*value) <= lvq::kMaxMagnitude) {
        values_[feature] = *value;
        continue;
      }
      if (cell.empty()) return fmt::format("column {} is empty", table_.name(column));
      if (isMissing(cell))
        return fmt::format("the value in column {} is missing ({})", table_.name(column), quote(cell));
      std::string fault =
          value ? fmt::format("is past the limit of ±{}", lvq::kMaxMagnitude) : "is not a finite number";
      if (!value && LocalNumber::parse(cell).valid())
        fault = "does not have the decimal mark of the other numbers";
      reading_.fail(row.line(), fmt::format("{} in column {} {}", quote(cell), table_.name(column), fault));
    }
    return {};
  }

  /// Empty if there is none. Among words, "NA" and "None" may well be classes.
  std::string labelIn(const Rows& row) {
    if (!roles_.label) return {};
    const std::string_view cell = row.cell(*roles_.label);
    if (isMissing(cell)) {
      if (cell.empty() || cell == "?" || upperCase(cell) == "NAN" || cell == "#N/A" ||
          table_.columns[*roles_.label].numbers > 0)
        return {};
      if (!builder_.knows(cell) && cell != "-")
        reading_.warn(
            fmt::format("line {}: {} was read as a class, not as a missing label.", row.line(), quote(cell)));
    }
    if (roles_.labelMustBeWhole) {
      const std::optional<double> number = table_.number(cell);
      if (!number || *number != std::floor(*number)) {
        reading_.fail(row.line(),
                      fmt::format("{} is not a whole number like the other labels in column {}", quote(cell),
                                  table_.name(*roles_.label)),
                      {{"if it is a class or the labels are elsewhere, name their column", "label"}});
      }
    }
    return className(cellText(cell), table_.mark == TableSurvey::Mark::Comma);
  }

  Reading& reading_;
  const PartOptions& options_;
  std::size_t textBytes_;
  TableSurvey table_;
  TableRoles roles_;
  PartBuilder builder_;
  std::vector<double> values_;
};

}  // namespace

lvq::Dataset readVectorTable(Reading& reading, std::string_view text, const PartOptions& options) {
  checkLineLengths(reading, text);
  return VectorTableReader(reading, text, options).read();
}

bool isVectorTable(Reading reading, std::string_view text) {
  constexpr std::size_t kTooWideForCities = 16;
  const VectorOptions defaults;
  const auto table = unlessItFails([&] { return surveyTable(reading, text, {defaults}); });
  if (!table) return false;

  if (table->width > kTooWideForCities) return true;
  for (std::size_t column = 0; column < table->titles.size(); ++column) {
    if (labelRank(table->titles[column]) && table->repetition(column).repeats()) return true;
  }
  const auto roles = unlessItFails([&] { return findRoles(reading, *table, {defaults}); });
  return roles && roles->features.size() > 1 && table->repetition(*roles->label).repeats();
}

}  // namespace ks::app
