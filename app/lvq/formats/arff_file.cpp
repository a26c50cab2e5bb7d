#include "app/lvq/formats/arff_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "app/io/text.h"
#include "app/lvq/formats/table_roles.h"
#include "gpu/runtime/plural.h"

namespace ks::app {
namespace {

/// The words of a line. Commas and spaces part them, quotes hold them together, and % ends the line.
class ArffLine {
 public:
  ArffLine(const Reading& reading, std::string_view text, std::int64_t number)
      : reading_(reading), rest_(text), number_(number) {}

  bool atEnd() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t,")));
    return rest_.empty() || rest_[0] == '%';
  }

  bool take(char brace) {
    const bool found = !atEnd() && rest_[0] == brace;
    if (found) rest_.remove_prefix(1);
    return found;
  }

  /// With `spaced`, a word without quotes runs on to the next comma, as other programs than Weka write them.
  std::string word(bool spaced = false) {
    if (atEnd()) fail("the line ends too soon");
    const char mark = rest_[0];
    if (mark != '\'' && mark != '"') {
      const std::string_view plain = rest_.substr(0, rest_.find_first_of(spaced ? "\t,{}%" : " \t,{}%"));
      if (plain.empty()) fail(fmt::format("found '{}' where a word was expected", mark));
      rest_.remove_prefix(plain.size());
      return std::string(trim(plain));
    }
    std::string quoted;
    for (std::size_t at = 1; at < rest_.size(); ++at) {
      if (rest_[at] == mark) {
        rest_.remove_prefix(at + 1);
        return oneLine(quoted);
      }
      const bool escaped = rest_[at] == '\\' && at + 1 < rest_.size();
      const char letter = rest_[escaped ? ++at : at];
      quoted += escaped && std::string_view("nrt").find(letter) != std::string_view::npos ? ' ' : letter;
    }
    fail("a quote is not closed");
  }

  std::int64_t number() const { return number_; }
  [[noreturn]] void fail(const std::string& cause) const { reading_.fail(number_, cause); }

 private:
  const Reading& reading_;
  std::string_view rest_;
  std::int64_t number_;
};

struct ArffAttribute {
  enum class Type { Numeric, Nominal, Text };

  Type type = Type::Numeric;
  std::vector<std::string> words;     ///< as declared
  std::map<std::string, int> places;  ///< of those words
  bool spaced = false;                ///< one of them has a space
  bool used = true;                   ///< as features
  bool wanted = false;                ///< as features, whatever it looks like
  std::vector<int> features;          ///< where its number or each of its words goes; −1 for nowhere
};

class ArffReader {
 public:
  ArffReader(Reading& reading, std::string_view text, const PartOptions& options)
      : reading_(reading), options_(options), rest_(text), size_(static_cast<double>(text.size())) {}

  lvq::Dataset read() {
    readHeader();
    previewRows();
    chooseRoles();
    std::vector<std::string> names = placeFeatures();
    PartBuilder builder(reading_, options_, std::ssize(names));
    std::int64_t rows = 0;
    for (std::string_view text = rest_; !text.empty();)
      rows += ArffLine(reading_, takeLine(text), 0).atEnd() ? 0 : 1;
    builder.expect(rows, 1);

    // What a sparse row leaves out is 0, or the first word.
    std::vector<double> unwritten(names.size());
    for (const ArffAttribute& attribute : attributes_) {
      if (attribute.used && attribute.type == Type::Nominal && attribute.features[0] >= 0)
        unwritten[attribute.features[0]] = 1;
    }
    while (std::optional<ArffLine> line = nextLine()) {
      values_ = unwritten;
      readRow(*line);
      lack_.empty() ? builder.add(values_, builder.labelOf(class_), line->number())
                    : builder.skip(fmt::format("line {}", line->number()), lack_);
    }
    lvq::Dataset part = builder.finish();
    part.schema.featureNames = std::move(names);
    return part;
  }

 private:
  using Type = ArffAttribute::Type;

  std::optional<ArffLine> nextLine() {
    while (!rest_.empty()) {
      if (++lines_ % 256 == 0) reading_.progress(1 - static_cast<double>(rest_.size()) / size_);
      if (ArffLine line(reading_, takeLine(rest_), lines_); !line.atEnd()) return line;
    }
    return std::nullopt;
  }

