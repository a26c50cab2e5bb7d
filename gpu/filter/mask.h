#pragma once

#include <optional>

#include "gpu/filter/snapshot.h"

// The limits of IEC 61260-1:2014 on a band's response. A response within them is no certified instrument: the
// standard asks for more than this.

namespace ks::filter {

class Response;

/// The most and the least gain that a class allows. Each is straight between its points on a logarithmic
/// frequency axis, and has two points at each band edge.
struct Mask {
  Curve upper;
  Curve lower;  ///< from edge to edge; outside there is no lower limit
};

/// The mask of class 1 or 2, scaled to the band's centre and lower edge. A low-pass has none.
std::optional<Mask> maskOf(const Band& band, int sampleRate, int performanceClass);

struct Verdict {
  int performanceClass = 0;  ///< 1 or 2; 0 if the response is within neither's limits
  double marginDb = 0;       ///< the least distance to a class 1 limit; negative outside them
  double tightestHz = 0;     ///< where that is
  double class2MarginDb = 0;
  double stopBandDb = kSilenceDb;  ///< the highest gain, from half the band's relative width beyond each edge

  std::string text() const;  ///< "within the class 1 limits", and so on
};

/// Judges up to the Nyquist frequency. Nothing, for a band that has no mask.
std::optional<Verdict> judge(const Band& band, const Response& response);

}  // namespace ks::filter
