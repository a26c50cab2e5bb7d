#pragma once

#include <QImage>
#include <span>

#include "gpu/filter/signal.h"
#include "gpu/lvq/dataset.h"
#include "gpu/tour/problem.h"

// Small pictures of inputs, 320 by 200 at twice the pixels. They are transparent and read on either theme.
// Any thread may draw them.

namespace ks::ui {

/// The tour, or only the cities if `order` is empty.
QImage thumbnailOf(const tour::Problem& problem, std::span<const int> order);

/// The first channel's spectrogram, above its waveform.
QImage thumbnailOf(const filter::Signal& signal);

/// Some images of each class, or the two features that part the classes best.
QImage thumbnailOf(const lvq::Dataset& dataset);

}  // namespace ks::ui
