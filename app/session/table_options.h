#pragma once

// How a table is written, whichever workbench reads it.

#include <array>

#include "app/io/reading.h"
#include "app/session/load_request.h"

namespace ks::app {

// clang-format off
inline constexpr InputOption kHeaderOption{"header", InputOption::Type::Text, "yes|no",
    "Whether a table has a row of titles. [auto]", "header"};
inline constexpr InputOption kDecimalOption{"decimal", InputOption::Type::Text, "point|comma",
    "A table's decimal mark. [auto]", "decimal"};
inline constexpr InputOption kSeparatorOption{"separator", InputOption::Type::Text, "comma|semicolon|tab|bar|space",
    "What stands between a table's cells. [auto]", "separator"};
inline constexpr InputOption kEncodingOption{"encoding", InputOption::Type::Text, "NAME",
    "The encoding of a text file, such as windows-1251 or Shift_JIS. [auto]", "encoding"};
inline constexpr InputOption kSheetOption{"sheet", InputOption::Type::Text, "SHEET",
    "A spreadsheet's sheet or a map's layer, by name or position from 1. [the first with data]", "sheet"};
inline constexpr InputOption kSkipLinesOption{"skip-lines", InputOption::Type::Text, "LIST",
    "Leave out the rows of a table that start on these lines, such as 3,17.", "skip_lines"};
// clang-format on

inline constexpr std::array kTableOptions{&kHeaderOption,   &kDecimalOption, &kSeparatorOption,
                                          &kEncodingOption, &kSheetOption,   &kSkipLinesOption};

/// A reader's own options, and then these.
std::vector<const InputOption*> withTableOptions(std::vector<const InputOption*> options);

/// Throws UsageError for a value that an option cannot take.
TableOptions tableOptionsOf(const LoadRequest& request);

/// The option that carries out a remedy with no more to be said; null if there is none.
const InputOption* optionFor(const LoadRequest& request, const Remedy& remedy);

/// Sets that option, if there is one.
void applyRemedy(LoadRequest& request, const Remedy& remedy);

}  // namespace ks::app
