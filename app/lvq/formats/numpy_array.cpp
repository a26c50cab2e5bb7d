#include "app/lvq/formats/numpy_array.h"

#include <fmt/format.h>

#include <QFloat16>
#include <QRegularExpression>
#include <QtEndian>
#include <algorithm>
#include <bit>
#include <utility>

#include "app/io/text.h"
#include "app/lvq/formats/vector_part.h"

namespace ks::app {

bool isNpy(const QByteArray& start) {
  return start.startsWith("\x93NUMPY");
}

NumpyArray::NumpyArray(const Reading& reading, std::string name, Source source)
    : reading_(reading), name_(std::move(name)), source_(std::move(source)) {
  readHeader();
  double values = 1;
  for (const std::int64_t size : itemShape()) values *= static_cast<double>(size);
  if (items() == 0 || std::ranges::count(sizes_, 0) > 0) fail("is empty");
  checkSize(reading, static_cast<double>(items()), values,
            holdsBytes() ? 1 : static_cast<int>(std::max<std::int64_t>(width_, sizeof(double))));
  itemValues_ = static_cast<std::int64_t>(values);
}

void NumpyArray::fail(const std::string& cause, Remedies remedies) const {
  reading_.fail(fmt::format("the NumPy array {}{}", name_.empty() ? "" : quote(name_) + ' ', cause),
                std::move(remedies));
}

void NumpyArray::readHeader() {
  constexpr quint32 kLongestHeader = 1 << 16;
  constexpr int kMostAxes = 8;
  const QByteArray start = source_(8);
  if (!isNpy(start) || start.size() < 8) fail("has no header");
  const auto length =
      qFromLittleEndian<quint32>(source_(start[6] == 1 ? 2 : 4).leftJustified(4, 0).constData());
  const QString header = QString::fromLatin1(source_(std::min(length, kLongestHeader)));

  static const QRegularExpression kType(R"(['"]descr['"]\s*:\s*(?:\[|['"]([<>|=]?)(\w)(\d{0,5})([^'"]*)))");
  static const QRegularExpression kOrder(R"(['"]fortran_order['"]\s*:\s*(True|False))");
  static const QRegularExpression kShape(R"(['"]shape['"]\s*:\s*\(([\dL,\s]*)\))");
  const QRegularExpressionMatch type = kType.match(header);
  const QRegularExpressionMatch order = kOrder.match(header);
  const QRegularExpressionMatch shape = kShape.match(header);
  if (header.size() != length || !type.hasMatch() || !order.hasMatch() || !shape.hasMatch())
    fail("has a damaged header");
  if (type.captured(2).isEmpty()) fail("has named fields; save a plain array of numbers");
  bigEndian_ = type.captured(1) == ">";
  fortranOrder_ = order.captured(1) == "True";
  kind_ = type.captured(2).front().toLatin1();
  width_ = type.captured(3).toLongLong() * (kind_ == 'U' ? 4 : 1);
  if (kind_ == 'O')
    fail("holds pickled Python objects, which are never read; convert it with astype(float) or astype(str)");
  const bool numbers = std::string_view("biuf").find(kind_) != std::string_view::npos && width_ <= 8 &&
                       std::has_single_bit(static_cast<std::uint64_t>(width_)) &&
                       (kind_ != 'f' || width_ > 1);
  if (!(numbers || (holdsText() && width_ > 0)) || !type.captured(4).isEmpty()) {
    fail(fmt::format("has the type {}; convert it with astype(float)",
                     quote((type.captured(2) + type.captured(3) + type.captured(4)).toStdString())));
  }
  for (const QString& size :
       shape.captured(1).simplified().remove(' ').remove('L').split(',', Qt::SkipEmptyParts))
    sizes_.push_back(static_cast<std::int64_t>(std::min(size.toDouble(), 1e15)));
  if (sizes_.empty() || sizes_.size() > kMostAxes)
    fail(fmt::format("must have from 1 to {} axes", kMostAxes));
}

void NumpyArray::load() {
  const std::int64_t promised = items() * itemValues_ * width_;
  bytes_ = source_(promised);
  if (bytes_.size() < promised)
    fail(fmt::format("is cut short: it has {} of the {} bytes that its header promises", bytes_.size(),
                     promised));
  source_(1);  // makes gzip or ZIP check its sum

  const int axes = static_cast<int>(sizes_.size());
  std::vector<std::int64_t> strides(axes);
  std::int64_t stride = width_;
  for (int step = 0; step < axes; ++step) {
    const int axis = fortranOrder_ ? step : axes - 1 - step;
    strides[axis] = std::exchange(stride, stride * sizes_[axis]);
  }
  const auto isChannels = [](std::int64_t size) { return size == 1 || size == 3; };
  if (axes == 4 && isChannels(sizes_[1]) && !isChannels(sizes_[3])) {
    for (auto* list : {&sizes_, &strides}) std::rotate(list->begin() + 1, list->begin() + 2, list->end());
  }
  itemStride_ = strides[0];
  offsets_.assign(itemValues_, 0);
  for (std::int64_t value = 0; value < itemValues_; ++value) {
    std::int64_t rest = value;
    for (int axis = axes - 1; axis > 0; rest /= sizes_[axis--])
      offsets_[value] += rest % sizes_[axis] * strides[axis];
  }
}

template <class Number>
Number NumpyArray::decode(const char* bytes) const {
  return bigEndian_ ? qFromBigEndian<Number>(bytes) : qFromLittleEndian<Number>(bytes);
}

double NumpyArray::number(std::int64_t item, std::int64_t value) const {
  const char* bytes = bytes_.constData() + item * itemStride_ + offsets_[value];
  if (kind_ == 'f') {
    if (width_ == 2) return static_cast<float>(decode<qfloat16>(bytes));
    return width_ == 4 ? decode<float>(bytes) : decode<double>(bytes);
  }
  const quint64 whole = width_ == 1   ? decode<quint8>(bytes)
                        : width_ == 2 ? decode<quint16>(bytes)
                        : width_ == 4 ? decode<quint32>(bytes)
                                      : decode<quint64>(bytes);
  if (kind_ != 'i') return static_cast<double>(whole);
  const std::int64_t unused = 64 - 8 * width_;
  return static_cast<double>(static_cast<qint64>(whole << unused) >> unused);
}

std::string NumpyArray::text(std::int64_t item) const {
  const char* bytes = bytes_.constData() + item * itemStride_;
  if (kind_ == 'S') return oneLine(QString::fromUtf8(bytes, qstrnlen(bytes, width_)).toStdString());
  std::u32string letters;
  for (std::int64_t at = 0; at < width_ && decode<quint32>(bytes + at) != 0; at += 4)
    letters += static_cast<char32_t>(decode<quint32>(bytes + at));
  return oneLine(QString::fromStdU32String(letters).toStdString());
}

}  // namespace ks::app
