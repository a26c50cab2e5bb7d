// Decoding a picture needs Qt Gui, but no display.

#include "app/tour/formats/picture.h"

#include <fmt/format.h>

#include <QImageReader>
#include <algorithm>

#include "app/io/file.h"
#include "app/io/picture_format.h"
#include "app/io/text.h"
#include "gpu/tour/stipple.h"

namespace ks::app {
namespace {

constexpr int kLongestSide = 2048;  // more would not show in the dots

QImage decode(const Reading& reading) {
  const std::unique_ptr<QFile> file = openForReading(reading);
  const QByteArray format = pictureFormat(file->peek(kSniffBytes));
  if (!QImageReader::supportedImageFormats().contains(format)) {
    reading.fail(fmt::format("Qt has no plugin here for {} pictures; convert this one to PNG",
                             format.toUpper().toStdString()));
  }
  QImageReader::setAllocationLimit(kPictureMegabytes);
  QImageReader reader(file.get(), format);
  reader.setAutoTransform(true);
  const QSize size = reader.size();
  if (qint64{size.width()} * size.height() > kMaxPicturePixels) {
    reading.fail(fmt::format("the picture has {} by {} pixels, and the limit is {} million", size.width(),
                             size.height(), kMaxPicturePixels / 1'000'000));
  }
  if (isTooShortFor(file->size(), qint64{size.width()} * size.height())) {
    reading.fail(fmt::format("the picture is cut short: {} bytes cannot hold {} by {} pixels", file->size(),
                             size.width(), size.height()));
  }
  if (std::max(size.width(), size.height()) > kLongestSide)
    reader.setScaledSize(size.scaled(kLongestSide, kLongestSide, Qt::KeepAspectRatio).expandedTo({1, 1}));
  const QImage image = reader.read();
  if (image.isNull()) reading.fail("the picture is damaged or cut short");
  return image.convertToFormat(QImage::Format_ARGB32);
}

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
  const QImage image = decode(reading);
  reading.progress(0.2);
  tour::GreyImage grey =
      toGrey(image, [](QRgb pixel) { return 255 - (255 - qGray(pixel)) * qAlpha(pixel) / 255; });
  // A white figure on a transparent ground has only its shape to show.
  if (isBlank(grey)) grey = toGrey(image, [](QRgb pixel) { return 255 - qAlpha(pixel); });
  if (isBlank(grey)) reading.fail("the picture is blank, so there is nothing to draw");
  return {.name = reading.fileName(), .cities = tour::stipple(grey, cities, reading.stop), .drawing = true};
}

}  // namespace ks::app
