// Decoding a picture needs Qt Gui, but no display.

#include "app/tour/formats/picture.h"

#include <algorithm>

#include "app/io/picture_file.h"
#include "app/io/text.h"
#include "gpu/tour/stipple.h"

namespace ks::app {
namespace {

constexpr int kLongestSide = 2048;  // more would not show in the dots

tour::GreyImage toGrey(const QImage& image, int (*shade)(QRgb)) {
  tour::GreyImage grey{image.width(), image.height()};
  grey.pixels.reserve(static_cast<std::size_t>(grey.width) * grey.height);
  for (int row = 0; row < grey.height; ++row) {
    for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(image.constScanLine(row)), grey.width))
      grey.pixels.push_back(static_cast<std::uint8_t>(shade(pixel)));
  }
  return grey;
}

bool isBlank(const tour::GreyImage& image) {
  constexpr int kFaintest = 4;
  const auto [darkest, lightest] = std::ranges::minmax(image.pixels);
  return lightest - darkest < kFaintest;
}

}  // namespace

tour::Problem readPicture(Reading& reading, int cities) {
  const QImage image = decodePicture(reading, kLongestSide);
  reading.progress(0.2);
  tour::GreyImage grey =
      toGrey(image, [](QRgb pixel) { return 255 - (255 - qGray(pixel)) * qAlpha(pixel) / 255; });
  // A white figure on a transparent ground has only its shape to show.
  if (isBlank(grey)) grey = toGrey(image, [](QRgb pixel) { return 255 - qAlpha(pixel); });
  if (isBlank(grey)) reading.fail("the picture is blank, so there is nothing to draw");
  return {.name = reading.fileName(), .cities = tour::stipple(grey, cities, reading.stop), .drawing = true};
}

}  // namespace ks::app
