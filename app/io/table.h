#pragma once

#include <memory>

#include "app/io/table_cell.h"
#include "app/io/table_layout.h"
#include "app/io/table_preview.h"

namespace ks::app {

/// What one column holds in the rows that were looked at. Missing values are in none of the counts.
struct ColumnTraits {
  int filled = 0;
  int numbers = 0;
  int wholes = 0;
  int switches = 0;  ///< True or False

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

using Columns = std::vector<std::size_t>;  ///< positions from 0

/// The one reader of delimited text. It finds the separator, the header and the comments, and how numbers are
/// written; its user says what the columns mean. All goes by the first rows and by others from all through
/// it.
class Table {
 public:
  /// Fails the reading if there are no records. `text` must outlive the table.
  Table(Reading& reading, std::string_view text, TableKind kind);

  std::size_t width() const { return layout_.width; }
  bool hasTitles() const { return !titles_.empty(); }
  std::string_view title(std::size_t column) const {
    return column < titles_.size() ? std::string_view(titles_[column]) : "";
  }
  std::int64_t headerLine() const {
    return layout_.header ? layout_.header->line() : firstRows().front().line();
  }

  /// For messages: titles in quotes, or positions from 1. A long list is cut short.
  std::string name(std::size_t column) const;
  std::string names(const Columns& columns, std::size_t most = 4) const;

  /// The column of that title, in any letter case if none has it exactly.
  std::optional<std::size_t> find(std::string_view title) const;
  [[noreturn]] void failOnColumn(const std::string& wanted) const;  ///< throws UsageError

  std::span<const Rows> firstRows() const { return layout_.first; }  ///< records that follow each other
  const std::vector<Cells>& sample() const { return sample_; }       ///< those and others, each `width` long
  double roughCount() const;                                         ///< of all the records
  const ColumnTraits& traits(std::size_t column) const { return traits_[column]; }
  Repetition repetition(std::size_t column) const;
  std::string remarks() const;  ///< the text above the records

  /// Finds the decimal mark of those columns. Asks if their numbers can be read both ways.
  void settleDecimalMark(const Columns& columns);
  bool hasDecimalCommas() const { return decimal_ == ','; }

  /// A finite number as this table writes them, or 1 and 0 for True and False.
  std::optional<double> number(std::string_view cell) const;
  [[noreturn]] void failOnCell(const Rows& row, std::size_t column) const;  ///< which is no such number
  [[noreturn]] void failOnRow(const Rows& row, const std::string& cause, Remedies remedies = {}) const;

  /// Calls `take` for each record, and notes the rows that are none.
  void forEach(const std::function<void(const Rows&)>& take);

  /// For the preview.
  void setRole(std::size_t column, const char* role) {
    if (column < preview_->roles.size()) preview_->roles[column] = role;
  }

  void offer(const Remedy& alternative) { preview_->alternatives.push_back(alternative); }

  /// The window puts the question to the user. The first fails the reading, and the second only warns.
  [[noreturn]] void ask(std::int64_t line, const std::string& question, const Remedies& remedies) const;
  void query(const std::string& question, const Remedies& remedies) const;

  /// Adds to what the reading has understood: `meaning`, the rows left out, and how the table is written.
  void state(const std::string& meaning) const;

 private:
  void takeSample();
  void takeTitles();
  void warnOfRows() const;
  void makePreview();
  bool isTotals(const Rows& row) const;
  void refuseStrayQuote(const Rows& row) const;
  bool isRecord(const Rows& row) const;
  Remedy skipping(std::vector<std::int64_t> lines, const std::string& which) const;

  Reading& reading_;
  std::string_view text_;
  TableKind kind_;
  TableLayout layout_;
  char decimal_ = 0;  ///< 0 while either may occur
  bool decimalInDoubt_ = false;
  std::vector<std::string> titles_;
  std::vector<Cells> sample_;
  std::vector<ColumnTraits> traits_;
  std::optional<Rows> start_;  ///< stands on the first record
  std::int64_t totalsLine_ = 0;
  std::vector<std::int64_t> doubtfulLines_;  ///< of records that look like comments or totals
  std::int64_t records_ = 0;
  std::int64_t leftOut_ = 0;  ///< rows, with the comments
  std::vector<std::int64_t> firstLeftOut_;
  std::shared_ptr<TablePreview> preview_ = std::make_shared<TablePreview>();
};

}  // namespace ks::app
