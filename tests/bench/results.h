#pragma once

#include <span>
#include <string>
#include <vector>

namespace ks::bench {

struct Progress {
  double seconds = 0;
  double gap = 0;  ///< per cent above the instance's reference
};

/// One solver on one shuffle of one instance.
struct Run {
  std::string solver;  ///< a device's label, or a peer's name
  std::string machine;
  std::string instance;
  std::string method;  ///< as it was asked for
  int cities = 0;
  int seed = 0;
  double limit = 0;             ///< seconds
  std::vector<Progress> curve;  ///< never empty; its last point is the result and the wall time

  /// Adds a point. Of those that a logarithmic axis could not tell apart, only the latest is kept.
  void note(Progress point);
};

/// "gap 0.010% (0.000 0.010 0.020)  longest 1.002 s  first tour 0.031 s"
std::string summary(std::span<const Run> runs);
double medianGap(std::span<const Run> runs);

/// A results file has one JSON object on each line. Opening it early makes a bad path fail before the work.
void appendRuns(const std::string& path, std::span<const Run> runs);

/// The seeds of one solver on one line of the table.
using Series = std::vector<Run>;

/// A run replaces an earlier one of the same solver, instance, method and seed.
std::vector<Series> readSeries(std::span<const std::string> paths);

/// In order of first appearance.
std::vector<std::string> solversOf(std::span<const Series> all);

std::string markdownTable(std::span<const Series> all);

/// The median gap against time, with a panel for each instance that is large enough to take any.
std::string svgPlot(std::span<const Series> all);

}  // namespace ks::bench