  void readHeader() {
    while (std::optional<ArffLine> line = nextLine()) {
      const std::string word = line->word();
      const std::string keyword = upperCase(word);
      if (keyword == "@DATA") {
        if (attributes_.empty()) line->fail("no @attribute comes before @data");
        return;
      }
      if (keyword == "@ATTRIBUTE") {
        readAttribute(*line);
      } else if (keyword != "@RELATION") {
        line->fail(fmt::format("found {} where @attribute or @data was expected", quote(word)));
      }
    }
    reading_.fail("there is no @data line");
  }

  void readAttribute(ArffLine& line) {
    constexpr std::size_t kMostDeclared = std::size_t{16} * lvq::kMaxFeatures;  // some may be ignored
    titles_.push_back(line.word());
    checkSize(reading_, 0, static_cast<double>(titles_.size() - 1), 1);
    ArffAttribute& attribute = attributes_.emplace_back();
    if (line.take('{')) {
      attribute.type = Type::Nominal;
      while (!line.take('}')) {
        if (++declared_ > kMostDeclared)
          line.fail(fmt::format("the attributes have more words than the limit of {}", kMostDeclared));
        const std::string word = line.word(true);
        if (attribute.places.emplace(word, attribute.words.size()).second) attribute.words.push_back(word);
        attribute.spaced |= word.find(' ') != std::string::npos;
      }
      if (attribute.words.empty()) attribute.type = Type::Text;
      return;
    }
    const std::string word = line.word();
    const std::string type = upperCase(word);
    if (type == "STRING" || type == "DATE") {
      attribute.type = Type::Text;
    } else if (type != "NUMERIC" && !type.starts_with("REAL") && !type.starts_with("INTEGER")) {
      line.fail(fmt::format("an attribute must be numeric, nominal, a string or a date, and {} is {}",
                            quote(titles_.back()), quote(word)));
    }
  }

  /// A fault in them is left for the reading proper to find.
  void previewRows() {
    preview_ = makePreview(reading_, titles_);
    for (std::string_view text = rest_; !text.empty() && preview_->rows.size() < kPreviewRows;) {
      ArffLine line(reading_, takeLine(text), 0);
      if (line.atEnd()) continue;
      std::vector<std::string>& cells = preview_->rows.emplace_back(titles_.size());
      const bool sparse = line.take('{');
      unlessItFails([&] {
        for (std::size_t next = 0; next < cells.size(); ++next) {
          const std::size_t column = sparse ? parseCount(line.word()).value_or(0) % cells.size() : next;
          cells[column] = line.word(attributes_[column].spaced).substr(0, 200);
        }
        return true;
      });
    }
  }

  /// A test file's columns may be in other places, and it may lack one that was ignored.
  void chooseRoles() {
    const VectorOptions& user = options_.user;
    const auto find = [this](const std::string& choice) {
      return chosenColumn(reading_, choice, titles_.size(), titles_);
    };
    for (const std::string& choice : user.ignoredColumns) {
      if (options_.target == nullptr) {
        attributes_[find(choice)].used = false;
        preview_->roles[find(choice)] = kLeftOutRole;
      } else if (const std::optional<std::size_t> column = unlessItFails([&] { return find(choice); });
                 column && !isOfTarget(*column)) {
        attributes_[*column].used = false;
      }
    }
    for (const std::string& choice :
         options_.target == nullptr ? user.featureColumns : std::vector<std::string>())
      attributes_[find(choice)].wanted = true;
    const auto trained = options_.isTestFile() && options_.labelTitle != nullptr
                             ? std::ranges::find(titles_, *options_.labelTitle)
                             : titles_.end();
    if (trained != titles_.end()) {
      label_ = trained - titles_.begin();
    } else if (user.labelColumn.empty()) {
      label_ = usualLabel();
    } else if (upperCase(user.labelColumn) != "NONE") {
      label_ = find(user.labelColumn);
    }
    if (!label_ && options_.needsLabels()) {
      reading_.fail(fmt::format("no attribute is called class, and the last, {}, is not nominal",
                                quote(titles_.back())),
                    {{"name the attribute of the labels", "label"}});
    }
    reading_.understood.push_back(label_ ? "ARFF, labels in " + quote(titles_[*label_]) : "ARFF, no labels");
    if (label_ && options_.target == nullptr && options_.labelTitle != nullptr)
      *options_.labelTitle = titles_[*label_];
    leaveOutOthers();
  }

