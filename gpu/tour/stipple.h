#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "gpu/tour/problem.h"

namespace ks::tour {

struct GreyImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  ///< row by row from the top; 0 is black
};

/// Spreads exactly `cities` cities over the picture, so that a short tour through them draws it in one line.
/// The picture's lightest tone is bare paper. Coordinates are in pixels with y upwards, and are the same
/// every time. Throws Error for a picture of one tone, and Cancelled if asked to stop.
std::vector<City> stipple(const GreyImage& image, int cities, const std::stop_token& stop = {});

/// A ringed planet and its moons.
GreyImage samplePicture();

}  // namespace ks::tour
