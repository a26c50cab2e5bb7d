#pragma once

#include <QString>
#include <memory>

#include "gpu/lvq/model.h"
#include "gpu/runtime/error.h"

namespace ks::app {

/// How to read labelled vectors.
struct VectorOptions {
  QString testPath;          ///< empty: an IDX file's test pair is looked for by name
  std::string labelColumn;   ///< a title, a number from 1, "first", "last" or "none"; empty to work it out
  bool skipMissing = false;  ///< leave out rows with a missing value, and warn

  /// Read rows to be classified by this: its features in its order, its classes first, and labels optional.
  std::shared_ptr<const lvq::Model> model;

  std::vector<std::string> ignoredColumns;  ///< of a table: each a title, or a number from 1
  std::vector<std::string> featureColumns;  ///< likewise, those that are features whatever they look like
};

inline const Remedy kSkipMissing{"leave such samples out", "skip-missing"};

inline bool isOfMissingValues(const Error& error) {
  return error.message().remedies == Remedies{kSkipMissing};
}

}  // namespace ks::app
