#include "app/lvq/formats/lvq_pak.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/io/text.h"

namespace ks::app {
namespace {

/// The lines that are neither blank nor comments.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// Empty at the end.
  std::string_view next() {
    while (!rest_.empty()) {
      ++number_;
      const bool comment = rest_.starts_with('#');
      const std::string_view line = takeLine(rest_);
      if (!comment && !line.empty()) return line;
    }
    return {};
  }

  std::int64_t number() const { return number_; }
  std::size_t bytesLeft() const { return rest_.size(); }

 private:
  std::string_view rest_;
  std::int64_t number_ = 0;
};

struct Header {
  int dimension = 0;  ///< 0 if the line is no header
  std::string topology;
};

Header pakHeaderOf(std::string_view line) {
  const int dimension = parseCount(takeWord(line)).value_or(0);
  const std::string topology = upperCase(takeWord(line));
  const bool map = topology == "HEXA" || topology == "RECT";  // whose size and neighbourhood follow
  const bool known = map || (line.empty() && (topology.empty() || topology == "LVQ" || topology == "DATA"));
  return known ? Header{dimension, topology} : Header();
}

bool isQualifier(std::string_view word) {
  return word.starts_with("weight=") || word.starts_with("fixed=");
}

class RowReader {
 public:
  RowReader(Reading& reading, const PartOptions& options, int dimension)
      : reading_(reading), options_(options), builder_(reading, options, dimension), values_(dimension) {}

  void read(std::string_view row, std::int64_t line) {
    std::string lack = readValues(row, line);
    const std::string_view label = readLabel(row, line);
    if (lack.empty() && label.empty() && options_.needsLabels())
      lack = fmt::format("there is no label after the {} values", values_.size());
    if (lack.empty()) {
      builder_.add(values_, builder_.labelOf(label), line);
    } else {
      builder_.skip(fmt::format("line {}", line), lack);
    }
  }

  lvq::Dataset finish() { return builder_.finish(); }

 private:
  /// Returns what the row lacks, if anything.
  std::string readValues(std::string_view& row, std::int64_t line) {
    std::string lack;
    for (std::size_t at = 0; at < values_.size(); ++at) {
      const std::string_view word = takeWord(row);
      const std::optional<double> value = parseNumber(word);
      if (value && std::abs(*value) > lvq::kMaxMagnitude)
        reading_.fail(line, fmt::format("{} is past the limit of ±{}", quote(word), lvq::kMaxMagnitude));
      values_[at] = value.value_or(0);
      if (value) continue;
      if (row.empty() && word != "x")
        return fmt::format("found {} values where the dimension is {}", at, values_.size());
      if (word != "x" && !isMissing(word)) reading_.fail(line, quote(word) + " is not a number");
      if (lack.empty()) lack = fmt::format("value {} is missing ({})", at + 1, quote(word));
    }
    return lack;
  }

  std::string_view readLabel(std::string_view rest, std::int64_t line) {
    std::string_view label;
    for (std::string_view word; !(word = takeWord(rest)).empty();) {
      if (isQualifier(word)) {
        sayOnce(saidQualifier_, line, fmt::format("{} and its like are ignored", quote(word)));
      } else if (label.empty()) {
        label = word;
      } else if (parseNumber(label)) {
        reading_.fail(line, fmt::format("found more values than the dimension, {}", values_.size()));
      } else {
        sayOnce(saidLabels_, line, "of several labels, only the first is used");
      }
    }
    return label;
  }

  void sayOnce(bool& said, std::int64_t line, const std::string& remark) {
    if (!std::exchange(said, true)) reading_.warn(fmt::format("line {}: {}.", line, remark));
  }

