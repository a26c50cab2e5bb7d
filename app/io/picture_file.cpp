#include "app/io/picture_file.h"

#include <fmt/format.h>

#include <QImageReader>

#include "app/io/file.h"
#include "app/io/picture_format.h"

namespace ks::app {

QImage decodePicture(const Reading& reading, int longestSide) {
  const std::unique_ptr<QFile> file = openForReading(reading);
  const QByteArray format = pictureFormat(file->peek(kSniffBytes));
  if (format.isNull()) reading.fail("this is not a picture: give a PNG or a JPEG file");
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
  if (std::max(size.width(), size.height()) > longestSide)
    reader.setScaledSize(size.scaled(longestSide, longestSide, Qt::KeepAspectRatio).expandedTo({1, 1}));
  const QImage image = reader.read();
  if (image.isNull()) reading.fail("the picture is damaged or cut short");
  return image.convertToFormat(QImage::Format_ARGB32);
}

}  // namespace ks::app
