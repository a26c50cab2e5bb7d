#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gpu/filter/bank.h"

namespace ks::filter {

inline constexpr int kMaxFraction = 12;
inline constexpr int kMaxCustomBands = kMaxBands - 2;  ///< the equaliser adds its two remainders
inline constexpr double kLowestEdgeHz = 1;
inline constexpr double kHighestEdgeHz = 384'000;
inline constexpr double kLeastAttenuationDb = 21;
inline constexpr double kMostAttenuationDb = 160;

/// What Kaiser's formula gives for β = 9.5, the window of the octave banks.
inline constexpr double kStandardAttenuationDb = 8.7 + 9.5 / 0.1102;

/// Levels come from the analyser, whose bands cross at -3 dB. Gains and export use the equaliser, whose bands
/// cross at -6 dB and sum to an impulse.
enum class Form { Analyser, Equaliser };

enum class Window { Kaiser, Hann, Hamming, Blackman, BlackmanHarris, Rectangular };

struct WindowInfo {
  Window window;
  const char* name;  ///< in bank files
  const char* title;
  double transition;  ///< its width in cycles a sample, times the length; Kaiser's follows its attenuation
};

/// In the order of Window.
std::span<const WindowInfo> windows();

/// One band of a custom bank.
struct BandSpec {
  double lowHz = 0;   ///< 0 makes a low-pass
  double highHz = 0;  ///< infinity makes a high-pass
  Window window = Window::Kaiser;
  double attenuationDb = kStandardAttenuationDb;  ///< shapes the Kaiser window only
  int taps = 0;                                   ///< odd; 0 for a length that follows from the edges

  /// What is wrong with it, as a clause; empty if nothing is.
  std::string fault() const;

  bool operator==(const BandSpec&) const = default;
};

/// A bank as the user chose it, for any sample rate. The default is `octave`.
struct BankSpec {
  enum class Kind { Fractional, Classic, Custom, Taps };

  Kind kind = Kind::Fractional;
  int fraction = 1;             ///< Fractional: bands to the octave
  std::vector<BandSpec> bands;  ///< Custom: in the order of their lower edges
  std::string title;            ///< Custom and Taps: the name of their file, if they have one

  /// Taps, which are equal only to themselves. If their file gave no sample rate it is 0, and their
  /// frequencies are in cycles a sample.
  std::shared_ptr<const Bank> taps;

  /// Custom: whether the equaliser also passes what lies below the first edge and above the last, as that of
  /// a fractional bank does. Without, what is heard is just the bands.
  bool remainders = false;

  bool hasRemainders() const { return kind == Kind::Fractional || (kind == Kind::Custom && remainders); }

  /// "classic", "octave", "third-octave", "1/6-octave", the title, or "custom".
  std::string name() const;

  bool operator==(const BankSpec&) const = default;
};

struct Gain {
  double decibels = 0;
  bool mute = false;
  bool solo = false;  ///< while any band is solo, only those that are can be heard

  bool operator==(const Gain&) const = default;
};

struct Gains {
  std::vector<Gain> bands;  ///< as the analyser counts them, from 0; those past the end are at 0 dB
  Gain below;               ///< what lies below the first edge
  Gain above;               ///< what lies above the last

  Gain band(int index) const { return index < std::ssize(bands) ? bands[index] : Gain(); }

  bool operator==(const Gains&) const = default;
};

}  // namespace ks::filter
