#include "app/lvq/formats/idx_file.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QtEndian>
#include <algorithm>
#include <cmath>

#include "app/io/packed_file.h"
#include "app/lvq/formats/idx_names.h"

namespace ks::app {
namespace {

enum Type { kUnsignedByte = 8, kSignedByte = 9, kShort = 11, kInt = 12, kFloat = 13, kDouble = 14 };
constexpr int kMagicBytes = 4;
constexpr int kMostDimensions = 8;

/// 0 for an unknown type.
int bytesOf(int type) {
  if (type == kUnsignedByte || type == kSignedByte) return 1;
  if (type == kShort) return 2;
  if (type == kInt || type == kFloat) return 4;
  return type == kDouble ? 8 : 0;
}

/// An IDX file is an array of big-endian numbers. An item is a slice along its first dimension.
class IdxArray {
 public:
  explicit IdxArray(Reading& reading) : reading_(reading), file_(reading) {
    const QByteArray magic = file_.read(kMagicBytes);
    if (!isIdx(magic)) reading.fail("this is not an IDX file");
    type_ = static_cast<unsigned char>(magic[2]);
    sizes_.resize(static_cast<unsigned char>(magic[3]));
    for (std::int64_t& size : sizes_) {
      const QByteArray bytes = file_.read(sizeof(quint32));
      if (bytes.size() != sizeof(quint32)) reading.fail("the file is too short: it ends inside its header");
      size = qFromBigEndian<quint32>(bytes.constData());
    }
    double values = 1;
    for (const std::int64_t size : itemShape()) values *= static_cast<double>(size);
    checkSize(reading, items(), values, heldBytes());
    itemValues_ = static_cast<std::int64_t>(values);
    if (itemValues_ == 0) reading.fail("the header gives a size of 0");

    const std::int64_t itemBytes = itemValues_ * bytesOf(type_);
    const std::int64_t header = kMagicBytes * (1 + std::ssize(sizes_));
    const std::int64_t room = file_.sizeUpTo(header + items() * itemBytes) - header;
    if (items() * itemBytes > room) failShort(room / itemBytes);
  }

  std::int64_t items() const { return sizes_.front(); }
  std::span<const std::int64_t> itemShape() const { return std::span(sizes_).subspan(1); }
  std::int64_t itemValues() const { return itemValues_; }
  int heldBytes() const { return type_ == kUnsignedByte ? 1 : sizeof(double); }

  /// These two read the next item.
  std::span<const std::uint8_t> nextBytes() {
    constexpr std::int64_t kBlockBytes = 1 << 20;
    const std::int64_t itemBytes = itemValues_ * bytesOf(type_);
    if (unread_.empty()) {
      reading_.progress(static_cast<double>(done_) / static_cast<double>(items()));
      block_.resize(std::min(items() - done_, 1 + kBlockBytes / itemBytes) * itemBytes);
      const std::int64_t got = file_.read(block_.data(), std::ssize(block_));
      if (got < std::ssize(block_)) failShort(done_ + got / itemBytes);
      unread_ = block_;
    }
    ++done_;
    return std::exchange(unread_, unread_.subspan(itemBytes)).first(itemBytes);
  }

  std::span<const double> nextNumbers() {
    const std::uint8_t* bytes = nextBytes().data();
    numbers_.resize(itemValues_);
    for (double& number : numbers_) number = decode(std::exchange(bytes, bytes + bytesOf(type_)));
    return numbers_;
  }

  /// Reading on also makes gzip check its sum.
  void finish() {
    if (!file_.read(1).isEmpty())
      reading_.warn(fmt::format("the file goes on after the {} items that its header promises.", items()));
  }

 private:
  double decode(const std::uint8_t* bytes) const {
    if (type_ == kUnsignedByte) return *bytes;
    if (type_ == kSignedByte) return qFromBigEndian<qint8>(bytes);
    if (type_ == kShort) return qFromBigEndian<qint16>(bytes);
    if (type_ == kInt) return qFromBigEndian<qint32>(bytes);
    return type_ == kFloat ? qFromBigEndian<float>(bytes) : qFromBigEndian<double>(bytes);
  }

