#pragma once

#include <optional>

#include "gpu/warps/card_run.h"
#include "gpu/warps/kernel.h"
#include "gpu/warps/report.h"

namespace ks::warps {

/// A kernel's output against the exercise's reference.
struct Comparison {
  std::vector<double> reference;  ///< one for each element of the output
  std::vector<int> wrong;         ///< the elements that are too far from it, rising
  double worstError = 0;
};

/// For `fir`: gains in dB at even steps from 0 to half the rate.
struct Response {
  std::vector<float> wanted;    ///< of the taps
  std::vector<float> measured;  ///< of the kernel, from its answer to an impulse
};

/// All that one run of a kernel gave.
struct Result {
  std::string exercise;                 ///< empty if the source names none that exists
  std::vector<Diagnostic> diagnostics;  ///< the compiler's and the model's; after an error nothing has run
  Launch launch;
  int output = -1;  ///< the buffer that is the answer
  Report report;
  std::optional<Comparison> comparison;  ///< none for `free`, or if nothing ran
  std::optional<Response> response;
  std::optional<CardRun> card;  ///< if it went on to one

  bool ran() const { return !hasError(diagnostics); }
  std::optional<bool> correct() const {
    return comparison ? std::optional(comparison->wrong.empty()) : std::nullopt;
  }
  bool passed() const {
    return ran() && report.faults.empty() && correct().value_or(true) && (!card || card->timed());
  }
};

}  // namespace ks::warps
