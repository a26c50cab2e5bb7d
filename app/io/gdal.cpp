#include "app/io/gdal.h"

#include <fmt/format.h>

#include <QRegularExpression>
#include <algorithm>
#include <mutex>

#include "app/io/text.h"
#include "app/io/zip_archive.h"

namespace ks::app {
namespace {

/// GDAL before 3.8 can be told only which drivers not to use.
QStringList allDrivers(const Gdal& gdal) {
  static std::mutex mutex;
  static QStringList drivers;
  const std::scoped_lock lock(mutex);
  if (!drivers.isEmpty()) return drivers;
  static const QRegularExpression kDriver(R"(^  (\S.*?) -[a-z, ]+- \()", QRegularExpression::MultilineOption);
  for (const auto& match : kDriver.globalMatch(QString::fromStdString(gdal.run("ogrinfo", {"--formats"}))))
    drivers << match.captured(1);
  return drivers;
}

}  // namespace

Gdal::Gdal(const Reading& reading, const std::string& format)
    : converter(reading, "reading " + format + " needs GDAL", "gdal-bin"),
      reading_(reading),
      format_(format) {
  converter.environment.remove("GDAL_SKIP");
  for (const auto& [name, value] : {std::pair{"PROJ_NETWORK", "OFF"},
                                    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
                                    {"LIBKML_EXTERNAL_STYLE", "NO"},
                                    // These three would give a GeoPackage's tables a way to other files.
                                    {"SPATIALITE_LOAD", "NO"},
                                    {"OGR_SQLITE_STATIC_VIRTUAL_OGR", "NO"},
                                    {"OGR_SQLITE_LOAD_EXTENSIONS", ""}})
    converter.environment.insert(name, value);
}

QString Gdal::link(const QString& name) {
  checkZip(reading_, kMaxTextBytes);
  converter.link(reading_.path, name);
  return name;
}

void Gdal::allow(const QString& driver, const QString& writer) {
  QStringList others = allDrivers(*this);
  if (!others.contains(driver))
    reading_.fail(fmt::format("reading {} needs a GDAL with the driver {}", format_, driver.toStdString()));
  others.removeAll(driver);
  others.removeAll(writer);
  converter.environment.insert("GDAL_SKIP", others.join(','));
}

std::vector<Gdal::Layer> Gdal::layers(const QString& source) const {
  static const QRegularExpression kLayer(
      R"(^Layer name: (.*)\nGeometry.*: (.*)\n(?:Geometry.*\n)*Feature Count: (\d+)\n(?:(?:Layer )?SRS WKT.*\n(\w+\[.*(?:\n .*)*+))?)",
      QRegularExpression::MultilineOption);
  const std::string summary = run("ogrinfo", {"-ro", "-so", "-al", "-nomd", "-noextent", source});
  std::vector<Layer> found;
  for (const auto& match : kLayer.globalMatch(QString::fromStdString(summary))) {
    found.push_back({source, match.captured(1).toStdString(), match.captured(2),
                     match.captured(3).toLongLong(), match.captured(4)});
  }
  return found;
}

const Gdal::Layer& Gdal::chosen(const std::vector<Layer>& layers, const char* noun) const {
  const std::string& wanted = reading_.table.sheet;
  if (const auto named = std::ranges::find(layers, wanted, &Layer::name); named != layers.end())
    return *named;
  if (const int place = parseCount(wanted).value_or(0); place >= 1 && place <= std::ssize(layers))
    return layers[place - 1];
  reading_.fail(fmt::format("there is no {} {}; the file has {}", noun, quote(wanted), listLayers(layers)),
                {{"choose one of them", "sheet"}});
}

std::string Gdal::convert(const QString& source, const Layer* layer, const QStringList& options) const {
  QStringList arguments = QStringList{"/vsistdout/", source} + options;
  if (layer != nullptr) {
    // As an argument of its own, a name could pass for an option.
    const QString name = QString::fromStdString(layer->name).replace('"', "\\\"");
    arguments << "-dialect"
              << "OGRSQL"
              << "-sql"
              << "SELECT * FROM \"" + name + '"';
  }
  return run("ogr2ogr", arguments);
}

std::string Gdal::run(const QString& program, const QStringList& arguments, const QByteArray& input) const {
  std::string output;
  const auto keep = [&](const QByteArray& piece) {
    if (std::ssize(output) + piece.size() > kMaxTextBytes)
      reading_.fail(fmt::format("the limit for {} is {} MB, as text", format_, kMaxTextBytes >> 20));
    output.append(piece.constData(), piece.size());
  };
  const Converter::Outcome outcome = converter.run(program, arguments, keep, input);
  static const QRegularExpression kError(R"(^ERROR \d+: )");
  QStringList errors = outcome.complaints.filter(kError);
  // Of a long run of blank rows, which LibreOffice leaves at the foot of a sheet, only the blank rows are
  // lost.
  errors.removeIf([](const QString& error) { return error.contains("Too big gap with previous valid row"); });
  if (!outcome.complaints.filter("Limiting number of columns").isEmpty())
    reading_.fail(
        "the limit for a spreadsheet is 2000 columns, formatted empty ones included; save the sheet as CSV");
  if (outcome.succeeded && errors.isEmpty()) return output;
  const QString cause =
      errors.isEmpty() ? "it is damaged, or in another format" : errors.front().remove(kError);
  constexpr qsizetype kLongestCause = 200;
  reading_.fail(fmt::format("GDAL cannot read it as {}: {}", format_,
                            oneLine(cause.left(kLongestCause).toStdString())));
}

std::string listLayers(const std::vector<Gdal::Layer>& layers) {
  constexpr std::size_t kMost = 8;
  std::string list = layers.empty() ? "none" : "";
  for (std::size_t at = 0; at < std::min(kMost, layers.size()); ++at)
    list += (at > 0 ? ", " : "") + quote(layers[at].name);
  return layers.size() > kMost ? fmt::format("{} and {} more", list, layers.size() - kMost) : list;
}

}  // namespace ks::app