  Reading& reading_;
  const PartOptions& options_;
  PartBuilder builder_;
  std::vector<double> values_;
  bool saidQualifier_ = false;
  bool saidLabels_ = false;
};

/// The identity, unless floats would then lose the differences between the rows.
lvq::Scaling scalingFor(const lvq::Dataset& rows) {
  constexpr double kHarmless = 1e3;
  const int features = rows.schema.features;
  lvq::Scaling scaling{rows.sample(0), std::vector<double>(features, 1)};
  double spread = 0;
  for (int row = 0; row < rows.rows(); ++row) {
    for (int at = 0; at < features; ++at)
      spread = std::max(spread, std::abs(rows.value(row, at) - scaling.offsets[at]));
  }
  for (double& offset : scaling.offsets) offset = std::abs(offset) > kHarmless * spread ? offset : 0;
  if (std::isnormal(spread) && (spread > kHarmless * kHarmless || spread < 1 / kHarmless))
    scaling.factors.assign(features, std::ldexp(1.0, -std::ilogb(spread)));
  return scaling;
}

}  // namespace

bool isLvqPak(std::string_view text) {
  constexpr int kRowsToTry = 3;
  Lines lines(text);
  const Header header = pakHeaderOf(lines.next());
  if (header.dimension == 0) return false;
  if (!header.topology.empty()) return true;
  for (int tried = 0; tried < kRowsToTry; ++tried) {
    std::string_view row = lines.next();
    if (const std::string_view word = takeWord(row); (parseNumber(word) || word == "x") && !row.empty())
      return true;
  }
  return false;
}

bool isCodebook(std::string_view text) {
  const Header header = pakHeaderOf(Lines(text).next());
  return header.dimension > 0 && header.topology == "LVQ";
}

lvq::Dataset readLvqPak(Reading& reading, std::string_view text, const PartOptions& options) {
  Lines lines(text);
  RowReader reader(reading, options, pakHeaderOf(lines.next()).dimension);
  int count = 0;
  for (std::string_view row; !(row = lines.next()).empty(); ++count) {
    if (count % 256 == 0)
      reading.progress(1 - static_cast<double>(lines.bytesLeft()) / static_cast<double>(text.size()));
    reader.read(row, lines.number());
  }
  return reader.finish();
}

lvq::Model codebookModel(const lvq::Dataset& rows) {
  lvq::Model model{rows.schema, lvq::Algorithm::Lvq1, scalingFor(rows), rows.labels};
  model.prototypes.reserve(rows.labels.size() * rows.schema.features);
  for (int row = 0; row < rows.rows(); ++row) {
    for (int at = 0; at < rows.schema.features; ++at)
      model.prototypes.push_back(model.scaling.apply(at, rows.value(row, at)));
  }
  return model;
}

std::string codebookLabel(std::string name) {
  name = oneLine(name);
  std::ranges::replace(name, ' ', '_');
  if (isQualifier(name)) std::ranges::replace(name, '=', '_');
  return name;
}

std::string writeCodebook(const lvq::Model& model, std::vector<std::string>& warnings) {
  const std::vector<std::string>& names = model.schema.classNames;
  std::vector<std::string> labels(names.size());
  std::ranges::transform(names, labels.begin(), codebookLabel);
  if (std::set(labels.begin(), labels.end()).size() < labels.size())
    throw Error("a label in a .cod file is one word, and two classes would then have the same name");
  if (const auto [name, label] = std::ranges::mismatch(names, labels); name != names.end()) {
    warnings.push_back(
        fmt::format("A label in a .cod file is one word, so {} became {}.", quote(*name), quote(*label)));
  }
  if (std::ranges::adjacent_find(model.scaling.factors, std::not_equal_to()) != model.scaling.factors.end()) {
    throw Error(
        "a .cod file cannot hold this model, in which each column has a scale of its own, but a .ksmodel "
        "file can",
        {{"for a .cod file, train again", "scale", "common"}});
  }
  std::string text = fmt::format("{} lvq\n", model.schema.features);
  for (int index = 0; index < model.size(); ++index)
    text += fmt::format("{:.15g} {}\n", fmt::join(model.prototype(index), " "), labels[model.labels[index]]);
  return text;
}

}  // namespace ks::app
