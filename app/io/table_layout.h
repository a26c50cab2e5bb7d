#pragma once

#include <functional>
#include <span>

#include "app/io/reading.h"
#include "app/io/rows.h"

namespace ks::app {

/// What a reader expects of its tables.
struct TableKind {
  const char* records;                            ///< what the rows hold, such as "cities"
  std::function<bool(std::string_view)> isTitle;  ///< whether it knows a word as a column's title
  std::size_t mostColumns = 16384;

  /// Rows are labelled samples: all have every column, and a word that comes back in its column is no title.
  bool labelled = false;
  bool mayBeOneColumn = false;

  /// Whether the first of some rows holds titles, although it has a record's form. May be empty.
  std::function<bool(std::span<const Rows>)> knowsHeader;
};

/// Where the records of a table start, and what stands above them.
struct TableLayout {
  std::size_t width = 0;
  std::vector<bool> hasWords;  ///< for each column
  std::optional<Rows> header;
  Cells titles;             ///< without the mark of a comment
  std::vector<Rows> above;  ///< with the header
  std::vector<Rows> first;  ///< some hundred rows, from the first record on; none if there is no record

  /// A row that starts with "#" is a record all the same if it has a record's form, as "#2 Quay,3,4" has.
  bool isComment(const Rows& row) const;
};

bool hasCommentMark(const Rows& row);

/// Goes by what `options` give, and else by the first rows.
TableLayout findLayout(std::string_view text, const TableKind& kind, const TableOptions& options);

/// Whether a column goes up by one from each row to the next.
bool countsRows(std::span<const Rows> rows, std::size_t column);

}  // namespace ks::app
