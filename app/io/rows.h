#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ks::app {

struct Reading;

/// Of a table. The most features, each with all its digits, take a tenth of this.
inline constexpr std::size_t kMaxLineBytes = 16 << 20;

using Cells = std::vector<std::string_view>;

/// Splits delimited text into rows of trimmed cells. A cell in double quotes may hold separators and line
/// ends.
class Rows {
 public:
  /// A `separator` of ' ' stands for any run of spaces and tabs. Cells past `mostColumns` are dropped; the
  /// default is a spreadsheet's width.
  Rows(std::string_view text, char separator, std::size_t mostColumns = 16384)
      : rest_(text), separator_(separator), mostColumns_(mostColumns) {}

  /// Moves to the next row that is not blank. Returns false at the end.
  bool next();

  /// Without their quotes, and without empty cells at the end. A doubled quote stays doubled.
  const Cells& cells() const { return cells_; }
  std::string_view cell(std::size_t column) const { return column < cells_.size() ? cells_[column] : ""; }

  /// How many cells the row was written with, empty ones at the end included.
  std::size_t fields() const { return separator_ == ' ' ? cells_.size() : fields_; }

  std::string_view text() const { return text_; }  ///< as it was written
  std::int64_t line() const { return line_; }      ///< where the row starts, from 1
  std::size_t bytesLeft() const { return rest_.size(); }
  char separator() const { return separator_; }

 private:
  void readRow();
  std::string_view readCell();
  bool endsCell(char byte) const;
  std::size_t closingQuote() const;

  std::string_view rest_;
  std::string_view text_;
  char separator_;
  std::size_t mostColumns_;
  Cells cells_;
  std::size_t fields_ = 0;
  std::int64_t line_ = 0;
  std::int64_t nextLine_ = 1;
};

/// Fails the reading at the first line of a table that is past kMaxLineBytes.
void checkLineLengths(const Reading& reading, std::string_view text);

/// A cell as a name: on one line, and with each doubled quote made one.
std::string cellText(std::string_view cell);

/// A name as a CSV cell, which a spreadsheet shows as text whatever it holds.
std::string csvCell(const std::string& name);

/// With a byte-order mark in front if there are letters outside ASCII, which Excel would garble without one.
std::string markedForSpreadsheets(std::string csv);

}  // namespace ks::app
