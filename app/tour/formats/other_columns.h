#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpu/tour/problem.h"

namespace ks::app {

/// A problem's attributes as they are written beside our own columns. Those that an earlier export added,
/// such as its legs, are left out. A title that is taken, or would be read as a coordinate, gets "input "
/// before it.
class OtherColumns {
 public:
  /// `attributes` must outlive it. `taken` are in lower case.
  OtherColumns(const tour::Attributes& attributes, const std::vector<std::string>& taken);

  const std::vector<std::string>& titles() const { return titles_; }
  std::vector<std::string> cellsOf(int city) const;  ///< one for each title

 private:
  const tour::Attributes& attributes_;
  std::vector<std::size_t> kept_;
  std::vector<std::string> titles_;
};

/// The end of a CSV line: each cell after a comma, and the line break.
std::string csvTail(const std::vector<std::string>& cells);

}  // namespace ks::app
