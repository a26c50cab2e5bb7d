#pragma once

#include <QByteArray>
#include <functional>

class QPdfWriter;

namespace ks::ui {

/// The bytes of the document that `paint` makes. They name Kernelscope, and hold no date or random number.
QByteArray writePdf(const std::function<void(QPdfWriter&)>& paint);

}  // namespace ks::ui
