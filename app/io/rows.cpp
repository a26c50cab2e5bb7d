#include "app/io/rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/io/text.h"

namespace ks::app {

bool Rows::next() {
  cells_.clear();
  while (cells_.empty() && !rest_.empty()) readRow();
  return !cells_.empty();
}

void Rows::readRow() {
  line_ = nextLine_++;
  const std::string_view start = rest_;
  for (bool more = true; more;) {
    const std::string_view cell = readCell();
    if (cells_.size() < mostColumns_) cells_.push_back(cell);
    more = !rest_.empty() && rest_.front() != '\n';
    if (!rest_.empty()) rest_.remove_prefix(1);
  }
  text_ = start.substr(0, start.size() - rest_.size());
  fields_ = cells_.size();
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool Rows::endsCell(char byte) const {
  return byte == separator_ || byte == '\n' || (separator_ == ' ' && byte == '\t');
}

/// 0 if the cell is not properly quoted: a stray quote is then ordinary text, and swallows no rows.
std::size_t Rows::closingQuote() const {
  if (!rest_.starts_with('"')) return 0;
  std::size_t quote = rest_.find('"', 1);
  while (quote != std::string_view::npos && rest_.substr(quote + 1).starts_with('"'))
    quote = rest_.find('"', quote + 2);
  if (quote == std::string_view::npos) return 0;
  std::size_t after = quote + 1;
  while (after < rest_.size() && rest_[after] == ' ' && !endsCell(' ')) ++after;
  return after == rest_.size() || endsCell(rest_[after]) ? quote : 0;
}

std::string_view Rows::readCell() {
  while (rest_.starts_with(' ') || (separator_ != '\t' && rest_.starts_with('\t'))) rest_.remove_prefix(1);
  const std::size_t quote = closingQuote();
  const std::size_t end =
      std::find_if(rest_.begin() + quote, rest_.end(), [this](char byte) { return endsCell(byte); }) -
      rest_.begin();
  const std::string_view cell = quote > 0 ? rest_.substr(1, quote - 1) : rest_.substr(0, end);
  nextLine_ += std::count(cell.begin(), cell.end(), '\n');
  rest_.remove_prefix(end);
  return trim(cell);
}

void checkLineLengths(const Reading& reading, std::string_view text) {
  for (std::size_t start = 0; text.size() - start > kMaxLineBytes;) {
    const std::size_t end = text.substr(start, kMaxLineBytes + 1).rfind('\n');
    if (end == std::string_view::npos) {
      reading.fail(1 + std::count(text.begin(), text.begin() + start, '\n'),
                   fmt::format("the limit for a line of a table is {} MB", kMaxLineBytes >> 20));
    }
    start += end + 1;
  }
}

std::string cellText(std::string_view cell) {
  std::string text = oneLine(cell);
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"' && text[at + 1] == '"') ++at;
    text[kept++] = text[at];
  }
  text.resize(kept);
  return text;
}

// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
std::string csvCell(const std::string& name) {
  std::string cell = oneLine(name);
  if (cell.find_first_of("=+-@") == 0 && !parseNumber(cell)) cell = fmt::format("'{}", cell);
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return fmt::format("\"{}\"", QByteArray::fromStdString(cell).replace('"', "\"\"").toStdString());
}

std::string markedForSpreadsheets(std::string csv) {
  if (std::ranges::all_of(csv, [](unsigned char byte) { return byte < 0x80; })) return csv;
  return fmt::format("\uFEFF{}", csv);
}

}  // namespace ks::app