  [[noreturn]] void failShort(std::int64_t whole) const {
    reading_.fail(fmt::format(
        "the file is too short: its header promises {} items, and it holds no more than {}", items(), whole));
  }

  Reading& reading_;
  PackedFile file_;
  int type_ = 0;
  std::vector<std::int64_t> sizes_;
  std::int64_t itemValues_ = 0;
  std::int64_t done_ = 0;
  std::vector<std::uint8_t> block_;
  std::span<const std::uint8_t> unread_;
  std::vector<double> numbers_;
};

/// Of a label with several values, as in QMNIST, the first is the class. Empty if labels may be and are
/// absent.
std::vector<double> readLabels(Reading& reading, const PartOptions& options, std::int64_t count) {
  const QString path = idxLabelsFor(reading.path);
  if (path.isEmpty() && !options.needsLabels()) return {};
  if (path.isEmpty()) {
    const std::string name = usualLabelsName(reading.path).toStdString();
    reading.fail(name.empty() ? "the labels of an IDX file are found by name; call the two files "
                                "NAME-images-idx3-ubyte and NAME-labels-idx1-ubyte"
                              : fmt::format("its labels file, {}, is not in the same folder", name));
  }
  const std::string imagesName = reading.fileName();
  return readAs(reading, path, 0, 0, [&] {
    IdxArray array(reading);
    if (array.items() != count)
      reading.fail(
          fmt::format("there are {} labels, but {} has {} samples", array.items(), imagesName, count));
    std::vector<double> labels(count);
    for (double& label : labels) label = array.nextNumbers().front();
    array.finish();
    return labels;
  });
}

}  // namespace

bool isIdx(const QByteArray& start) {
  return start.size() >= kMagicBytes && start[0] == 0 && start[1] == 0 && bytesOf(start[2]) > 0 &&
         start[3] > 0 && start[3] <= kMostDimensions;
}

lvq::Dataset readIdx(Reading& reading, const PartOptions& options) {
  IdxArray array(reading);
  if (array.itemShape().empty()) reading.fail("this is an IDX file of labels; open the file of their images");
  const std::vector<double> labels = readLabels(reading, options, array.items());
  PartBuilder builder(reading, options, array.itemValues());
  builder.expect(array.items(), array.heldBytes());

  std::vector<std::int64_t> kept;
  for (std::int64_t item = 0; item < array.items(); ++item) {
    const auto place = [item] { return fmt::format("sample {}", item + 1); };
    const bool labelled = !labels.empty() && std::isfinite(labels[item]);
    const auto label = [&] { return builder.labelOf(labelled ? fmt::format("{}", labels[item] + 0.0) : ""); };
    if (!labelled && options.needsLabels()) {
      array.nextBytes();
      builder.skip(place(), "the label is not a number");
      continue;
    }
    if (array.heldBytes() == 1) {
      builder.add(array.nextBytes(), label());
    } else {
      const std::span<const double> values = array.nextNumbers();
      if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) {
        builder.skip(place(), "a value is NaN");
        continue;
      }
      if (std::ranges::any_of(values, [](double value) { return std::abs(value) > lvq::kMaxMagnitude; }))
        reading.fail(fmt::format("{}: a value is past the limit of ±{}", place(), lvq::kMaxMagnitude));
      builder.add(values, label());
    }
    kept.push_back(item);
  }
  array.finish();
  if (std::ssize(kept) < array.items()) {
    for (const std::int64_t item : kept) builder.nameRow(fmt::format("sample {}", item + 1));
  }
  lvq::Dataset part = builder.finish();
  part.schema.image = imageShapeOf(array.itemShape());
  return part;
}

}  // namespace ks::app
