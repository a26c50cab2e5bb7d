#include "app/lvq/formats/table_roles.h"

#include <fmt/format.h>

#include <QRegularExpression>
#include <algorithm>
#include <set>

#include "app/io/headings.h"
#include "app/io/text.h"

namespace ks::app {
namespace {

using Place = std::optional<std::size_t>;

class ColumnRoles {
 public:
  ColumnRoles(Reading& reading, const TableSurvey& table, const PartOptions& options)
      : reading_(reading), table_(table), options_(options) {
    for (std::size_t column = 0; column < table.width; ++column) free_.insert(free_.end(), column);
  }

  TableRoles run() {
    takeChoices();
    const bool matched = matchTitles();
    dropIdentifiers(matched);
    if (!labelSettled_) chooseLabel(matched);
    if (!roles_.label && options_.needsLabels()) {
      reading_.fail(
          "no column is titled label or class, and neither the first nor the last holds text or whole "
          "numbers",
          {{"name the column of the labels", "label"}});
    }
    if (!matched) {
      if (labelSettled_ || (roles_.label && labelRank(title(*roles_.label)))) dropRemarks();
      roles_.features = freeColumns();
    } else if (!free_.empty()) {
      reading_.warn(fmt::format(
          "column {}{} was left out, since {} has no such feature.", table_.name(firstColumn()),
          free_.size() > 1 ? fmt::format(", with {} more,", free_.size() - 1) : "", options_.targetName()));
    }
    requireFeatures(reading_, options_, std::ssize(roles_.features));
    std::ranges::for_each(roles_.features, [this](std::size_t column) { checkFeature(column); });
    return roles_;
  }

 private:
  std::string_view title(std::size_t column) const {
    return column < table_.titles.size() ? std::string_view(table_.titles[column]) : "";
  }
  const ColumnTraits& traits(std::size_t column) const { return table_.columns[column]; }
  void take(std::size_t column) { free_.erase(column); }
  std::size_t firstColumn() const { return *free_.begin(); }
  std::size_t lastColumn() const { return *free_.rbegin(); }
  std::vector<std::size_t> freeColumns() const { return {free_.begin(), free_.end()}; }

  template <class Test>
  Place firstFree(const Test& test) const {
    const auto found = std::ranges::find_if(free_, test);
    return found != free_.end() ? Place(*found) : std::nullopt;
  }

  /// By position from 1, by title, or as "first" or "last".
  Place findColumn(const std::string& choice) const {
    const std::optional<int> number = parseCount(choice);
    if (number && *number >= 1 && static_cast<std::size_t>(*number) <= table_.width) return *number - 1;
    if (const Place exact = firstFree([&](std::size_t column) { return title(column) == choice; }))
      return exact;
    if (const Place alike = firstFree([&](std::size_t column) { return sameHeading(title(column), choice); }))
      return alike;
    if (upperCase(choice) == "FIRST") return 0;
    return upperCase(choice) == "LAST" ? Place(table_.width - 1) : std::nullopt;
  }

  /// Positions were counted in the training table, and a test table may have a feature in that place.
  Place findChosen(const std::string& choice) const {
    const Place column = findColumn(choice);
    if (!column || !options_.isTestFile() || title(*column).empty()) return column;
    const auto namesIt = [&](const std::string& name) { return sameHeading(name, title(*column)); };
    return std::ranges::any_of(options_.target->featureNames, namesIt) ? std::nullopt : column;
  }

  Place titledAsInTraining() const {
    if (!options_.isTestFile() || options_.labelTitle == nullptr || options_.labelTitle->empty()) return {};
    const std::vector<std::string>& features = options_.target->featureNames;
    return firstFree([&](std::size_t column) {
      return sameHeading(title(column), *options_.labelTitle) &&
             std::ranges::find(features, title(column)) == features.end();
    });
  }

