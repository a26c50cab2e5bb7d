#pragma once

#include "gpu/filter/bank_spec.h"
#include "gpu/filter/mask.h"
#include "gpu/filter/response.h"

namespace ks::filter {

/// What the plots show of every band.
struct BandPicture {
  Band band;
  Curve gain;  ///< from 1 Hz up, and finer around the edges
  std::optional<Verdict> verdict;
  bool symmetric = true;
};

/// One filter, in enough detail for any zoom.
struct CloseUp {
  explicit CloseUp(std::vector<double> centredTaps, int sampleRate);

  std::vector<double> taps;
  std::vector<double> step;  ///< their running sum
  Response response;
  double peakDb;
  int latency;  ///< from the first tap to the middle one, without the padding of asymmetric taps
};

/// A bank in one form, as the design view plots it.
struct BankPicture {
  using Bands = std::vector<std::shared_ptr<const BandPicture>>;

  int sampleRate = 0;
  Form form = Form::Analyser;
  bool twoForms = true;
  Bands bands;
  Bands remainders;
  std::vector<std::string> notes;

  int chosen = 0;
  std::shared_ptr<const CloseUp> closeUp;  ///< of the chosen band

  // If the sum was asked for.
  std::shared_ptr<const CloseUp> sum;  ///< with the gains, unless this is an analyser with a form of its own
  Curve powerSum;                      ///< of such an analyser; empty otherwise

  // If there is a measurement of this form.
  Bands measured;
  std::shared_ptr<const CloseUp> measuredCloseUp;
  double measuredError = 0;  ///< the largest difference of any tap
};

}  // namespace ks::filter
