#pragma once

#include "app/lessons/formula.h"

namespace ks::app {

/// Formulas or quoted texts with `<`, `>` or `=` between them, such as `2 < slow / fast < 4`.
struct Claim {
  QString text;
  std::vector<std::variant<QString, Formula>> sides;
  QString signs;

  /// These throw UsageError.
  static Claim parse(const QString& text);

  /// Empty if it holds. Otherwise the claim, with the facts in place of their names.
  QString refutation(const Formula::Lookup& lookup) const;
};

}  // namespace ks::app