  [[noreturn]] void failOnColumn(const std::string& choice) const {
    constexpr std::size_t kMostListed = 20;
    std::vector<std::string> names(std::min(table_.width, kMostListed));
    for (std::size_t column = 0; column < names.size(); ++column) names[column] = table_.name(column);
    throw UsageError(fmt::format("{}: there is no column {}; the columns are {}{}",
                                 reading_.path.toStdString(), quote(choice), fmt::join(names, ", "),
                                 table_.width > kMostListed ? ", …" : ""));
  }

  Place chosenLabel(const std::string& choice) const {
    const Place trained = titledAsInTraining();
    if (trained || choice.empty()) return trained;
    const bool untitledTest = options_.isTestFile() && table_.titles.empty();
    if (!untitledTest && !findColumn(choice)) failOnColumn(choice);
    return findChosen(choice);
  }

  void takeChoices() {
    const std::string& label = options_.user.labelColumn;
    const bool none = upperCase(label) == "NONE";
    if (none && options_.needsLabels())
      throw UsageError("training needs labels, and 'none' is for a file that a model classifies",
                       {{"name their column", "label"}});
    if (!none) roles_.label = chosenLabel(label);
    if (roles_.label) take(*roles_.label);
    labelSettled_ = none || roles_.label;
    for (const std::string& choice : options_.user.ignoredColumns) {
      const Place column = findChosen(choice);
      if (!column && options_.target == nullptr) failOnColumn(choice);
      if (column) take(*column);
    }
  }

  /// Whether the features could be found by the target's titles.
  bool matchTitles() {
    if (options_.target == nullptr || options_.target->featureNames.empty() || table_.titles.empty())
      return false;
    std::multimap<std::string, std::size_t> exact;
    std::multimap<std::string, std::size_t> folded;
    for (const std::size_t column : free_) exact.emplace(title(column), column);
    const std::vector<std::string>& wanted = options_.target->featureNames;
    std::vector<Place> found(wanted.size());
    const auto match = [&](auto& columns, std::size_t feature, const std::string& key) {
      const auto entry = columns.lower_bound(key);
      if (found[feature] || key.empty() || entry == columns.end() || entry->first != key) return;
      found[feature] = entry->second;
      columns.erase(entry);
    };
    for (std::size_t feature = 0; feature < wanted.size(); ++feature) match(exact, feature, wanted[feature]);
    for (const auto& [name, column] : exact) folded.emplace(upperCase(name), column);
    for (std::size_t feature = 0; feature < wanted.size(); ++feature)
      match(folded, feature, upperCase(wanted[feature]));

    const auto lacking = std::ranges::find(found, Place());
    if (lacking == found.end()) {
      std::vector<bool> used(table_.width);
      roles_.features.reserve(found.size());
      for (const Place& column : found) used[roles_.features.emplace_back(*column)] = true;
      std::erase_if(free_, [&used](std::size_t column) { return used[column]; });
      return true;
    }
    // Pixels are counted from 0 in some tables and from 1 in others.
    const std::string& name = wanted[lacking - found.begin()];
    if (options_.target->isImage() || name.empty()) return false;
    if (std::ranges::any_of(found, &Place::has_value))
      reading_.fail(fmt::format("there is no column {}, which {} has", quote(name), options_.targetName()));
    reading_.warn(fmt::format("no title is one of those of {}, so the columns were taken in their order.",
                              options_.targetName()));
    return false;
  }

  bool isIdentifier(std::size_t column) const {
    static const QRegularExpression kSurely("^(id|.* id|uuid|unnamed 0( \\d)?)$");
    static const QRegularExpression kPerhaps(
        "^(no|nr|number|index|idx|row|rownames|row names|sample|.* (no|nr|number))$");
    const ColumnTraits& held = traits(column);
    if (held.isFractional()) return false;
    const QString plain = plainHeading(title(column));
    if (labelRank(title(column))) return false;
    if (plain.contains(kSurely)) return true;
    if (plain.contains(kPerhaps))
      return held.counts || (column == firstColumn() && table_.repetition(column).allDiffer());
    if (column != firstColumn()) return false;
    if (held.counts) return true;
    const bool untitled = !table_.titles.empty() && plain.isEmpty();
    return (untitled && !table_.repetition(column).repeats()) || (held.isText() && namesRows(column));
  }

