#include "app/filter/formats/bank_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "app/io/file.h"
#include "app/io/output_kind.h"
#include "app/io/spreadsheet.h"
#include "app/io/text.h"
#include "gpu/filter/bank_plan.h"
#include "gpu/filter/imported_taps.h"
#include "gpu/filter/signal.h"

namespace ks::app {
namespace {

using filter::BankSpec;

constexpr std::string_view kFormat = "kernelscope-bank";
constexpr int kBankVersion = 1;
constexpr std::array kKinds{"fractional", "classic", "custom", "taps"};  // in the order of BankSpec::Kind

/// One JSON object, whose faults are reported with its place in the file.
class Fields {
 public:
  Fields(Reading& reading, const QJsonValue& value, std::string place)
      : reading_(reading), object_(value.toObject()), place_(std::move(place)) {
    if (!value.isObject()) fail("expected an object");
  }

  [[noreturn]] void fail(const std::string& cause) const { reading_.fail(place_ + cause); }

  /// A key that is missing or null has the value `otherwise`, if there is one.
  double number(const char* key, std::optional<double> otherwise = {}) {
    const QJsonValue value = object_.take(key);
    if (otherwise && (value.isUndefined() || value.isNull())) return *otherwise;
    if (!value.isDouble()) fail(fmt::format("\"{}\" must be a number", key));
    return value.toDouble();
  }

  int count(const char* key, int least, int most, std::optional<double> otherwise = {}) {
    const double value = number(key, otherwise);
    if (value != std::trunc(value) || value < least || value > most)
      fail(fmt::format("\"{}\" must be a whole number from {} to {}, not {}", key, least, most, value));
    return static_cast<int>(value);
  }

  bool flag(const char* key, bool otherwise) {
    const QJsonValue value = object_.take(key);
    if (!value.isBool() && !value.isUndefined() && !value.isNull())
      fail(fmt::format("\"{}\" must be true or false", key));
    return value.toBool(otherwise);
  }

  /// The index of its value among `names`; the first if it is missing and need not be there.
  int choice(const char* key, std::span<const char* const> names, bool required) {
    const QJsonValue value = object_.take(key);
    if (value.isUndefined() && !required) return 0;
    for (int index = 0; index < std::ssize(names); ++index) {
      if (value.toString().trimmed().compare(names[index], Qt::CaseInsensitive) == 0) return index;
    }
    fail(fmt::format("\"{}\" must be one of {}", key, fmt::join(names, ", ")));
  }

  QJsonArray list(const char* key, int most) {
    QJsonArray list = object_.take(key).toArray();
    if (list.isEmpty() || list.size() > most)
      fail(fmt::format("\"{}\" must be a list of 1 to {} entries", key, most));
    return list;
  }

  /// Call last.
  void warnOfTheRest() {
    for (const QString& key : object_.keys().mid(0, 3))
      reading_.warn(
          fmt::format("{}the key {} is unknown, and was ignored.", place_, quote(key.toStdString())));
  }

