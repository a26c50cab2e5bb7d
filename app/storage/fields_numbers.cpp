#include <fmt/format.h>

#include <cmath>

#include "app/io/packed_file.h"
#include "app/storage/fields.h"
#include "app/storage/zip.h"

namespace ks::app {
namespace {

constexpr qsizetype kLongestUnzipped = 160;  ///< bytes; in a recording, they are compressed with their chunk

/// JSON has no infinity.
QCborValue valueOf(double number) {
  if (std::isnan(number)) return QLatin1String("nan");
  if (std::isinf(number)) return QLatin1String(number > 0 ? "inf" : "-inf");
  if (number == std::trunc(number) && std::abs(number) <= 0x1p53) return static_cast<qint64>(number);
  return number;
}

}  // namespace

double Fields::numberIn(Key key, const QCborValue& value) const {
  if (value.isInteger() || value.isDouble()) return value.toDouble();
  const QString text = value.toString();
  check(text == "inf" || text == "-inf" || text == "nan", key, "it must be a number");
  return text.toDouble();
}

void Fields::checkNumber(Key key, double value, const Rule& rule) const {
  if (rule.limits.least == kAnyNumber.least) return;
  if (rule.limits.hold(value) && (!rule.whole || value == std::trunc(value))) return;
  fail(key, onlyChecking() || has(key) ? rule.limits.faultOf(value, rule.whole) : "it is missing");
}

double Fields::number(Key key, double value, const Rule& rule) {
  if (!checking()) {
    put(key, valueOf(value));
    return value;
  }
  if (has(key)) value = numberIn(key, get(key));
  checkNumber(key, value, rule);
  return value;
}

/// As many as a list has, or as packed numbers promise and their bytes could hold. 0 for anything else.
double Fields::entriesIn(const QCborValue& column) {
  if (!column.isMap()) return static_cast<double>(column.toArray().size());
  const QCborValue array = column[QLatin1String("array")];
  const QCborValue packed = array.isUndefined() ? column : pools_["arrays"].entries.at(array.toInteger(-1));
  const QCborValue zipped = packed[QLatin1String("zlib")];
  const qsizetype bytes = zipped.toString().size() + zipped.toByteArray().size();
  return std::min(packed[QLatin1String("count")].toDouble(),
                  double{kBestDeflateRatio} *
                      static_cast<double>(bytes + packed[QLatin1String("raw")].toByteArray().size()));
}

// A column of like values is one number, so a few bytes can promise any number of rows.
void Fields::admitRows(std::size_t count, std::size_t bytesEach, std::optional<int> most) {
  constexpr double kSmall = 1 << 20;
  constexpr double kMostAlike = 128 << 20;  // the most cities, all in one place
  if (most && std::cmp_greater(count, *most))
    fail("rows", fmt::format("that is more than the limit of {}", *most));
  if (!reading()) return;
  const auto rows = static_cast<double>(count);
  const double bytes = rows * static_cast<double>(bytesEach);
  charge("rows", bytes);
  if (bytes <= kSmall) return;
  double longest = 0;
  for (const auto& [name, column] : std::as_const(map_)) longest = std::max(longest, entriesIn(column));
  if (longest < rows && (longest > 0 || bytes > kMostAlike))
    fail("rows", fmt::format("no column has {} entries", count));
}

void Fields::storePlanes(Packed& packed, qint64 count) {
  if (!reading()) {
    if (form_ == Form::Binary && packed.planes.size() <= kLongestUnzipped) return put("raw", packed.planes);
    Deflater deflater;
    QByteArray zipped;
    for (int plane = 0; plane < packed.width; ++plane) {
      zipped += deflater.add(QByteArrayView(packed.planes).sliced(plane * count, count),
                             plane + 1 < packed.width ? Deflater::After::NewCodes : Deflater::After::End);
    }
    return put("zlib", form_ == Form::Json ? QCborValue(QString::fromLatin1(zipped.toBase64())) : zipped);
  }
  const qsizetype size = count * packed.width;
  if (has("raw")) {
    packed.planes = get("raw").toByteArray();
    return checkSize("raw", packed.planes.size(), size);
  }
  const QCborValue zipped = get("zlib");
  Inflater inflater;
  packed.planes = inflater
                      .add(zipped.isString() ? QByteArray::fromBase64(zipped.toString().toLatin1())
                                             : zipped.toByteArray(),
                           size)
                      .value_or(QByteArray());
  check(inflater.ended() && packed.planes.size() == size, "zlib", "the packed numbers are damaged");
}

void Fields::storePacked(Key key, Packed& packed, std::size_t bytesEach) {
  const auto layout = [&] {
    qint64 count = packed.planes.size() / packed.width;
    (*this)("count", count, kPositive);
    (*this)("width", packed.width, {1, 8});
    if (present("step", packed.step != 0)) (*this)("step", packed.step, kNotNegative);
    if (present("shift", packed.shift != 0)) (*this)("shift", packed.shift, {0, 52});
    if (present("delta", packed.delta)) (*this)("delta", packed.delta);
    if (reading()) {
      throwIfStopped(source_->stop);
      charge("count", static_cast<double>(count) * std::max<double>(bytesEach, packed.width));
    }
    storePlanes(packed, count);
  };
  group(key, [&] {
    if (present("array", form_ == Form::Json || packed.planes.size() > kLongestUnzipped)) {
      pooled("array", "arrays", layout);
    } else {
      layout();
    }
  });
}

void Fields::operator()(Key key, std::vector<std::uint8_t>& values) {
  if (onlyChecking() || !present(key, !values.empty())) return;
  Packed packed{
      .planes = QByteArray::fromRawData(reinterpret_cast<const char*>(values.data()), std::ssize(values))};
  storePacked(key, packed, 1);
  if (reading()) values.assign(packed.planes.cbegin(), packed.planes.cend());
}

void Fields::writeNumbers(Key key, std::vector<double> numbers, Grain grain, bool isColumn) {
  if (numbers.empty()) return;
  const double step = snap(numbers, grain);
  if (isColumn && std::ranges::count(numbers, numbers.front()) == std::ssize(numbers))
    return put(key, valueOf(numbers.front()));
  if (numbers.size() <= (form_ == Form::Json ? 24U : 3U)) {
    QCborArray array;
    for (const double each : numbers) array.append(valueOf(each));
    return put(key, array);
  }
  Packed packed = pack(numbers, step);
  storePacked(key, packed, 0);
}

std::vector<double> Fields::readNumbers(Key key, const Rule& rule, std::optional<std::size_t> rows) {
  std::vector<double> numbers;
  const QCborValue value = get(key);
  if (value.isMap()) {
    Packed packed;
    storePacked(key, packed, rule.bytes);
    numbers = unpack(packed);
  } else if (rows && !value.isArray()) {
    numbers.assign(*rows, numberIn(key, value));
  } else {
    numbers.reserve(lengthOf(key, rule.bytes));
    const QCborArray array = value.toArray();
    for (const auto& each : array) numbers.push_back(numberIn(key, each));
  }
  if (rows) checkSize(key, numbers.size(), static_cast<std::int64_t>(*rows));
  for (const double each : numbers) checkNumber(key, each, rule);
  return numbers;
}

void Fields::textColumn(Key key, std::vector<std::string>& texts, std::vector<int>& positions) {
  if (onlyChecking()) return;
  group(key, [&] {
    (*this)("names", texts);
    if (!reading()) return writeNumbers("at", {positions.begin(), positions.end()}, {}, true);
    const std::vector<double> found =
        readNumbers("at", ruleFor<int>(below(std::ssize(texts))), positions.size());
    positions.assign(found.begin(), found.end());
  });
}

void Fields::choices(Key key, std::vector<int>& positions, Names names) {
  const bool alike = std::ranges::count(positions, positions.front()) == std::ssize(positions);
  if (reading() ? get(key).isString() : alike) {
    std::ranges::fill(positions, position(key, positions.front(), names));
    return;
  }
  std::vector<std::string> texts(names.begin(), names.end());
  textColumn(key, texts, positions);
  for (int& each : positions) each = positionOf(key, texts[each], names);
}

}  // namespace ks::app