  /// Text that is different in every row is no label, unless the table is too small to tell.
  bool namesRows(std::size_t column) const {
    const Repetition repetition = table_.repetition(column);
    return repetition.allDiffer() && (repetition.filled >= 8 || traits(lastColumn()).isText()) &&
           free_.size() > 1;
  }

  void dropIdentifiers(bool quietly) {
    static const QRegularExpression kUnnamed("^(unnamed \\d+)?$");
    bool saidEmpty = quietly;
    std::vector<std::string> warnings;
    for (const std::size_t column : freeColumns()) {
      if (traits(column).filled == 0 && plainHeading(title(column)).contains(kUnnamed) && isSpare()) {
        take(column);
        if (column > 0 && !std::exchange(saidEmpty, true))
          reading_.warn(fmt::format(
              "column {} has no title and no values, and was left out like any other such.", column + 1));
      } else if (isSpare() && isIdentifier(column)) {
        take(column);
        if (!roles_.rowName) roles_.rowName = column;
        if (!quietly)
          warnings.push_back(
              fmt::format("column {} was taken for the names or numbers of the rows, and is no feature.",
                          table_.name(column)));
      }
    }
    warnOfColumns(warnings);
  }

  /// Only where the labels are known: otherwise such a column could hold them.
  void dropRemarks() {
    std::vector<std::string> warnings;
    for (const std::size_t column : freeColumns()) {
      const ColumnTraits& held = traits(column);
      const bool empty = held.filled == 0 && table_.sample.size() > 1;
      if (!isSpare() || !(empty || 2 * (held.numbers + held.switches) < held.filled)) continue;
      take(column);
      warnings.push_back(
          fmt::format("column {} was left out, since it holds {} and a feature must be a number.",
                      table_.name(column), empty ? "nothing" : "text"));
    }
    warnOfColumns(warnings);
  }

  /// A wide table may have hundreds of columns to warn of, which would bury every other warning.
  void warnOfColumns(const std::vector<std::string>& warnings) {
    constexpr std::size_t kMostNamed = 4;
    const std::size_t named = warnings.size() > kMostNamed + 1 ? kMostNamed : warnings.size();
    for (std::size_t index = 0; index < named; ++index) reading_.warn(warnings[index]);
    if (named < warnings.size())
      reading_.warn(
          fmt::format("{} more columns were left out for the same reason.", warnings.size() - named));
  }

  /// Whether there are more columns than the features that are still to be found.
  bool isSpare() const {
    const std::size_t needed = options_.target != nullptr ? options_.target->features : 1;
    return free_.size() + roles_.features.size() > needed;
  }

  void chooseLabel(bool matched) {
    if (!isSpare()) return;
    roles_.label = labelByTitle(0);
    if (!roles_.label && options_.target != nullptr) roles_.label = labelByClasses();
    if (!roles_.label && (!matched || options_.needsLabels())) roles_.label = guessLabel();
    if (!roles_.label) roles_.label = labelByTitle(1);
    if (roles_.label) take(*roles_.label);
  }

  Place labelByTitle(int rank) const {
    std::vector<std::size_t> titled = freeColumns();
    std::erase_if(titled, [&](std::size_t column) {
      return labelRank(title(column)) != rank || (rank > 0 && traits(column).isFractional());
    });
    if (titled.size() > 1 && rank == 0) {
      reading_.fail(fmt::format("columns {} and {} could both hold the labels", table_.name(titled[0]),
                                table_.name(titled[1])),
                    {{"name one", "label"}, {"leave one out", "ignore"}});
    }
    return titled.empty() ? std::nullopt : Place(titled.back());
  }

