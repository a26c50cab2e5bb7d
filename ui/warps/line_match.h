#pragma once

#include <QString>
#include <vector>

namespace ks::ui {

/// Which lines of one text are still there, unchanged, in another. Lines count from 1, and 0 is none.
class LineMatch {
 public:
  LineMatch() = default;
  LineMatch(const QString& before, const QString& after);

  int after(int lineBefore) const { return at(after_, lineBefore); }
  int before(int lineAfter) const { return at(before_, lineAfter); }

  int removed() const;
  int added() const;
  bool same() const { return removed() == 0 && added() == 0; }

 private:
  static int at(const std::vector<int>& lines, int line) {
    return line >= 1 && line <= std::ssize(lines) ? lines[line - 1] : 0;
  }

  std::vector<int> after_;
  std::vector<int> before_;
};

}  // namespace ks::ui
