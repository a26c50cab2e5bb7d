#include "app/lvq/formats/picture_folder.h"

#include <fmt/format.h>

#include <QDir>
#include <QImageReader>
#include <algorithm>

#include "app/io/paths.h"
#include "app/io/picture_format.h"
#include "app/io/text.h"
#include "app/lvq/formats/class_order.h"
#include "gpu/runtime/parallel.h"

namespace ks::app {
namespace {

using Pixels = std::vector<std::uint8_t>;

struct PictureEntry {
  std::string name;  ///< the path inside the folder
  QString path;
  std::string label;
  QSize size;  ///< upright; invalid if the picture cannot be decoded
  bool grey = false;
};

bool isNamedAsPicture(const QFileInfo& file) {
  static const QStringList kSuffixes{"png", "jpg",  "jpeg", "gif", "bmp",  "webp",
                                     "tif", "tiff", "pgm",  "ppm", "heic", "avif"};
  return kSuffixes.contains(file.suffix(), Qt::CaseInsensitive);
}

PictureEntry entryFor(const QString& path, const QString& name, const QByteArray& format) {
  PictureEntry entry{name.toStdString(), path,
                     name.contains('/') ? oneLine(name.section('/', 0, 0).toStdString()) : ""};
  QFile file;
  if (format.isEmpty() || !openFile(file, path).isEmpty()) return entry;
  QImageReader reader(&file, format);
  reader.setAutoTransform(true);
  const bool turned = reader.transformation().testFlag(QImageIOHandler::TransformationRotate90);
  entry.size = turned ? reader.size().transposed() : reader.size();
  entry.grey =
      reader.imageFormat() == QImage::Format_Grayscale8 || reader.imageFormat() == QImage::Format_Grayscale16;
  return entry;
}

/// In natural order. Hidden files, and those that file managers leave behind, are passed over in silence.
std::vector<PictureEntry> listPictures(Reading& reading, bool needsLabels) {
  if (!isFolder(reading.path))
    return {entryFor(reading.path, QFileInfo(reading.path).fileName(), pictureFormatOf(reading.path))};
  static const QStringList kClutter{"Thumbs.db", "desktop.ini"};
  const QDir root(reading.path);
  std::vector<PictureEntry> entries;
  QStringList strays;
  for (const QString& name : filesBelow(reading.path, true, reading.stop)) {
    reading.progress(0);
    const QFileInfo file(root.filePath(name));
    if (name.contains("__MACOSX/") || kClutter.contains(file.fileName(), Qt::CaseInsensitive)) continue;
    const QByteArray format = pictureFormatOf(file.filePath());
    if ((format.isEmpty() && !isNamedAsPicture(file)) || (needsLabels && !name.contains('/'))) {
      strays.append(name);
    } else {
      entries.push_back(entryFor(file.filePath(), name, format));
      checkSize(reading, std::ssize(entries), 1, 1);
    }
  }
  if (entries.empty()) {
    reading.fail(needsLabels ? "there are no samples: a folder needs a subfolder of pictures for each class"
                             : "there are no pictures in this folder");
  }
  if (!strays.isEmpty()) {
    reading.warn(fmt::format("files that are not pictures{} were left out: {} in all, such as {}.",
                             needsLabels ? " in a class's folder" : "", strays.size(),
                             quote(std::ranges::min(strays).toStdString())));
  }
  std::ranges::sort(entries, comesBefore, &PictureEntry::name);
  return entries;
}

/// The target's shape; or the commonest size, scaled down if it is large. Warns of what does not have it.
lvq::ImageShape chooseShape(Reading& reading, const PartOptions& options,
                            const std::vector<PictureEntry>& entries) {
  std::map<std::pair<int, int>, std::int64_t> counts;
  std::int64_t readable = 0;
  for (const PictureEntry& entry : entries) {
    if (entry.size.isEmpty()) continue;
    ++counts[{entry.size.width(), entry.size.height()}];
    ++readable;
  }
  if (counts.empty())
    reading.fail(fmt::format("no picture can be decoded, not {} either", quote(entries.front().name)));
  const auto [width, height] =
      std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
  QSize size(width, height);
  if (std::max(width, height) > kLongestSampleSide)
    size = size.scaled(kLongestSampleSide, kLongestSampleSide, Qt::KeepAspectRatio).expandedTo({1, 1});
  lvq::ImageShape shape{size.height(), size.width(),
                        std::ranges::all_of(entries, &PictureEntry::grey) ? 1 : 3};
  if (options.target != nullptr) shape = options.target->image;
  if (shape.rows == 0)
    reading.fail(fmt::format("these are pictures, but {} is of a table", options.targetName()));
  if (const std::int64_t scaled = readable - counts[{shape.columns, shape.rows}]; scaled > 0) {
    reading.warn(
        fmt::format("{} of {} pictures were scaled to {} × {} pixels; the commonest size is {} × {}.", scaled,
                    readable, shape.columns, shape.rows, width, height));
  }
  return shape;
}

/// What is transparent becomes white paper. A white figure on it has only its shape to show, in black.
QImage onPaper(const QImage& picture) {
  if (!picture.hasAlphaChannel()) return picture.convertToFormat(QImage::Format_RGB32);
  QImage image = picture.convertToFormat(QImage::Format_ARGB32);
  const std::span pixels(reinterpret_cast<QRgb*>(image.bits()), image.sizeInBytes() / sizeof(QRgb));
  const bool blank =
      std::ranges::all_of(pixels, [](QRgb pixel) { return qAlpha(pixel) == 0 || qGray(pixel) == 255; }) &&
      std::ranges::any_of(pixels, [](QRgb pixel) { return qAlpha(pixel) < 255; });
  for (QRgb& pixel : pixels) {
    const auto over = [blank, alpha = qAlpha(pixel)](int value) {
      return 255 - (blank ? 255 : 255 - value) * alpha / 255;
    };
    pixel = qRgb(over(qRed(pixel)), over(qGreen(pixel)), over(qBlue(pixel)));
  }
  return image;
}

/// Empty if the picture cannot be decoded.
Pixels pixelsOf(const PictureEntry& entry, const lvq::ImageShape& shape) {
  const qint64 count = qint64{entry.size.width()} * entry.size.height();
  QFile file;
  if (entry.size.isEmpty() || count > kMaxPicturePixels || !openFile(file, entry.path).isEmpty() ||
      isTooShortFor(file.size(), count))
    return {};
  const QByteArray format = pictureFormatOf(entry.path);
  QImageReader reader(&file, format);
  reader.setAutoTransform(true);
  const int enough = 4 * std::max(shape.rows, shape.columns);  // JPEG decodes much faster at a smaller size
  if (format == "jpeg" && std::min(entry.size.width(), entry.size.height()) > enough)
    reader.setScaledSize(reader.size().scaled(enough, enough, Qt::KeepAspectRatioByExpanding));
  const QImage whole = reader.read();
  if (whole.isNull()) return {};
  const QImage image =
      onPaper(whole).scaled(shape.columns, shape.rows, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  Pixels pixels;
  pixels.reserve(static_cast<std::size_t>(shape.rows) * shape.columns * shape.channels);
  for (int at = 0; at < shape.rows * shape.columns; ++at) {
    const QRgb pixel = image.pixel(at % shape.columns, at / shape.columns);
    if (shape.channels == 1) {
      pixels.push_back(qGray(pixel));
    } else {
      for (const int value : {qRed(pixel), qGreen(pixel), qBlue(pixel)}) pixels.push_back(value);
    }
  }
  return pixels;
}

/// Grey pictures are often saved in colour.
void dropUnusedColour(lvq::Dataset& part) {
  Pixels& bytes = part.bytes;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    if (bytes[at] != bytes[at + 1] || bytes[at] != bytes[at + 2]) return;
  }
  for (std::size_t at = 0; at < bytes.size() / 3; ++at) bytes[at] = bytes[3 * at];
  bytes.resize(bytes.size() / 3);
  bytes.shrink_to_fit();
  part.schema.features /= 3;
  part.schema.image.channels = 1;
}

/// The first of the subfolders with these names.
QString subfolder(const QString& folder, const QStringList& patterns) {
  const QStringList names = foldersIn(folder);
  for (const QString& pattern : patterns) {
    const auto found =
        std::ranges::find_if(names, [&](const QString& name) { return QDir::match(pattern, name.toUtf8()); });
    if (found != names.end()) return QDir(folder).filePath(*found);
  }
  return {};
}

}  // namespace

SplitFolders findSplit(const QString& folder) {
  // A class may be called "train" too, but then has no folders of its own.
  const QString training = subfolder(folder, {"train", "training", "*_train"});
  if (training.isEmpty() || foldersIn(training).isEmpty()) return {};
  return {training, subfolder(folder, {"test", "testing", "*_test", "val", "valid", "validation"})};
}

lvq::Dataset readPictureFolder(Reading& reading, const PartOptions& options) {
  QImageReader::setAllocationLimit(kPictureMegabytes);
  const std::vector<PictureEntry> entries = listPictures(reading, options.needsLabels());
  const lvq::ImageShape shape = chooseShape(reading, options, entries);
  PartBuilder builder(reading, options, std::int64_t{shape.rows} * shape.columns * shape.channels);
  builder.expect(std::ssize(entries), 1);

  const std::size_t batch = std::size_t{16} * threadCount();
  for (std::size_t first = 0; first < entries.size(); first += batch) {
    reading.progress(static_cast<double>(first) / static_cast<double>(entries.size()));
    std::vector<Pixels> decoded(std::min(batch, entries.size() - first));
    parallelFor(std::ssize(decoded), [&](std::int64_t index, int) {
      throwIfStopped(reading.stop);
      decoded[index] = pixelsOf(entries[first + index], shape);
    });
    for (std::size_t index = 0; index < decoded.size(); ++index) {
      const PictureEntry& entry = entries[first + index];
      if (decoded[index].empty()) {
        builder.skip(oneLine(entry.name),
                     "the picture is damaged, too large, or in a format that Qt cannot decode here");
        continue;
      }
      builder.add(decoded[index], builder.labelOf(entry.label));
      builder.nameRow(entry.name);
    }
  }
  lvq::Dataset part = builder.finish();
  part.schema.image = shape;
  if (options.target == nullptr && shape.channels == 3) dropUnusedColour(part);
  return part;
}

}  // namespace ks::app