  /// The one column at an end, or left over, in which most values are classes of the target.
  Place labelByClasses() const {
    const std::set classes(options_.target->classNames.begin(), options_.target->classNames.end());
    std::vector<std::size_t> fitting =
        roles_.features.empty() ? std::vector{firstColumn(), lastColumn()} : freeColumns();
    std::erase_if(fitting, [&](std::size_t column) {
      const auto known = std::ranges::count_if(
          table_.sample, [&](const auto& row) { return classes.contains(className(cellText(row[column]))); });
      return 2 * known <= traits(column).filled;
    });
    return fitting.size() == 1 ? Place(fitting.front()) : std::nullopt;
  }

  bool isDiscrete(std::size_t column) const { return traits(column).isWhole() || traits(column).isSwitch(); }
  bool isLikely(std::size_t column) const {
    return isDiscrete(column) && !isIdle(column) && table_.repetition(column).likeClasses();
  }

  /// The corner pixel of an image is a whole number too, but nearly always 0.
  bool isIdle(std::size_t column) const {
    constexpr std::size_t kFewestPixels = 64;
    const auto zeros = std::ranges::count_if(
        table_.sample, [&](const auto& row) { return table_.number(row[column]) == 0; });
    return zeros >= (table_.width > kFewestPixels ? 0.9 : 1) * std::ssize(table_.sample);
  }

  Place guessLabel() {
    const std::size_t first = firstColumn();
    const std::size_t last = lastColumn();
    const Place titled = labelByTitle(1);
    if (titled && traits(*titled).isText()) return titled;
    for (const std::size_t end : {last, first}) {
      if (traits(end).isText()) return titled && table_.repetition(*titled).likeClasses() ? titled : end;
    }
    if (titled) return titled;

    if (!isLikely(last) && !isLikely(first)) {
      if (const Place text = firstFree([this](std::size_t column) { return traits(column).isText(); }))
        return text;
    }
    if (!isDiscrete(last) && !isDiscrete(first)) return std::nullopt;
    const bool takesFirst =
        !isDiscrete(last) || (isDiscrete(first) && !isLikely(last) && (isLikely(first) || isIdle(last)));
    const std::size_t label = takesFirst ? first : last;
    roles_.labelMustBeWhole = true;
    if (!isLikely(label) || (first != last && isLikely(takesFirst ? last : first)))
      reading_.warn(fmt::format("column {} was taken for the labels.", table_.name(label)),
                    {{"name another", "label"}});
    return label;
  }

  void checkFeature(std::size_t column) {
    constexpr int kFewestToTell = 30;
    const ColumnTraits& held = traits(column);
    const std::string flag = title(column).empty() ? std::to_string(column + 1) : table_.name(column);
    const Remedy leaveOut{"leave it out", "ignore", flag};
    if (held.isText()) {
      const auto row = std::ranges::find_if(table_.sample, [&](const auto& cells) {
        return !isMissing(cells[column]) && !table_.number(cells[column]);
      });
      reading_.fail(fmt::format("column {} holds text, such as {}, and a feature must be a number",
                                table_.name(column), quote((*row)[column])),
                    {leaveOut, {"make it the label", "label", flag}});
    }
    if (options_.target != nullptr) return;
    if (held.filled == 0 && table_.sample.size() > 1) {
      reading_.fail(fmt::format("the values of column {} are missing", table_.name(column)), {leaveOut});
    }
    if (column == 0 && held.isWhole() && held.filled >= kFewestToTell &&
        table_.repetition(column).distinct >= 0.9 * held.filled) {
      reading_.warn(fmt::format("column {} is a feature, but looks like an identifier.", table_.name(column)),
                    {leaveOut});
    } else if (labelRank(title(column))) {
      reading_.warn(fmt::format("column {} is a feature, but may give the label away.", table_.name(column)),
                    {leaveOut});
    }
  }

  Reading& reading_;
  const TableSurvey& table_;
  const PartOptions& options_;
  std::set<std::size_t> free_;  ///< the columns that have no role yet
  TableRoles roles_;
  bool labelSettled_ = false;
};

}  // namespace

TableRoles findRoles(Reading& reading, const TableSurvey& table, const PartOptions& options) {
  return ColumnRoles(reading, table, options).run();
}

}  // namespace ks::app
