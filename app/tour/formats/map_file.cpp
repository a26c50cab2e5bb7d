#include "app/tour/formats/map_file.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QXmlStreamReader>
#include <algorithm>

#include "app/io/file.h"
#include "app/io/gdal.h"
#include "app/io/text.h"
#include "app/io/zip_archive.h"

namespace ks::app {
namespace {

enum class MapFormat { None, Kmz, Shapefile, ZippedShapefile, GeoPackage };

using Layers = std::vector<Gdal::Layer>;

QStringList withSuffix(QStringList names, const char* suffix) {
  names.removeIf([suffix](const QString& name) {
    return !name.endsWith(suffix, Qt::CaseInsensitive) || name.startsWith("__MACOSX/");
  });
  return names;
}

MapFormat mapFormatOf(const Reading& reading) {
  constexpr int kApplicationAt = 68;
  const QByteArray start = openForReading(reading)->read(kSniffBytes);
  if (start.startsWith(QByteArrayView("\0\0\x27\x0A\0\0\0\0", 8))) return MapFormat::Shapefile;
  if (start.startsWith("SQLite format 3") && start.mid(kApplicationAt, 2) == "GP")
    return MapFormat::GeoPackage;
  const QStringList names = namesInZip(reading);
  if (!withSuffix(names, ".shp").isEmpty()) return MapFormat::ZippedShapefile;
  return withSuffix(names, ".kml").isEmpty() ? MapFormat::None : MapFormat::Kmz;
}

std::string layerClause(const Gdal::Layer& layer, const Layers& all) {
  return fmt::format("layer {} of {}", quote(layer.name), all.size());
}

/// Its folders only sort the places, so they are read together.
GeoJson readPlacemarks(Reading& reading, Gdal& gdal, const QString& source) {
  gdal.allow("LIBKML", "GeoJSONSeq");
  std::optional<Gdal::Layer> folder;
  if (!reading.table.sheet.empty()) {
    const Layers folders = gdal.layers(source);
    folder = gdal.chosen(folders, "layer");
    reading.understood.push_back(layerClause(*folder, folders));
  }
  std::string features(
      trim(gdal.convert(source, folder ? &*folder : nullptr,
                        {"-f", "GeoJSONSeq", "-lco", "COORDINATE_PRECISION=15", "-dim", "XY"})));
  std::ranges::replace(features, '\n', ',');
  return readGeoJson(
      reading, '[' + features + ']',
      {.ignored = {"tessellate", "extrude", "visibility", "altitudeMode", "drawOrder", "icon"}});
}

Layers shapefileLayers(const Reading& reading, Gdal& gdal) {
  const QStringList parts = shapefileParts(reading.path);
  if (withSuffix(parts, ".shp").isEmpty() || withSuffix(parts, ".shx").isEmpty())
    reading.fail("a Shapefile needs its .shp and .shx files side by side, and under one name");
  for (const QString& part : parts) gdal.converter.link(part, "input." + QFileInfo(part).suffix().toLower());
  return gdal.layers("input.shp");
}

Layers zippedLayers(const Reading& reading, Gdal& gdal) {
  constexpr qsizetype kMostShapefiles = 64;
  const QStringList names = withSuffix(namesInZip(reading), ".shp");
  if (names.size() > kMostShapefiles)
    reading.fail(fmt::format("the limit for an archive is {} Shapefiles; unpack it first", kMostShapefiles));
  gdal.link("input.zip");
  Layers layers;
  for (const QString& name : names)
    std::ranges::move(gdal.layers("/vsizip/input.zip/" + name), std::back_inserter(layers));
  return layers;
}

Gdal::Layer likeliestLayer(Reading& reading, Layers layers, bool forOutline) {
  std::erase_if(layers, [](const Gdal::Layer& layer) { return layer.features == 0; });
  if (layers.empty()) reading.fail("no layer has any points, lines or polygons");
  const auto best = std::ranges::max_element(layers, {}, [forOutline](const Gdal::Layer& layer) {
    if (layer.geometry.contains("Unknown") || layer.geometry.contains("Collection")) return 1;
    return layer.geometry.contains("Point") != forOutline ? 2 : 0;
  });
  Gdal::Layer layer = *best;
  layers.erase(best);
  if (!layers.empty()) {
    reading.warn(
        fmt::format("only the layer {} was read, and not {}.", quote(layer.name), listLayers(layers)),
        forOutline ? Remedies() : Remedies{{"read another layer", "sheet"}});
  }
  return layer;
}

GeoJson readLayer(Reading& reading, const Gdal& gdal, Layers layers, bool forOutline) {
  std::erase_if(layers, [](const Gdal::Layer& layer) { return layer.geometry == "None"; });
  const Gdal::Layer layer = reading.table.sheet.empty() ? likeliestLayer(reading, layers, forOutline)
                                                        : gdal.chosen(layers, "layer");
  if (layers.size() > 1) reading.understood.push_back(layerClause(layer, layers));

  // A GeoPackage always names a system, if only an undefined one. An engineering system is not tied to the
  // Earth.
  const QString system = layer.system.section('"', 1, 1);
  const bool plane = system.isEmpty() || system.startsWith("Undefined") || layer.system.startsWith("ENGCRS");
  QStringList options{"-f", "GeoJSON", "-dim", "XY", "-nlt", "CONVERT_TO_LINEAR"};
  if (plane) {
    reading.warn(
        "it has no coordinate reference system that is tied to the Earth, so distances are on a plane.");
  } else {
    options << "-t_srs"
            << "EPSG:4326";
    if (!system.endsWith("WGS 84")) reading.understood.push_back("from " + oneLine(system.toStdString()));
  }
  // A Shapefile that does not name its encoding gives the bytes as they are.
  return readGeoJson(reading, decodeText(gdal.convert(layer.source, &layer, options)), {.plane = plane});
}

}  // namespace

bool isMapFile(const Reading& reading) {
  return unlessItFails([&] { return mapFormatOf(reading); }).value_or(MapFormat::None) != MapFormat::None;
}

GeoJson readMapFile(Reading& reading, bool forOutline) {
  const MapFormat format = mapFormatOf(reading);
  const bool package = format == MapFormat::GeoPackage;
  const char* name = format == MapFormat::Kmz ? "KMZ" : (package ? "GeoPackage" : "Shapefile");
  reading.understood.emplace_back(name);
  Gdal gdal(reading, std::string("a ") + name);
  if (format == MapFormat::Kmz) return readPlacemarks(reading, gdal, gdal.link("input.kmz"));
  gdal.allow(package ? "GPKG" : "ESRI Shapefile", "GeoJSON");
  if (package) return readLayer(reading, gdal, gdal.layers(gdal.link("input.gpkg")), forOutline);
  return readLayer(
      reading, gdal,
      format == MapFormat::Shapefile ? shapefileLayers(reading, gdal) : zippedLayers(reading, gdal),
      forOutline);
}

bool isKml(std::string_view text) {
  const std::string_view start = trim(text).substr(0, kSniffBytes);
  QXmlStreamReader xml(QString::fromUtf8(start.data(), std::ssize(start)));
  xml.setNamespaceProcessing(false);
  return xml.readNextStartElement() && xml.qualifiedName().split(':').back() == u"kml";
}

GeoJson readKml(Reading& reading, std::string_view text) {
  reading.understood.emplace_back("KML");
  text = trim(text);
  if (text.starts_with("<?xml")) text.remove_prefix(text.find('>') + 1);  // its encoding is UTF-8 by now
  if (text.find("<NetworkLink") != std::string_view::npos) {
    if (text.find("<Placemark") == std::string_view::npos)
      reading.fail("it only links to other files, and links are not followed; export the places themselves");
    reading.warn("its links to other files were not followed.");
  }
  Gdal gdal(reading, "KML");
  gdal.converter.put(text, "input.kml");
  return readPlacemarks(reading, gdal, "input.kml");
}

QStringList shapefileParts(const QString& path) {
  QStringList parts{path};
  if (!path.endsWith(".shp", Qt::CaseInsensitive) && !path.endsWith(".shx", Qt::CaseInsensitive))
    return parts;
  for (const QString suffix : {"shp", "shx", "dbf", "prj", "cpg"}) {
    const QString part = path.chopped(3) + (isFile(path.chopped(3) + suffix) ? suffix : suffix.toUpper());
    if (!path.endsWith(suffix, Qt::CaseInsensitive) && isFile(part)) parts << part;
  }
  return parts;
}

}  // namespace ks::app
