#include "app/lvq/formats/table_roles.h"

#include <fmt/format.h>

#include <QRegularExpression>
#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "app/io/headings.h"
#include "app/io/text.h"
#include "app/lvq/formats/one_hot.h"

namespace ks::app {
namespace {

using Place = std::optional<std::size_t>;

class ColumnRoles {
 public:
  ColumnRoles(Reading& reading, Table& table, const PartOptions& options)
      : reading_(reading), table_(table), options_(options) {
    for (std::size_t column = 0; column < table.width(); ++column) free_.insert(free_.end(), column);
  }

  TableRoles run() {
    const auto show = qScopeGuard([this] { showRoles(); });
    if (options_.target != nullptr) sources_ = sourcesOf(options_.target->featureNames, table_);
    takeChoices();
    const bool matched = matchTitles();
    dropIdentifiers(matched);
    if (!labelSettled_) chooseLabel(matched);
    if (roles_.label.empty() && options_.needsLabels()) {
      table_.ask(table_.headerLine(),
                 "no column is titled label or class, and neither the first nor the last holds text or whole "
                 "numbers",
                 {{"name the column of the labels", "label"}});
    }
    if (!matched) {
      takeFeatures();
    } else if (!free_.empty()) {
      reading_.warn(fmt::format("column {} was left out, since {} has no such feature.",
                                table_.names(freeColumns(), 1), options_.targetName()));
      free_.clear();
    }
    std::ranges::for_each(roles_.features, [this](const FeatureColumn& feature) { checkFeature(feature); });
    return roles_;
  }

 private:
  std::string_view title(std::size_t column) const { return table_.title(column); }
  const ColumnTraits& traits(std::size_t column) const { return table_.traits(column); }
  bool isKept(std::size_t column) const { return kept_.contains(column); }
  void take(std::size_t column) { free_.erase(column); }
  std::size_t firstColumn() const { return *free_.begin(); }
  std::size_t lastColumn() const { return *free_.rbegin(); }
  std::vector<std::size_t> freeColumns() const { return {free_.begin(), free_.end()}; }

  void showRoles() {
    for (std::size_t column = 0; column < table_.width(); ++column)
      table_.setRole(column, free_.contains(column) ? kFeatureRole : kLeftOutRole);
    for (const FeatureColumn& feature : roles_.features) table_.setRole(feature.column, kFeatureRole);
    for (const std::size_t column : roles_.label) table_.setRole(column, kLabelRole);
  }

  /// With the others of its group, if it is one-hot. In a few rows, any two columns may look so.
  void takeLabel(std::size_t column) {
    constexpr std::size_t kFewestRows = 8;
    std::set<std::size_t> open = free_;
    std::erase_if(open, [this](std::size_t other) { return isKept(other); });
    if (!labelRank(title(column)) && (table_.sample().size() >= kFewestRows ||
                                      !prefixOf(title(column)).empty() || options_.target != nullptr))
      roles_.label = oneHotGroup(table_, open, column);
    if (roles_.label.empty() || free_.size() + roles_.features.size() < roles_.label.size() + neededColumns())
      roles_.label.assign(1, column);
    std::ranges::for_each(roles_.label, [this](std::size_t own) { take(own); });
  }

  template <class Test>
  Place firstFree(const Test& test) const {
    const auto found = std::ranges::find_if(free_, test);
    return found != free_.end() ? Place(*found) : std::nullopt;
  }

  /// By position from 1, by title, or as "first" or "last".
  Place findColumn(const std::string& choice) const {
    const std::optional<int> number = parseCount(choice);
    if (number && *number >= 1 && static_cast<std::size_t>(*number) <= table_.width()) return *number - 1;
    if (const Place titled = table_.find(choice)) return titled;
    if (upperCase(choice) == "FIRST") return 0;
    return upperCase(choice) == "LAST" ? Place(table_.width() - 1) : std::nullopt;
  }

  /// Positions were counted in the training table, and a test table may have a feature in that place.
  Place findChosen(const std::string& choice) const {
    const Place column = findColumn(choice);
    if (!column || !options_.isTestFile() || title(*column).empty()) return column;
    const auto namesIt = [&](const FeatureSource& source) {
      return sameHeading(source.title, title(*column));
    };
    return std::ranges::any_of(sources_, namesIt) ? std::nullopt : column;
  }

