#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "gpu/tour/problem.h"

namespace ks::bench {

struct Instance {
  std::string name;
  tour::Problem problem;
  double reference = 0;  ///< the optimum, or for uniform cities the length expected of it

  double gapOf(double length) const { return 100 * (length / reference - 1); }

  /// The same problem with its cities in another order, since some files list them in a good one.
  tour::Problem shuffled(int seed) const;
};

/// "uniform:N", a name in KERNELSCOPE_DATA/tsplib/optima.csv, or a file in KERNELSCOPE_DATA/large. Says so if
/// there is no such instance.
std::optional<Instance> loadInstance(const std::string& name);

/// A time limit, and the median gap in per cent that is aimed for within it.
struct Goal {
  double seconds = 0;  ///< 0: not run
  std::optional<double> gap;
};

/// One line of the table in docs/performance.md.
struct Case {
  std::string_view row;  ///< names a group of them on the command line
  std::string_view instance;
  Goal gpu, cpu;
  std::string_view method = "auto";
};

std::span<const Case> allCases();

/// Those whose row or instance is in `only`, or all if it is empty. Throws UsageError for an unknown name.
std::vector<Case> chooseCases(std::span<const std::string> only);

}  // namespace ks::bench
