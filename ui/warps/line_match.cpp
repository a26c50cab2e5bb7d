#include "ui/warps/line_match.h"

#include <QList>
#include <algorithm>

namespace ks::ui {

LineMatch::LineMatch(const QString& before, const QString& after) {
  const QList<QStringView> old = QStringView(before).split(u'\n');
  const QList<QStringView> now = QStringView(after).split(u'\n');
  after_.resize(old.size());
  before_.resize(now.size());
  const auto pair = [this](qsizetype from, qsizetype to) {
    after_[from] = static_cast<int>(to) + 1;
    before_[to] = static_cast<int>(from) + 1;
  };

  qsizetype first = 0;
  for (; first < std::min(old.size(), now.size()) && old[first] == now[first]; ++first) pair(first, first);
  qsizetype rows = old.size() - first;
  qsizetype columns = now.size() - first;
  for (; rows > 0 && columns > 0 && old[first + rows - 1] == now[first + columns - 1]; --rows, --columns)
    pair(first + rows - 1, first + columns - 1);

  // The longest common subsequence of the rest. Past this size, all of the rest counts as changed.
  constexpr qsizetype kMostPairs = 1 << 20;
  if (rows * columns > kMostPairs) return;
  std::vector<int> lengths((rows + 1) * (columns + 1));
  const auto length = [&](qsizetype row, qsizetype column) -> int& {
    return lengths[row * (columns + 1) + column];
  };
  for (qsizetype row = rows - 1; row >= 0; --row) {
    for (qsizetype column = columns - 1; column >= 0; --column) {
      length(row, column) = old[first + row] == now[first + column]
                                ? length(row + 1, column + 1) + 1
                                : std::max(length(row + 1, column), length(row, column + 1));
    }
  }
  for (qsizetype row = 0, column = 0; row < rows && column < columns;) {
    if (old[first + row] == now[first + column]) {
      pair(first + row++, first + column++);
    } else {
      ++(length(row + 1, column) >= length(row, column + 1) ? row : column);
    }
  }
}

int LineMatch::removed() const {
  return static_cast<int>(std::ranges::count(after_, 0));
}

int LineMatch::added() const {
  return static_cast<int>(std::ranges::count(before_, 0));
}

}  // namespace ks::ui