  Place titledAsInTraining() const {
    if (!options_.isTestFile() || options_.labelTitle == nullptr || options_.labelTitle->empty()) return {};
    const std::vector<std::string>& features = options_.target->featureNames;
    return firstFree([&](std::size_t column) {
      return sameHeading(title(column), *options_.labelTitle) &&
             std::ranges::find(features, title(column)) == features.end();
    });
  }

  Place chosenLabel(const std::string& choice) const {
    const Place trained = titledAsInTraining();
    if (trained || choice.empty()) return trained;
    const bool untitledTest = options_.isTestFile() && !table_.hasTitles();
    const Place group = firstFree([&](std::size_t column) {
      const std::string_view prefix = prefixOf(title(column));
      return !prefix.empty() && sameHeading(prefix.substr(0, prefix.size() - 1), choice) &&
             !oneHotGroup(table_, free_, column).empty();
    });
    if (!untitledTest && !findColumn(choice) && !group) table_.failOnColumn(quote(choice));
    return findColumn(choice) ? findChosen(choice) : group;
  }

  void takeChoices() {
    const std::string& label = options_.user.labelColumn;
    const bool none = upperCase(label) == "NONE";
    if (none && options_.needsLabels())
      throw UsageError("training needs labels, and 'none' is for a file that a model classifies",
                       {{"name their column", "label"}});
    const Place chosen = none ? std::nullopt : chosenLabel(label);
    labelSettled_ = none || chosen;
    const auto each = [this](const std::vector<std::string>& choices, const auto& use) {
      for (const std::string& choice : choices) {
        const Place column = findChosen(choice);
        if (!column && options_.target == nullptr) table_.failOnColumn(quote(choice));
        if (column) use(*column);
      }
    };
    each(options_.user.ignoredColumns, [this](std::size_t column) { take(column); });
    each(options_.user.featureColumns, [this](std::size_t column) { kept_.insert(column); });
    if (chosen) takeLabel(*chosen);
  }

  /// Whether the features could be found by the target's titles.
  bool matchTitles() {
    if (options_.target == nullptr || options_.target->featureNames.empty() || !table_.hasTitles())
      return false;
    std::multimap<std::string, std::size_t> exact;
    std::multimap<std::string, std::size_t> folded;
    for (const std::size_t column : free_) exact.emplace(title(column), column);
    std::vector<std::string> wanted(sources_.size());
    std::ranges::transform(sources_, wanted.begin(), &FeatureSource::title);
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
      for (std::size_t index = 0; index < found.size(); ++index) {
        roles_.features.push_back({*found[index], !sources_[index].words.empty(), sources_[index].words});
        take(*found[index]);
      }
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
    if (held.isFractional() || isKept(column)) return false;
    constexpr std::size_t kFewestCounted = 8;
    const auto counts = [&] {
      return table_.firstRows().size() >= kFewestCounted && countsRows(table_.firstRows(), column);
    };
    const QString plain = plainHeading(title(column));
    if (labelRank(title(column))) return false;
    if (plain.contains(kSurely)) return true;
    if (plain.contains(kPerhaps))
      return counts() || (column == firstColumn() && table_.repetition(column).allDiffer());
    if (column != firstColumn()) return false;
    if (counts()) return true;
    const bool untitled = table_.hasTitles() && plain.isEmpty();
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

  bool isTitledAsLabel(std::size_t column) const {
    const std::string_view own = roles_.label.empty() ? "" : title(roles_.label.front());
    return labelRank(title(column)) || (!own.empty() && title(column).starts_with(own));
  }

  /// Whether it sorts the rows into the same groups as the label.
  bool repeatsLabel(std::size_t column) const {
    if (roles_.label.size() != 1) return false;
    const std::size_t label = roles_.label.front();
    if (!traits(column).isText())
      return isTitledAsLabel(column) && !oneHotGroup(table_, free_, column).empty();
    std::set<std::pair<std::string_view, std::string_view>> pairs;
    for (const Cells& row : table_.sample()) pairs.emplace(row[column], row[label]);
    return std::ssize(pairs) == table_.repetition(label).distinct &&
           std::ssize(pairs) == table_.repetition(column).distinct;
  }

  bool holdsCategories(std::size_t column) const {
    constexpr int kFewWords = 10;
    constexpr int kMostWords = 100;
    if (!traits(column).isText()) return false;
    const Repetition repetition = table_.repetition(column);
    // Many words that start with a number are dates, prices or doses.
    const auto numeric = std::ranges::count_if(table_.sample(), [column](const Cells& row) {
      const auto first = std::ranges::find_if(
          row[column], [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) != 0; });
      return first != row[column].end() && *first <= '9';
    });
    const bool many = repetition.distinct <= kMostWords && 5 * repetition.distinct <= repetition.filled &&
                      2 * numeric < repetition.filled;
    return isKept(column) || (repetition.likeClasses() && (repetition.distinct <= kFewWords || many));
  }

