#include "app/lvq/formats/vector_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "app/io/headings.h"
#include "app/io/text.h"
#include "app/lvq/formats/one_hot.h"
#include "app/lvq/formats/table_roles.h"
#include "gpu/runtime/plural.h"

namespace ks::app {
namespace {

constexpr std::size_t kMostColumns = lvq::kMaxFeatures + 64;

/// Whether the first row has most of the target's titles. Small counts may do so by chance, but then other
/// rows do too.
bool namesFeatures(std::span<const Rows> rows, const lvq::Schema& target) {
  const std::set<std::string_view> names(target.featureNames.begin(), target.featureNames.end());
  const auto hasMost = [&names](const Rows& row) {
    const std::set<std::string_view> cells(row.cells().begin(), row.cells().end());
    return 2 * std::ranges::count_if(cells,
                                     [&names](std::string_view cell) { return names.contains(cell); }) >
           std::ssize(names);
  };
  const auto isClass = [&](std::string_view cell) {
    return !names.contains(cell) && std::ranges::count(target.classNames, cell) > 0;
  };
  return hasMost(rows.front()) && std::ranges::none_of(rows.front().cells(), isClass) &&
         std::ranges::none_of(rows, [&](const Rows& other) {
           return other.cells() != rows.front().cells() && hasMost(other);
         });
}

Table sampleTable(Reading& reading, std::string_view text, const PartOptions& options) {
  const auto isTitle = [&options](std::string_view word) {
    const auto namesIt = [word](const std::string& choice) { return sameHeading(choice, word); };
    return isWordCell(word) && (labelRank(word) || namesIt(options.user.labelColumn) ||
                                std::ranges::any_of(options.user.ignoredColumns, namesIt) ||
                                (options.labelTitle != nullptr && namesIt(*options.labelTitle)));
  };
  const auto knowsHeader = [&options](std::span<const Rows> rows) {
    return options.target != nullptr && namesFeatures(rows, *options.target);
  };
  Table table(reading, text,
              {.records = "samples",
               .isTitle = isTitle,
               .mostColumns = kMostColumns,
               .labelled = true,
               .knowsHeader = knowsHeader});
  checkSize(reading, 0, table.width() == kMostColumns ? kMostColumns : 0, 1);
  return table;
}

class VectorTableReader {
 public:
  VectorTableReader(Reading& reading, std::string_view text, const PartOptions& options)
      : reading_(reading),
        options_(options),
        table_(sampleTable(reading, text, options)),
        roles_(findRoles(reading, table_, options)),
        names_(nameFeatures()),
        builder_(reading, options, std::ssize(names_)),
        values_(names_.size()) {}

  lvq::Dataset read() {
    table_.settleDecimalMark(used());
    if (roles_.label.size() > 1) classes_ = oneHotClasses(table_, roles_.label);
    table_.forEach([this](const Rows& row) { readRow(row); });
    lvq::Dataset part = builder_.finish();
    table_.state(meaningOf(part));
    if (table_.hasTitles() || names_.size() > roles_.features.size())
      part.schema.featureNames = std::move(names_);
    if (options_.target == nullptr && options_.labelTitle != nullptr)
      *options_.labelTitle = table_.title(roles_.label.front());
    return part;
  }

 private:
  Columns used() const {
    Columns columns = roles_.label;
    for (const FeatureColumn& feature : roles_.features) columns.push_back(feature.column);
    return columns;
  }

  /// The words of a main file are not all in its sample, so they take a pass of their own.
  void gatherWords() {
    std::map<std::size_t, std::set<std::string>> words;
    for (const FeatureColumn& feature : roles_.features) {
      if (feature.holdsWords && feature.words.empty()) words[feature.column];
    }
    if (words.empty()) return;
    table_.forEach([&](const Rows& row) {
      for (auto& [column, own] : words) {
        if (!row.cell(column).empty() && own.insert(cellText(row.cell(column))).second)
          checkSize(reading_, 0, static_cast<double>(own.size()), 1);
      }
    });
    for (FeatureColumn& feature : roles_.features) {
      if (feature.holdsWords)
        feature.words.assign(words[feature.column].begin(), words[feature.column].end());
    }
  }

  std::vector<std::string> nameFeatures() {
    gatherWords();
    std::vector<std::string> names;
    for (const FeatureColumn& feature : roles_.features) {
      std::string title(table_.title(feature.column));
      if (title.empty() && (feature.holdsWords || !table_.hasTitles()))
        title = fmt::format("column {}", feature.column + 1);
      if (!feature.holdsWords) names.push_back(title);
      for (const std::string& word : feature.words) {
        wordFeatures_[{feature.column, word}] = names.size();
        names.push_back(fmt::format("{}={}", title, word));
      }
    }
    return names;
  }

  std::string meaningOf(const lvq::Dataset& part) const {
    std::string text = fmt::format("{} {}", part.rows(), nounFor(part.rows(), "sample"));
    if (!options_.isTestFile())
      text += fmt::format(" of {} {}", part.schema.features, nounFor(part.schema.features, "feature"));
    text += roles_.label.empty()
                ? ", no labels"
                : fmt::format(", labels from {} {}", nounFor(std::ssize(roles_.label), "column"),
                              table_.names(roles_.label));
    Columns worded;
    for (const FeatureColumn& feature : roles_.features) {
      if (feature.holdsWords) worded.push_back(feature.column);
    }
    if (!worded.empty()) text += ", a feature for each word of " + table_.names(worded);
    std::vector<bool> isUsed(table_.width());
    for (const std::size_t column : used()) isUsed[column] = true;
    Columns others;
    for (std::size_t column = 0; column < isUsed.size(); ++column) {
      if (!isUsed[column]) others.push_back(column);
    }
    if (!others.empty())
      text += fmt::format("; {} {} left out", nounFor(std::ssize(others), "column"), table_.names(others));
    return text;
  }

