#pragma once

#include <string>
#include <vector>

namespace ks::filter {

/// A zero-phase FIR band: y[i] is the sum of h[n]·x[i + n] for n from -half to half, and h[-n] = h[n].
struct Band {
  double lowHz = 0;
  double centreHz = 0;
  double highHz = 0;
  std::vector<double> taps;  ///< h[-half] to h[half]

  int half() const { return static_cast<int>(taps.size() / 2); }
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

/// Ten octaves from 20 Hz, each a truncated ideal band-pass. Throws Error if no band is below the Nyquist
/// frequency.
Bank designClassicBank(int sampleRate);

}  // namespace ks::filter
