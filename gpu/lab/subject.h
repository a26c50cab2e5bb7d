#pragma once

#include "gpu/filter/bank_spec.h"
#include "gpu/filter/signal.h"
#include "gpu/lab/race.h"
#include "gpu/lvq/dataset.h"
#include "gpu/lvq/model.h"
#include "gpu/lvq/recipe.h"
#include "gpu/runtime/shared.h"

namespace ks::warps {
struct Kernel;
}

namespace ks::lab {

/// What a race or a sweep is run on.
struct Subject {
  Input input;
  Values values;  ///< each rung takes those that it knows
  filter::BankSpec bank;
  std::shared_ptr<const lvq::Model> model;  ///< whose prototypes a search is for; null for random ones
  std::vector<std::shared_ptr<const warps::Kernel>> kernels;  ///< the user's own, which race as rungs

  /// That of its race.
  Contest contest() const {
    if (input.type() == typeid(tour::Problem)) return Contest::Tours;
    return input.type() == typeid(filter::Signal) ? Contest::Filtering : Contest::Search;
  }
};

// Values that change the job itself. Sweeps set them.
// clang-format off
inline constexpr Parameter kCities{"cities", "Cities", "", Parameter::Type::Whole, 4, tour::kMaxCities, {},
    "Solve this many of the cities, picked evenly."};
inline constexpr Parameter kFrames{"frames", "Frames", "", Parameter::Type::Whole, 1, 1 << 25, {},
    "Filter only the first frames."};
inline constexpr Parameter kTaps{"taps", "Taps", "", Parameter::Type::Whole, 1, (1 << 20) + 1, {},
    "Filter with one low-pass of this length, in place of the bank. An even length is made odd."};
inline constexpr Parameter kFftSize{"fft-size", "FFT size", "", Parameter::Type::Whole, 1024, 1 << 23, {},
    "The points of each transform in overlap-save."};
inline constexpr Parameter kSamples{"samples", "Samples", "", Parameter::Type::Whole, 1, lvq::kMaxSamples, {},
    "Search for only the first samples."};
// clang-format on

// Values for the race itself.
// clang-format off
inline constexpr Parameter kRepeats{"repeats", "Repeats", "", Parameter::Type::Whole, 1, 100, {},
    "Timed runs of each rung, after its warm-up."};
inline constexpr Parameter kPatience{"patience", "Patience", "s", Parameter::Type::Real, 0.001, 3600, {},
    "A filter or a search that needs more seconds than this runs on only a part of the input."};
// clang-format on

}  // namespace ks::lab
