#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace ks::filter {

inline constexpr int kMaxBands = 256;
inline constexpr int kMaxTaps = (1 << 23) + 1;   ///< of one band
inline constexpr double kMaxBankTaps = 1 << 27;  ///< of all bands together: 1 GiB

/// An FIR band: y[i] is the sum of h[n]·x[i - n] for n from -half to half. Designed bands have zero phase,
/// with h[-n] = h[n]; imported ones need not.
struct Band {
  double lowHz = 0;
  double centreHz = 0;
  double highHz = 0;
  std::vector<double> taps;  ///< h[-half] to h[half]
  std::string label;         ///< for a band that is not known by its centre; see bandLabel

  int half() const { return static_cast<int>(taps.size() / 2); }
  bool symmetric() const { return std::equal(taps.begin(), taps.begin() + half(), taps.rbegin()); }
};

struct Bank {
  std::string name;
  int sampleRate = 0;
  std::vector<Band> bands;         ///< lowest first
  std::vector<std::string> notes;  ///< on bands that were cut or left out

  int size() const { return static_cast<int>(bands.size()); }
  int longestHalf() const;
  double totalTaps() const;
};

/// A frequency to three digits, or by its preferred number if it is a third-octave centre: "31.5", "1k".
std::string nominalHertz(double hertz);

/// What people call the band: its nominal centre, or "<200" and ">5k" for a low-pass and a high-pass.
std::string bandLabel(const Band& band);

/// Ten octaves from 20 Hz, each a truncated ideal band-pass. Throws Error if no band is below the Nyquist
/// frequency.
Bank designClassicBank(int sampleRate);

}  // namespace ks::filter