 private:
  Reading& reading_;
  QJsonObject object_;
  std::string place_;
};

filter::BandSpec readBand(Fields& fields) {
  std::vector<const char*> names;
  for (const filter::WindowInfo& window : filter::windows()) names.push_back(window.name);
  const filter::BandSpec band{fields.number("low_hz", 0), fields.number("high_hz", INFINITY),
                              static_cast<filter::Window>(fields.choice("window", names, false)),
                              fields.number("attenuation_db", filter::kStandardAttenuationDb),
                              fields.count("length", 0, filter::kMaxTaps, 0)};
  if (!band.fault().empty()) fields.fail(band.fault());
  return band;
}

std::vector<double> readTaps(Fields& fields) {
  std::vector<double> taps;
  for (const auto& tap : fields.list("taps", filter::kMaxTaps)) {
    if (!tap.isDouble()) fields.fail(fmt::format("tap {} is not a number", taps.size() + 1));
    taps.push_back(tap.toDouble());
  }
  try {
    return filter::alignTaps(std::move(taps));
  } catch (const Error& error) {
    fields.fail(error.what());
  }
}

BankSpec readSavedBank(Reading& reading, const std::string& text) {
  QJsonParseError error{};
  QJsonObject root =
      QJsonDocument::fromJson(QByteArray::fromRawData(text.data(), std::ssize(text)), &error).object();
  if (error.error != QJsonParseError::NoError) {
    const auto end = text.begin() + std::clamp<std::int64_t>(error.offset - 1, 0, std::ssize(text));
    reading.fail(1 + std::count(text.begin(), end, '\n'),
                 fmt::format("the JSON is damaged: {}", error.errorString().toStdString()));
  }
  if (root.take("format").toString().toStdString() != kFormat)
    reading.fail(fmt::format(R"(this JSON is not a bank, which has "format": "{}")", kFormat));
  Fields fields(reading, root, "");
  if (const int version = fields.count("version", 1, 1 << 30); version > kBankVersion) {
    reading.fail(
        fmt::format("this bank has format version {}, and this Kernelscope reads up to {}; update it",
                    version, kBankVersion));
  }

  BankSpec spec{.kind = static_cast<BankSpec::Kind>(fields.choice("kind", kKinds, true))};
  if (spec.kind == BankSpec::Kind::Fractional)
    spec.fraction = fields.count("fraction", 1, filter::kMaxFraction);
  const bool custom = spec.kind == BankSpec::Kind::Custom;
  std::vector<std::vector<double>> taps;
  bool savedEdit = false;
  if (custom || spec.kind == BankSpec::Kind::Taps) {
    spec.title = QFileInfo(reading.path).completeBaseName().toStdString();
    for (int number = 1;
         const auto& entry : fields.list("bands", custom ? filter::kMaxCustomBands : filter::kMaxBands)) {
      reading.progress(1);
      Fields band(reading, entry, fmt::format("band {}: ", number++));
      custom ? spec.bands.push_back(readBand(band)) : taps.push_back(readTaps(band));
      // Version 1 saves every band with its length, which a bank that a script has worked out rarely gives.
      savedEdit = savedEdit || (custom && entry.toObject().contains("length") &&
                                filter::isFromBuiltInBank(spec.bands.back()));
      band.warnOfTheRest();
    }
    std::ranges::stable_sort(spec.bands, {},
                             [](const auto& band) { return std::pair(band.lowHz, band.highHz); });
  }
  if (custom) spec.remainders = fields.flag("remainders", savedEdit && spec.bands.size() > 1);
  if (!taps.empty())
    spec = filter::bankOfTaps(spec.title, fields.count("sample_rate", 0, filter::kMaxSampleRate, 0),
                              std::move(taps));
  fields.warnOfTheRest();
  return spec;
}

std::string describeBand(const filter::BandSpec& band) {
  return fmt::format(R"({{"low_hz": {}, "high_hz": {}, "window": "{}", "attenuation_db": {}, "length": {}}})",
                     band.lowHz, std::isinf(band.highHz) ? "null" : fmt::to_string(band.highHz),
                     filter::windows()[static_cast<int>(band.window)].name, band.attenuationDb,
                     band.taps == 0 ? "null" : fmt::to_string(band.taps));
}

}  // namespace

bool isBankFile(const Reading& reading) {
  const auto file = openForReading(reading);
  const QByteArray start = file->read(kSniffBytes);
  if (!looksLikeText(start)) return false;
  const std::string head = decodeText(start.toStdString());
  if (trim(head).starts_with('{')) {
    // A program that sorts the keys puts "format" after the bands.
    file->seek(std::max<qint64>(0, file->size() - kSniffBytes));
    return (head + file->readAll().toStdString()).find(kFormat) != std::string::npos;
  }
  return QStringList{"h", "hpp", "fcf"}.contains(QFileInfo(reading.path).suffix(), Qt::CaseInsensitive) ||
         head.substr(0, head.find('\n')).find(kTapsMark) != std::string::npos ||
         head.starts_with("* Impulse Response data");
}

BankSpec readBank(Reading& reading, const TapsOptions& options) {
  const QByteArray start = openForReading(reading)->peek(kSniffBytes);
  if (start.startsWith("\x93NUMPY") || start.startsWith("MATLAB "))
    reading.fail(
        "this is a binary NumPy or MATLAB file; save the taps as text, with numpy.savetxt or writematrix");
  if (!isGzip(start) && !looksLikeText(start) && !isSpreadsheet(reading)) return readSoundTaps(reading);
  const std::string text = readText(reading);
  const std::string_view content = trim(text);
  const bool object = content.starts_with('{') && trim(content.substr(1)).find_first_of("\"}") == 0;
  return object || content.substr(0, kSniffBytes).find(kFormat) != std::string_view::npos
             ? readSavedBank(reading, text)
             : readTextTaps(reading, text, options);
}

void writeBank(const QString& path, const BankSpec& spec) {
  constexpr int kBytesToTheTap = 26;
  OutputFile file(path);
  file.write(fmt::format("{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"kind\": \"{}\"", kFormat,
                         kBankVersion, kKinds[static_cast<int>(spec.kind)]));
  if (spec.kind == BankSpec::Kind::Fractional)
    file.write(fmt::format(",\n  \"fraction\": {}", spec.fraction));
  std::vector<std::string> bands;
  if (spec.kind == BankSpec::Kind::Custom) {
    if (spec.remainders || std::ranges::any_of(spec.bands, filter::isFromBuiltInBank))
      file.write(fmt::format(",\n  \"remainders\": {}", spec.remainders));
    std::ranges::transform(spec.bands, std::back_inserter(bands), describeBand);
  }
  if (spec.kind == BankSpec::Kind::Taps) {
    if (spec.taps->totalTaps() * kBytesToTheTap > kMaxTextBytes)
      file.fail("there are too many taps for a bank file; export them as WAV");
    if (spec.taps->sampleRate > 0) file.write(fmt::format(",\n  \"sample_rate\": {}", spec.taps->sampleRate));
    for (const filter::Band& band : spec.taps->bands)
      bands.push_back(fmt::format(R"({{"taps": [{}]}})", fmt::join(band.taps, ", ")));
  }
  if (!bands.empty()) file.write(fmt::format(",\n  \"bands\": [\n    {}\n  ]", fmt::join(bands, ",\n    ")));
  file.write("\n}\n");
  file.commit();
}

}  // namespace ks::app