  void readRow(const Rows& row) {
    std::string lack = row.fields() < table_.width() ? fmt::format("found {} columns where {} were expected",
                                                                   row.fields(), table_.width())
                                                     : readValues(row);
    const std::string label = lack.empty() ? labelIn(row) : "";
    if (lack.empty() && label.empty() && options_.needsLabels())
      lack = fmt::format("the label, in column {}, is missing", table_.names(roles_.label));

    if (!lack.empty()) return builder_.skip(fmt::format("line {}", row.line()), lack);
    builder_.add(values_, builder_.labelOf(label), row.line());
    if (roles_.rowName) builder_.nameRow(cellText(row.cell(*roles_.rowName)));
  }

  /// A blank cell sets none of its column's features, and nor does a word that the target does not know.
  void readWord(const Rows& row, std::size_t column) {
    if (const auto found = wordFeatures_.find({column, cellText(row.cell(column))});
        found != wordFeatures_.end()) {
      values_[found->second] = 1;
    } else if (!row.cell(column).empty() && strangeColumns_.insert(column).second) {
      reading_.warn(fmt::format("line {}: {} has no {} in column {}, so such words count as none of its own.",
                                row.line(), options_.targetName(), quote(row.cell(column)),
                                table_.name(column)));
    }
  }

  /// Returns what the row lacks, if anything.
  std::string readValues(const Rows& row) {
    for (auto next = values_.begin(); const auto& [column, holdsWords, words] : roles_.features) {
      if (holdsWords) {
        next = std::fill_n(next, words.size(), 0);
        readWord(row, column);
        continue;
      }
      const std::string_view cell = row.cell(column);
      const std::optional<double> value = table_.number(cell);
      if (value && std::abs(*value) <= lvq::kMaxMagnitude) {
        *next++ = *value;
        continue;
      }
      if (cell.empty()) return fmt::format("column {} is empty", table_.name(column));
      if (isMissing(cell))
        return fmt::format("the value in column {} is missing ({})", table_.name(column), quote(cell));
      if (!value) table_.failOnCell(row, column);
      reading_.fail(row.line(), fmt::format("{} in column {} is past the limit of ±{}", quote(cell),
                                            table_.name(column), lvq::kMaxMagnitude));
    }
    return {};
  }

  std::string oneHotLabelIn(const Rows& row) const {
    const auto isSet = [&](std::size_t column) { return table_.number(row.cell(column)).value_or(0) != 0; };
    if (std::ranges::count_if(roles_.label, isSet) > 1) {
      reading_.fail(row.line(),
                    fmt::format("more than one of columns {} is set, so they are not one label",
                                table_.names(roles_.label)),
                    {{"name the column of the labels", "label"}});
    }
    const auto set = std::ranges::find_if(roles_.label, isSet);
    return set == roles_.label.end() ? "" : classes_[set - roles_.label.begin()];
  }

  /// Empty if there is none. Among words, "NA" and "None" may well be classes.
  std::string labelIn(const Rows& row) {
    if (roles_.label.size() != 1) return oneHotLabelIn(row);
    const std::size_t column = roles_.label.front();
    const std::string_view cell = row.cell(column);
    if (isMissing(cell)) {
      if (cell.empty() || cell == "?" || upperCase(cell) == "NAN" || cell == "#N/A" ||
          table_.traits(column).numbers > 0)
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
                                  table_.name(column)),
                      {{"if it is a class or the labels are elsewhere, name their column", "label"}});
      }
    }
    return className(cellText(cell), table_.hasDecimalCommas());
  }

  Reading& reading_;
  const PartOptions& options_;
  Table table_;
  TableRoles roles_;
  std::map<std::pair<std::size_t, std::string>, std::size_t> wordFeatures_;  ///< by column and word
  std::vector<std::string> names_;                                           ///< of the features
  PartBuilder builder_;
  std::vector<double> values_;
  std::vector<std::string> classes_;      ///< of a one-hot label's columns
  std::set<std::size_t> strangeColumns_;  ///< that have had a word which the target lacks
};

}  // namespace

lvq::Dataset readVectorTable(Reading& reading, std::string_view text, const PartOptions& options) {
  return VectorTableReader(reading, text, options).read();
}

bool isVectorTable(Reading reading, std::string_view text) {
  constexpr std::size_t kTooWideForCities = 16;
  const VectorOptions defaults;
  const PartOptions options{defaults};
  const auto isOne = [&] {
    Table table = sampleTable(reading, text, options);
    if (table.width() > kTooWideForCities) return true;
    for (std::size_t column = 0; column < table.width(); ++column) {
      if (labelRank(table.title(column)) && table.repetition(column).repeats()) return true;
    }
    const TableRoles roles = findRoles(reading, table, options);
    return roles.features.size() > 1 && table.repetition(roles.label.front()).repeats();
  };
  return unlessItFails(isOne).value_or(false);
}

}  // namespace ks::app
