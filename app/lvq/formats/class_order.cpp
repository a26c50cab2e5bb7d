#include "app/lvq/formats/class_order.h"

#include <algorithm>

#include "app/io/text.h"
#include "app/lvq/formats/lvq_pak.h"

namespace ks::app {
namespace {

/// Removes a run of digits or one other byte. The result sorts as the piece should.
std::pair<std::size_t, std::string> takePiece(std::string_view& text) {
  std::string_view piece = text.substr(0, text.find_first_not_of("0123456789"));
  const bool number = !piece.empty();
  if (!number) piece = text.substr(0, 1);
  text.remove_prefix(piece.size());
  if (!number) return {std::string_view::npos, upperCase(piece)};
  piece.remove_prefix(std::min(piece.size(), piece.find_first_not_of('0')));
  return {piece.size(), std::string(piece)};
}

/// A codebook's labels have lost their spaces, and a folder for the digit 7 may be called "07".
std::size_t findClass(const std::vector<std::string>& known, const std::string& name, bool loosely) {
  const std::string wanted = loosely ? codebookLabel(name) : name;
  const std::optional<int> count = loosely ? parseCount(name) : std::nullopt;
  const auto alike = [&](const std::string& other) {
    return other == wanted || (count && count == parseCount(other));
  };
  return std::ranges::find_if(known, alike) - known.begin();
}

}  // namespace

bool comesBefore(std::string_view one, std::string_view other) {
  const std::optional<double> first = parseNumber(one);
  const std::optional<double> second = parseNumber(other);
  if (first != second) return first && (!second || *first < *second);
  std::string_view left = one;
  std::string_view right = other;
  while (!left.empty() && !right.empty()) {
    if (const auto order = takePiece(left) <=> takePiece(right); std::is_neq(order)) return std::is_lt(order);
  }
  return left.empty() && right.empty() ? one < other : left.empty();
}

void orderClasses(lvq::Dataset& part, const std::vector<std::string>& known) {
  const std::vector<std::string> names = std::exchange(part.schema.classNames, known);
  std::vector<std::string> sorted = names;
  std::ranges::sort(sorted, comesBefore);
  std::vector<int> places(names.size());
  for (const std::string& name : sorted) {
    std::size_t place = findClass(known, name, false);
    if (place == known.size()) place = findClass(known, name, true);
    if (place == known.size()) {
      place = part.schema.classNames.size();
      part.schema.classNames.push_back(name);
    }
    places[findClass(names, name, false)] = static_cast<int>(place);
  }
  for (int& label : part.labels) label = label == lvq::kNoLabel ? label : places[label];
}

}  // namespace ks::app