  bool isOfTarget(std::size_t column) const {
    const std::string prefix = titles_[column] + '=';
    return options_.target != nullptr &&
           std::ranges::any_of(options_.target->featureNames, [&](const std::string& name) {
             return name == titles_[column] || name.starts_with(prefix);
           });
  }

  std::optional<std::size_t> usualLabel() const {
    const auto mayBe = [this](std::size_t column) {
      return attributes_[column].used && !attributes_[column].wanted && !isOfTarget(column);
    };
    for (const char* title : {"CLASS", "@@CLASS@@", "LABEL"}) {
      const std::size_t column = std::ranges::find(titles_, title, upperCase) - titles_.begin();
      if (column < titles_.size() && mayBe(column) &&
          (attributes_[column].type != Type::Text || column + 1 == titles_.size()))
        return column;
    }
    std::size_t last = titles_.size() - 1;
    while (last > 0 && !attributes_[last].used) --last;
    return attributes_[last].type == Type::Nominal && mayBe(last) ? std::optional(last) : std::nullopt;
  }

  void leaveOutOthers() {
    constexpr std::size_t kMostNamed = 5;
    std::vector<std::string> left;
    std::vector<std::string> unasked;
    for (std::size_t column = 0; column < titles_.size(); ++column) {
      ArffAttribute& attribute = attributes_[column];
      const bool identifier =
          column == 0 && upperCase(titles_[0]) == "ID" && !attribute.wanted && !isOfTarget(0);
      if (column != label_ && attribute.used && (attribute.type == Type::Text || identifier)) {
        attribute.used = false;
        unasked.push_back(quote(titles_[column]));
      }
      if (column != label_ && !attribute.used) left.push_back(quote(titles_[column]));
      if (column == label_) attribute.used = false;
      if (!attribute.used) preview_->roles[column] = column == label_ ? kLabelRole : kLeftOutRole;
    }
    const auto listed = [](const std::vector<std::string>& names) {
      return names.size() > kMostNamed ? fmt::format("{} attributes", names.size())
                                       : fmt::format("{}", fmt::join(names, ", "));
    };
    if (!left.empty()) reading_.understood.push_back(listed(left) + " left out");
    if (!unasked.empty() && options_.target == nullptr)
      reading_.warn(fmt::format("{} {} left out, since strings, dates and identifiers are no features.",
                                listed(unasked), nounFor(unasked.size(), "was", "were")));
  }

  /// Returns the features' names. A target that has names finds its own, wherever they are.
  std::vector<std::string> placeFeatures() {
    const bool byName = options_.target != nullptr && !options_.target->featureNames.empty();
    std::vector<std::string> names = byName ? options_.target->featureNames : std::vector<std::string>();
    std::multimap<std::string, int> wanted;
    for (int feature = 0; feature < std::ssize(names); ++feature) wanted.emplace(names[feature], feature);
    std::string stranger;
    const auto place = [&](const std::string& name) {
      if (!byName) {
        names.push_back(name);
        checkSize(reading_, 0, static_cast<double>(names.size()), 1);
        return static_cast<int>(names.size() - 1);
      }
      const auto found = wanted.lower_bound(name);
      if (found != wanted.end() && found->first == name) return wanted.extract(found).mapped();
      if (stranger.empty()) stranger = name;
      return -1;
    };
    int nominal = 0;
    for (std::size_t column = 0; column < titles_.size(); ++column) {
      ArffAttribute& attribute = attributes_[column];
      if (!attribute.used) continue;
      if (attribute.type == Type::Numeric) attribute.features = {place(titles_[column])};
      for (const std::string& word : attribute.words)
        attribute.features.push_back(place(titles_[column] + '=' + word));
      nominal += attribute.words.empty() ? 0 : 1;
    }
    for (std::size_t column = 0; column < titles_.size();
         ++column) {  // a word that only the target has stays 0
      if (!attributes_[column].used || attributes_[column].words.empty()) continue;
      const std::string prefix = titles_[column] + '=';
      for (auto at = wanted.lower_bound(prefix); at != wanted.end() && at->first.starts_with(prefix);)
        at = wanted.erase(at);
    }
    if (!wanted.empty())
      reading_.fail(fmt::format("there is no attribute for {}, which {} has", quote(wanted.begin()->first),
                                options_.targetName()));
    if (!stranger.empty())
      reading_.warn(fmt::format("{} was left out, like any other feature that {} lacks.", quote(stranger),
                                options_.targetName()));
    if (nominal > 0)
      reading_.understood.push_back(
          fmt::format("{} nominal {} as features of 0 or 1", nominal, nounFor(nominal, "attribute")));
    return names;
  }