  /// Other text is left out only where the labels are known: otherwise it could hold them.
  void takeFeatures() {
    const bool known = labelSettled_ || (!roles_.label.empty() && labelRank(title(roles_.label.front())));
    std::vector<std::string> warnings;
    Columns dropped;
    for (const std::size_t column : free_) {
      const ColumnTraits& held = traits(column);
      const bool empty = held.filled == 0 && table_.sample().size() > 1;
      const bool remarks = 2 * (held.numbers + held.switches) < held.filled &&
                           (options_.target != nullptr || !holdsCategories(column));
      const bool leaks =
          known && options_.target == nullptr && isTitledAsLabel(column) && repeatsLabel(column);
      if (isKept(column) || free_.size() - dropped.size() <= neededColumns() ||
          !(leaks || (known && (empty || remarks))))
        continue;
      dropped.push_back(column);
      warnings.push_back(
          fmt::format("column {} was left out, since it {}.", table_.name(column),
                      empty || remarks ? (empty ? "holds nothing" : "holds text that is not a few categories")
                                       : "repeats the label"));
    }
    warnOfColumns(warnings);
    std::ranges::for_each(dropped, [this](std::size_t column) { take(column); });
    const bool inOrder = sources_.size() == free_.size();
    for (const std::size_t column : free_) {
      const std::vector<std::string> words =
          inOrder ? sources_[roles_.features.size()].words : std::vector<std::string>();
      roles_.features.push_back(
          {column, options_.target != nullptr ? !words.empty() : holdsCategories(column), words});
    }
    if (!inOrder) requireFeatures(reading_, options_, std::ssize(free_));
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

  std::size_t neededColumns() const {
    return options_.target == nullptr ? 1 : (sources_.empty() ? options_.target->features : sources_.size());
  }

  /// Whether there are more columns than the features that are still to be found.
  bool isSpare() const { return free_.size() + roles_.features.size() > neededColumns(); }

  void chooseLabel(bool matched) {
    if (!isSpare()) return;
    Place label = labelByTitle(0);
    if (label) return takeLabel(*label);
    if (options_.target != nullptr) label = labelByClasses();
    if (!label && (!matched || options_.needsLabels() || !oneHotGroup(table_, free_, lastColumn()).empty()))
      label = guessLabel();
    if (!label) label = labelByTitle(1);
    if (!label || isKept(*label)) return;
    takeLabel(*label);
    if (options_.target == nullptr) checkLabel(*label);
  }

  /// A label that was only guessed may be a measurement, or one of several that would serve.
  void checkLabel(std::size_t label) {
    constexpr int kFewClasses = 20;
    constexpr int kFewestToAClass = 5;
    constexpr std::size_t kFewestPixels = 64;
    const Repetition repetition = table_.repetition(label);
    if (!traits(label).isText() && repetition.distinct > kFewClasses &&
        kFewestToAClass * repetition.distinct > table_.roughCount()) {
      table_.ask(
          table_.headerLine(),
          fmt::format(
              "column {} has {} different values in {} rows, so it holds measurements rather than classes",
              table_.name(label), repetition.distinct, repetition.filled),
          {{"name the column of the labels", "label"},
           {"take it all the same", "label", std::to_string(label + 1)}});
    }
    if (roles_.label.size() > 1) {
      roles_.labelMustBeWhole = false;
      return reading_.warn(
          fmt::format("columns {} were taken for one label, since exactly one of them is 1 in each row.",
                      table_.names(roles_.label)),
          {{"name another", "label"}});
    }
    const auto rivals = [&](std::size_t column) {
      return roles_.labelMustBeWhole
                 ? (table_.width() <= kFewestPixels || column == firstColumn() || column == lastColumn()) &&
                       isLikely(column)
                 : holdsCategories(column);
    };
    if (!labelRank(title(label)) && ((roles_.labelMustBeWhole && !isLikely(label)) || firstFree(rivals)))
      reading_.warn(fmt::format("column {} was taken for the labels.", table_.name(label)),
                    {{"name another", "label"}});
  }

  Place labelByTitle(int rank) const {
    std::vector<std::size_t> titled = freeColumns();
    std::erase_if(titled, [&](std::size_t column) {
      return isKept(column) || labelRank(title(column)) != rank ||
             (rank > 0 && traits(column).isFractional());
    });
    if (titled.size() > 1 && rank == 0) {
      table_.ask(table_.headerLine(),
                 fmt::format("columns {} and {} could both hold the labels", table_.name(titled[0]),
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
      const auto known = std::ranges::count_if(table_.sample(), [&](const auto& row) {
        return classes.contains(className(cellText(row[column])));
      });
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
        table_.sample(), [&](const auto& row) { return table_.number(row[column]) == 0; });
    return zeros >= (table_.width() > kFewestPixels ? 0.9 : 1) * std::ssize(table_.sample());
  }

  Place guessLabel() {
    const std::size_t first = firstColumn();
    const std::size_t last = lastColumn();
    const Place titled = labelByTitle(1);
    if (titled && traits(*titled).isText()) return titled;
    if (!titled && !traits(last).isText() && !oneHotGroup(table_, free_, last).empty() &&
        (!traits(first).isText() || !prefixOf(title(last)).empty())) {
      // The words that they were made of may be there too.
      const std::string_view prefix = prefixOf(title(last));
      const Place words = prefix.empty() ? std::nullopt : table_.find(prefix.substr(0, prefix.size() - 1));
      labelSettled_ = words && free_.contains(*words);
      return labelSettled_ ? words : last;
    }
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
    roles_.labelMustBeWhole = true;
    return takesFirst ? first : last;
  }

  void checkFeature(const FeatureColumn& feature) {
    constexpr int kFewestToTell = 30;
    const std::size_t column = feature.column;
    const ColumnTraits& held = traits(column);
    const std::string flag = title(column).empty() ? std::to_string(column + 1) : table_.name(column);
    const Remedy leaveOut{"leave it out", "ignore", flag};
    if (held.isText() && !feature.holdsWords) {
      const auto row = std::ranges::find_if(table_.sample(), [&](const auto& cells) {
        return !isMissing(cells[column]) && !table_.number(cells[column]);
      });
      reading_.fail(fmt::format("column {} holds text, such as {}, that is not a few categories",
                                table_.name(column), quote((*row)[column])),
                    {leaveOut, {"make it the label", "label", flag}});
    }
    if (options_.target != nullptr || isKept(column)) return;
    if (held.filled == 0 && table_.sample().size() > 1) {
      reading_.fail(fmt::format("the values of column {} are missing", table_.name(column)), {leaveOut});
    }
    if (column == 0 && held.isWhole() && held.filled >= kFewestToTell &&
        table_.repetition(column).distinct >= 0.9 * held.filled) {
      reading_.warn(fmt::format("column {} is a feature, but looks like an identifier.", table_.name(column)),
                    {leaveOut});
    } else if (labelRank(title(column)) || repeatsLabel(column)) {
      reading_.warn(fmt::format("column {} is a feature, but may give the label away.", table_.name(column)),
                    {leaveOut});
    }
  }

  Reading& reading_;
  Table& table_;
  const PartOptions& options_;
  std::set<std::size_t> free_;          ///< the columns that have no role yet
  std::set<std::size_t> kept_;          ///< those that the user wants as features
  std::vector<FeatureSource> sources_;  ///< of the target's features
  TableRoles roles_;
  bool labelSettled_ = false;
};

}  // namespace

std::optional<int> labelRank(std::string_view title) {
  static const QRegularExpression kLikely(
      "^((class|label|target|category|species) "
      "?(label|name|id)?|labels|classes|diagnosis|outcome|variety|digit|klasse|classe|clase)$");
  const QString plain = plainHeading(title);
  if (plain == "label" || plain == "class") return 0;
  return plain.contains(kLikely) ? std::optional(1) : std::nullopt;
}

TableRoles findRoles(Reading& reading, Table& table, const PartOptions& options) {
  return ColumnRoles(reading, table, options).run();
}

}  // namespace ks::app
