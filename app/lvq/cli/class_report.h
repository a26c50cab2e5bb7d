#pragma once

#include <span>
#include <string>
#include <string_view>

#include "app/cli/report.h"
#include "gpu/lvq/snapshot.h"

namespace ks::app {

/// A user's name for a cell of a table in the terminal. A long one keeps both ends.
std::string shortName(const std::string& name, qsizetype longest);

/// What verdicts say of each class. Rows without a label are left out.
struct ClassReport {
  QJsonObject json;
  std::string baseline;  ///< lines that belong under an accuracy
  std::string table;     ///< the confusion matrix, with recall and precision
};

/// `ofWhat` is such as "test samples".
ClassReport classReport(const lvq::Dataset& dataset, const lvq::Model& model,
                        std::span<const lvq::Verdict> verdicts, std::string_view ofWhat);

}  // namespace ks::app
