#pragma once

#include "app/io/rows.h"
#include "app/lvq/formats/vector_part.h"

namespace ks::app {

/// What one column holds in the rows that were looked at. Missing values are in none of the counts.
struct ColumnTraits {
  int filled = 0;
  int numbers = 0;
  int wholes = 0;
  int switches = 0;     ///< True or False
  bool counts = false;  ///< it goes up by one from each of the first rows to the next

  bool isText() const { return 4 * (numbers + switches) < 3 * filled; }  ///< as A to Z with 0 to 9 is
  bool isSwitch() const { return switches > 0 && switches == filled; }
  bool isWhole() const { return wholes > 0 && wholes == numbers && !isText(); }
  bool isFractional() const { return wholes < numbers && !isText(); }
};

/// How often the values of a column come back.
struct Repetition {
  int filled = 0;
  int distinct = 0;
  int lone = 0;  ///< values that occur once

  bool allDiffer() const { return filled > 1 && distinct == filled; }
  bool repeats() const { return filled > 0 && 2 * distinct <= filled; }

  /// Several values, of which most come back.
  bool likeClasses() const { return distinct > 1 && repeats() && 2 * lone < distinct; }
};

/// A table's form, judged by its first rows and by others from all through it.
struct TableSurvey {
  enum class Mark { Unknown, Point, Comma };

  Rows rows;  ///< `next` leads to the first sample
  std::size_t width = 0;
  Mark mark = Mark::Unknown;             ///< the decimal mark
  std::vector<std::string_view> header;  ///< as written; empty if there is none
  bool headerIsShort = false;            ///< it was written with one cell too few
  std::vector<std::string> titles;       ///< one for each column, or none
  std::vector<ColumnTraits> columns;
  std::vector<std::vector<std::string_view>> sample;  ///< the rows that were looked at, each `width` long

  Repetition repetition(std::size_t column) const;

  /// For messages: the column's title in quotes, or its position from 1.
  std::string name(std::size_t column) const;

  /// A finite number as this table writes them, or 1 and 0 for True and False.
  std::optional<double> number(std::string_view cell) const;

  bool fits(const Rows& row) const;  ///< whether it has the width of a sample, and is no comment
  bool isComment(const Rows& row) const;
};

/// How surely a title names the labels: 0 for "label" and "class", 1 for "target" and its like.
std::optional<int> labelRank(std::string_view title);

/// Finds the separator, the titles and the decimal mark. Fails the reading if no row holds a number.
TableSurvey surveyTable(Reading& reading, std::string_view text, const PartOptions& options);

}  // namespace ks::app