  void readRow(ArffLine& line) {
    lack_.clear();
    class_.clear();
    if (line.take('{')) {
      if (label_)
        class_ = attributes_[*label_].words.empty() ? "0" : className(attributes_[*label_].words[0]);
      for (int before = -1; !line.take('}');) {
        const std::string word = line.word();
        const int column = parseCount(word).value_or(-1);
        if (column <= before || column >= std::ssize(attributes_))
          line.fail(fmt::format("found {} where an index from {} to {} was expected", quote(word), before + 1,
                                attributes_.size() - 1));
        readValue(line, before = column);
      }
    } else {
      for (std::size_t column = 0; column < attributes_.size(); ++column) {
        if (line.atEnd()) {
          lack_ = fmt::format("found {} values where {} were expected", column, attributes_.size());
          return;
        }
        readValue(line, column);
      }
    }
    if (line.take('{')) {
      if (!std::exchange(weighted_, true))
        reading_.warn(fmt::format("line {}: the weights of samples are ignored.", line.number()));
    } else if (!line.atEnd()) {
      line.fail(fmt::format("found more values than the {} attributes", attributes_.size()));
    }
  }

  void readValue(ArffLine& line, std::size_t column) {
    const ArffAttribute& attribute = attributes_[column];
    const std::string word = line.word(attribute.spaced);
    const bool isLabel = column == label_;
    if (!attribute.used && !isLabel) return;
    const auto fault = [&](const std::string& what) {
      line.fail(fmt::format("{} in {} {}", quote(word), quote(titles_[column]), what));
    };
    const auto declared = attribute.places.find(word);
    const std::optional<double> number = attribute.type == Type::Numeric ? parseNumber(word) : std::nullopt;
    if (isLabel) class_.clear();
    if (declared == attribute.places.end() && !number &&
        (attribute.type == Type::Text ? word == "?" || word.empty() : isMissing(word))) {
      if (lack_.empty() && (!isLabel || options_.needsLabels()))
        lack_ = fmt::format("the value of {} is missing ({})", quote(titles_[column]), quote(word));
    } else if (attribute.type == Type::Nominal && declared == attribute.places.end()) {
      fault("is not among its declared words");
    } else if (attribute.type == Type::Numeric && (!number || std::abs(*number) > lvq::kMaxMagnitude)) {
      fault(fmt::format("is not a number within ±{}", lvq::kMaxMagnitude));
    } else if (isLabel) {
      if (number && *number != std::floor(*number)) fault("is a measurement, not a class");
      class_ = className(word);
    } else {
      if (attribute.features[0] >= 0) values_[attribute.features[0]] = number.value_or(0);
      if (!number && attribute.features[declared->second] >= 0)
        values_[attribute.features[declared->second]] = 1;
    }
  }

  Reading& reading_;
  const PartOptions& options_;
  std::string_view rest_;
  double size_;
  std::int64_t lines_ = 0;
  std::vector<std::string> titles_;
  std::vector<ArffAttribute> attributes_;
  std::size_t declared_ = 0;
  std::optional<std::size_t> label_;
  bool weighted_ = false;
  std::shared_ptr<TablePreview> preview_;

  // Of the row that is being read.
  std::vector<double> values_;
  std::string class_;
  std::string lack_;
};

}  // namespace

bool isArff(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = takeLine(text);
    if (line.empty() || line.starts_with('%')) continue;
    const std::string keyword = upperCase(takeWord(line));
    return keyword == "@RELATION" || keyword == "@ATTRIBUTE";
  }
  return false;
}

lvq::Dataset readArff(Reading& reading, std::string_view text, const PartOptions& options) {
  return ArffReader(reading, text, options).read();
}

}  // namespace ks::app
