#pragma once

#include "app/cli/terminal.h"

namespace ks::app {

// clang-format off
inline constexpr Parameter kCycles{"cycles", "Cycles", "", Parameter::Type::Whole, 1, 1e6, 60,
    "How often to load, run and tear down all workbenches, after a warm-up."};
// clang-format on

/// One thing that a soak watches, read after the warm-up and after each cycle.
struct Gauge {
  const char* key;
  const char* title;
  double tolerance = 0;
  std::vector<double> readings;  ///< none if this system does not tell

  /// From the highest of the first third to the lowest of the last, so that only what stays counts.
  double growth() const;
  bool grew() const { return growth() > tolerance; }
};

/// `afterCycle` is for tests, which leak in it.
Report runSoak(Terminal& terminal, const Ledger& ledger, const Invocation& call,
               const std::function<void()>& afterCycle = {});

}  // namespace ks::app
