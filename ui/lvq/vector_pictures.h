#pragma once

#include <QImage>
#include <algorithm>

#include "gpu/lvq/model.h"

class QPainter;

// A sample or a prototype as a picture: an image, or a profile over the features.

namespace ks::ui {

struct ValueRange {
  double low = 0;
  double high = 1;

  double share(double value) const { return std::clamp((value - low) / (high - low), 0.0, 1.0); }
  bool operator==(const ValueRange&) const = default;
};

/// Black and white, in the file's units. Prototypes stray outside these as they learn, so a model's is its
/// scaling's or a customary range where one fits them, and only otherwise their own.
ValueRange pixelRange(const lvq::Model& model);
ValueRange pixelRange(const lvq::Dataset& dataset);

/// These leave out pixels that a picture of `side` screen pixels could not show.
QImage imageOf(const lvq::Model& model, int prototype, const ValueRange& range, double side);
QImage imageOf(const lvq::Dataset& dataset, int row, const ValueRange& range, double side);
QImage imageOf(const lvq::ImageShape& shape, std::span<const double> values, const ValueRange& range);

/// The largest box of the image's shape in a square of `side`. A very thin image is widened.
QSizeF tileSize(const lvq::ImageShape& shape, double side);

/// Pixels that come out large stay square.
void paintImage(QPainter& painter, const QRectF& box, const QImage& image);

/// Holds all of the scaled prototypes, between round numbers.
ValueRange profileRange(const lvq::Model& model);

std::span<const float> scaledPrototype(const lvq::Model& model, int prototype);
std::vector<float> scaledSample(const lvq::Model& model, const lvq::Dataset& dataset, int row);

/// Each feature has an equal strip of `box`. Only every `stride`-th is visited.
void paintProfile(QPainter& painter, const QRectF& box, std::span<const float> values,
                  const ValueRange& range, const QPen& pen, int stride = 1);

/// "Name: value" lines for the few features around `near`.
QString listValues(const lvq::Schema& schema, std::span<const double> values, int near = 0);

/// The row's file name, or its line, or its number.
QString rowTitle(const lvq::Dataset& dataset, int row);

}  // namespace ks::ui
