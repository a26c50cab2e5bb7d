#include "app/lvq/formats/table_cell.h"

#include <algorithm>

#include "app/io/text.h"
#include "app/lvq/formats/vector_part.h"

namespace ks::app {

LocalNumber readNumber(std::string_view cell) {
  if (cell.ends_with('%')) cell = trim(cell.substr(0, cell.size() - 1));
  if (const std::optional<int> count = parseCount(cell)) return {*count, *count};
  // Only with three digits after it could a point group thousands.
  if (const std::size_t point = cell.find('.'); point != std::string_view::npos) {
    const std::size_t end = std::min(cell.size(), cell.find_first_not_of("0123456789", point + 1));
    if (const std::optional<double> number = end == point + 4 ? std::nullopt : parseNumber(cell))
      return {number};
  }
  return LocalNumber::parse(cell);
}

bool isNumberCell(std::string_view cell) {
  return readNumber(cell).valid();
}

std::optional<double> readSwitch(std::string_view cell) {
  const std::string word = upperCase(cell.substr(0, 6));
  return word == "TRUE" || word == "FALSE" ? std::optional<double>(word == "TRUE") : std::nullopt;
}

bool isWordCell(std::string_view cell) {
  return !isMissing(cell) && !isNumberCell(cell) && !readSwitch(cell);
}

}  // namespace ks::app
