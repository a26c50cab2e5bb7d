#include "app/tour/formats/city_file.h"

#include <fmt/format.h>

#include "app/io/file.h"
#include "app/io/packed_file.h"
#include "app/io/picture_format.h"
#include "app/io/text.h"
#include "app/tour/formats/city_table.h"
#include "app/tour/formats/geojson.h"
#include "app/tour/formats/gpx.h"
#include "app/tour/formats/map_file.h"
#include "app/tour/formats/picture.h"
#include "app/tour/formats/tour_file.h"
#include "app/tour/formats/tsplib.h"
#include "gpu/runtime/plural.h"
#include "gpu/tour/samples.h"

namespace ks::app {
namespace {

enum class Kind { Table, Tsplib, Tour, Json, Xml };

/// What stands inside a Markdown fence, on the same lines; all of any other text.
std::string_view unfenced(std::string_view text) {
  const std::string_view content = trim(text);
  const std::size_t start = content.find('\n');
  if (!text.starts_with("```") || !content.ends_with("\n```")) return text;
  return content.substr(start, content.rfind('\n') - start);
}

Kind kindOf(const Reading& reading, std::string_view text) {
  const std::string_view content = trim(text);
  if (content.starts_with('<')) return Kind::Xml;
  std::string_view rest = content;
  if (takeLine(rest).starts_with("//") && trim(rest).starts_with('{')) return Kind::Json;
  if (content.starts_with('{')) return Kind::Json;
  if (content.starts_with('[') && trim(content.substr(1)).find_first_of("{[") == 0) return Kind::Json;
  if (isTsplibTour(text)) return Kind::Tour;
  if (isTsplib(text)) return Kind::Tsplib;
  const bool tourName = reading.path.endsWith(".tour", Qt::CaseInsensitive) ||
                        reading.path.endsWith(".sol", Qt::CaseInsensitive);
  return tourName ? Kind::Tour : Kind::Table;
}

std::string readCityText(Reading& reading) {
  const QByteArray bytes = unpackedStart(reading, kSniffBytes);
  if (bytes.size() == kSniffBytes && looksLikeText(bytes)) {
    const std::string start = decodeText(bytes.toStdString());
    if (kindOf(reading, start) == Kind::Tsplib) checkTsplibHeader(reading, start);
  }
  return readText(reading);
}

void refuseIf(bool wrong, const Reading& reading, const char* why) {
  if (wrong) throw UsageError(fmt::format("{}: {}", reading.path.toStdString(), why));
}

/// Says how many cities there are.
tour::Problem counted(Reading& reading, tour::Problem problem) {
  const char* space = problem.matrix ? "in a matrix" : (problem.isGeographic() ? "in degrees" : "on a plane");
  reading.understood.push_back(
      fmt::format("{} {} {}", problem.size(), nounFor(problem.size(), "city", "cities"), space));
  return problem;
}

Outline outlineOf(const Reading& reading, GeoJson found) {
  if (found.lines.empty()) reading.fail("there is no outline: the file has no lines or polygons");
  if (!found.points.isGeographic())
    reading.fail("an outline needs a coordinate reference system, and this has none");
  return std::move(found.lines);
}

std::optional<tour::Problem> citiesOrOutline(Reading& reading, GeoJson found, bool takesOutline) {
  if (!found.points.cities.empty()) {
    if (!found.lines.empty()) {
      reading.understood.emplace_back("lines and polygons left out");
      reading.warn("only the points are cities; lines and polygons were left out.");
    }
    return counted(reading, std::move(found.points));
  }
  if (found.lines.empty()) reading.fail("there are no cities: the file has no Point or MultiPoint");
  if (!takesOutline) {
    reading.fail("there are no cities: the file has only lines and polygons",
                 {{"draw them behind other cities", "backdrop"}});
  }
  reading.attachments.set(share(outlineOf(reading, std::move(found))));
  return std::nullopt;
}

}  // namespace

bool isTableText(const Reading& reading, std::string_view start) {
  return kindOf(reading, unfenced(start)) == Kind::Table;
}

std::optional<tour::Problem> readCityFile(Reading& reading, const CityOptions& options) {
  constexpr const char* kNoTable = "--columns is for a table, and this is not one";
  if (!options.pastedText && pictureFormat(openForReading(reading)->peek(kSniffBytes)) != nullptr) {
    refuseIf(options.columns.has_value(), reading, kNoTable);
    reading.understood.emplace_back("picture");
    return counted(reading,
                   readPicture(reading, options.pictureCities.value_or(tour::kDefaultStippleCities)));
  }
  refuseIf(options.pictureCities.has_value(), reading,
           "--cities sizes a sample or a picture, and this is neither");
  if (!options.pastedText && isMapFile(reading)) {
    refuseIf(options.columns.has_value(), reading, kNoTable);
    return citiesOrOutline(reading, readMapFile(reading, false), options.takesOverlays);
  }

  const std::string whole =
      options.pastedText ? decodeText(options.pastedText->toStdString()) : readCityText(reading);
  const std::string_view text = unfenced(whole);
  if (trim(text).empty()) reading.fail(options.pastedText ? "there is nothing in it" : "the file is empty");
  const Kind kind = kindOf(reading, text);
  if (kind == Kind::Table) return readCityTable(reading, text, options.columns);
  refuseIf(options.columns.has_value(), reading, kNoTable);
  if (kind == Kind::Xml && isKml(text))
    return citiesOrOutline(reading, readKml(reading, text), options.takesOverlays);
  if (kind == Kind::Xml) return counted(reading, readGpx(reading, text));
  if (kind == Kind::Tsplib) {
    reading.understood.emplace_back("TSPLIB");
    return counted(reading, readTsplib(reading, text));
  }
  if (kind == Kind::Json) {
    reading.understood.emplace_back("GeoJSON");
    return citiesOrOutline(reading, readGeoJson(reading, text), options.takesOverlays);
  }

  if (!options.takesOverlays || options.shown == nullptr) {
    const char* cause = "this is a tour, not a list of cities";
    if (options.takesOverlays) reading.fail(cause + std::string("; open the file of its cities first"));
    reading.fail(cause, {{"open the file of its cities, and name this one", "compare"}});
  }
  reading.attachments.set(share(readTourFile(reading, text, *options.shown)));
  return std::nullopt;
}

// In a reading of its own, since the chosen layer and what was understood belong to the cities.
Outline readOutline(Reading& reading) {
  Reading own{reading.path, reading.stop, reading.onProgress};
  const auto read = [&own] {
    if (isMapFile(own)) return readMapFile(own, true);
    const std::string text = readText(own);
    return isKml(text) ? readKml(own, text) : readGeoJson(own, text);
  };
  Outline lines = outlineOf(own, read());
  reading.warnings.insert(reading.warnings.end(), own.warnings.begin(), own.warnings.end());
  return lines;
}

}  // namespace ks::app
