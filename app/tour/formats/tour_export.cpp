#include "app/tour/formats/tour_export.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "app/io/file.h"
#include "app/io/rows.h"
#include "app/io/text.h"
#include "app/tour/formats/other_columns.h"
#include "app/tour/formats/tour_file.h"
#include "gpu/runtime/parameter.h"

namespace ks::app {
namespace {

using tour::MapPoint;
using tour::Problem;
using Order = std::span<const int>;

template <class... Values>
void put(std::string& text, fmt::format_string<Values...> format, Values&&... values) {
  fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
}

/// Longitude, from -180 to 180, and latitude in decimal degrees.
MapPoint degreesOf(const Problem& problem, int city) {
  const auto decimal = [&problem](double angle) {
    if (problem.rule != tour::Rule::Geo) return angle;
    const double whole = std::trunc(angle);
    return std::round(1e8 * (whole + (angle - whole) * 5 / 3)) / 1e8;
  };
  return {std::remainder(decimal(problem.cities[city].x), 360), decimal(problem.cities[city].y)};
}

/// The cities as they are passed, so that a closed tour has its start again at the end.
std::vector<int> stopsOf(const Problem& problem, Order order) {
  std::vector<int> stops(order.begin(), order.end());
  if (!problem.route.open && order.size() > 1) stops.push_back(order.front());
  return stops;
}

/// The route through `places`. On a map, a leg whose short way crosses longitude 180 is cut there.
Outline linesOf(const Problem& problem, Order order, const std::vector<MapPoint>& places) {
  Outline lines(1);
  for (const int city : stopsOf(problem, order)) {
    const MapPoint to = places[city];
    if (problem.isGeographic() && !lines.back().empty() && std::abs(to.x - lines.back().back().x) > 180) {
      const MapPoint from = lines.back().back();
      const double edge = std::copysign(180, from.x);
      const double across = to.x + 2 * edge - from.x;
      const double latitude = across == 0 ? from.y : std::lerp(from.y, to.y, (edge - from.x) / across);
      lines.back().push_back({edge, latitude});
      lines.push_back({{-edge, latitude}});
    }
    lines.back().push_back(to);
  }
  return lines;
}

std::vector<MapPoint> allDegrees(const Problem& problem) {
  std::vector<MapPoint> places(problem.size());
  for (int city = 0; city < problem.size(); ++city) places[city] = degreesOf(problem, city);
  return places;
}

std::string xmlText(const std::string& text) {
  return QString::fromStdString(oneLine(text))
      .remove(QChar(0xFFFE))
      .remove(QChar(0xFFFF))
      .toHtmlEscaped()
      .toStdString();
}

OtherColumns otherColumnsOf(const Problem& problem) {
  return {problem.attributes, {"order", "position", "name", "z", "leg", "total", "leg_km", "total_km"}};
}

bool isPlanar(const Problem& problem) {
  return !problem.isGeographic() && !problem.matrix;
}

bool isSolid(const Problem& problem) {
  return isPlanar(problem) &&
         std::ranges::any_of(problem.cities, [](const tour::City& city) { return city.z != 0; });
}

std::string csvFile(const Problem& problem, Order order) {
  const bool solid = isSolid(problem);
  const OtherColumns others = otherColumnsOf(problem);
  std::string text = tourTitles(problem);
  const std::vector<int> stops = stopsOf(problem, order);
  const int digits = problem.hasWholeLengths() ? 19 : 12;
  double total = 0;
  for (std::size_t at = 0; at < order.size(); ++at) {
    const int city = order[at];
    put(text, "{},{},{},", at + 1, city + 1, csvCell(problem.label(city)));
    if (problem.isGeographic()) put(text, "{},{},", degreesOf(problem, city).y, degreesOf(problem, city).x);
    if (isPlanar(problem)) put(text, "{},{},", problem.cities[city].x, problem.cities[city].y);
    if (solid) put(text, "{},", problem.cities[city].z);
    const double leg = at + 1 < stops.size() ? problem.distance(city, stops[at + 1]) : 0;
    total += leg;
    put(text, "{:.{}g},{:.{}g}{}", leg, digits, total, digits, csvTail(others.cellsOf(city)));
  }
  return markedForSpreadsheets(std::move(text));
}

std::string geoJsonFile(const Problem& problem, Order order) {
  const std::vector<MapPoint> places = allDegrees(problem);
  std::string text = "{\"type\":\"FeatureCollection\",\"features\":[\n";
  if (order.size() > 1) {
    const Outline lines = linesOf(problem, order, places);
    const bool cut = lines.size() > 1;
    put(text, R"({{"type":"Feature","properties":{{"name":{},"length_km":{},"open":{}}},)",
        jsonString(problem.name), problem.length(order), problem.route.open);
    put(text, R"("geometry":{{"type":"{}LineString","coordinates":{})", cut ? "Multi" : "", cut ? "[" : "");
    for (const std::vector<MapPoint>& line : lines) {
      text += &line == &lines.front() ? "[" : ",[";
      for (const MapPoint point : line) put(text, "[{},{}],", point.x, point.y);
      text.back() = ']';
    }
    text += cut ? "]}},\n" : "}},\n";
  }
  const OtherColumns others = otherColumnsOf(problem);
  for (std::size_t count = 0; const int city : order) {
    put(text, R"({{"type":"Feature","properties":{{"name":{},"order":{},"position":{})",
        jsonString(problem.label(city)), ++count, city + 1);
    for (std::size_t column = 0; const std::string& cell : others.cellsOf(city))
      put(text, ",{}:{}", jsonString(others.titles()[column++]), jsonString(cell));
    put(text, R"(}},"geometry":{{"type":"Point","coordinates":[{},{}]}}}})", places[city].x, places[city].y);
    text += count < order.size() ? ",\n" : "\n";
  }
  return text + "]}\n";
}

std::string gpxFile(const Problem& problem, Order order) {
  std::string text = R"(<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="Kernelscope" xmlns="http://www.topografix.com/GPX/1/1">
)";
  const auto putPoint = [&](const char* element, int city) {
    const MapPoint place = degreesOf(problem, city);
    put(text, "<{0} lat=\"{1:.8f}\" lon=\"{2:.8f}\"><name>{3}</name></{0}>\n", element, place.y,
        place.x == 180 ? -180 : place.x, xmlText(problem.label(city)));
  };
  for (const int city : order) putPoint("wpt", city);
  put(text, "<rte>\n<name>{}</name>\n", xmlText(problem.name));
  for (const int city : stopsOf(problem, order)) putPoint("rtept", city);
  return text + "</rte>\n</gpx>\n";
}

std::string kmlFile(const Problem& problem, Order order) {
  const std::vector<MapPoint> places = allDegrees(problem);
  std::string text = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<!-- Kernelscope tour -->
<kml xmlns="http://www.opengis.net/kml/2.2">
<Document>
<name>{}</name>
)",
                                 xmlText(problem.name));
  const OtherColumns others = otherColumnsOf(problem);
  const auto putData = [&text](const std::string& title, const std::string& value) {
    put(text, R"(<Data name="{}"><value>{}</value></Data>)", xmlText(title), xmlText(value));
  };
  for (int count = 0; const int city : order) {
    put(text, "<Placemark><name>{}</name><ExtendedData>", xmlText(problem.label(city)));
    putData("order", std::to_string(++count));
    putData("position", std::to_string(city + 1));
    for (std::size_t column = 0; const std::string& cell : others.cellsOf(city))
      putData(others.titles()[column++], cell);
    put(text, "</ExtendedData><Point><coordinates>{:.8f},{:.8f}</coordinates></Point></Placemark>\n",
        places[city].x, places[city].y);
  }
  if (order.size() > 1) {
    text +=
        "<Placemark><name>Route</name>"
        "<Style><LineStyle><color>ffcc5f0b</color><width>3</width></LineStyle></Style><MultiGeometry>\n";
    for (const std::vector<MapPoint>& line : linesOf(problem, order, places)) {
      text += "<LineString><tessellate>1</tessellate><coordinates>\n";
      for (const MapPoint point : line) put(text, "{:.8f},{:.8f}\n", point.x, point.y);
      text += "</coordinates></LineString>\n";
    }
    text += "</MultiGeometry></Placemark>\n";
  }
  return text + "</Document>\n</kml>\n";
}

/// Turns the globe so that the map's edge runs through the widest stretch of longitudes without a city.
void centreLongitudes(std::vector<MapPoint>& places) {
  std::vector<double> sorted(places.size());
  std::ranges::transform(places, sorted.begin(), &MapPoint::x);
  std::ranges::sort(sorted);
  constexpr double kLeastGain = 30;  // a map of the whole world keeps its usual edge
  double widest = sorted.front() + 360 - sorted.back() + kLeastGain;
  double centre = 0;
  for (std::size_t at = 1; at < sorted.size(); ++at) {
    if (sorted[at] - sorted[at - 1] <= widest) continue;
    widest = sorted[at] - sorted[at - 1];
    centre = std::midpoint(sorted[at], sorted[at - 1]) + 180;
  }
  for (MapPoint& place : places) place.x = std::remainder(place.x - centre, 360);
}

/// Fits lines to a page, with y downwards.
class Page {
 public:
  static constexpr double kSide = 1000;

  Page(const Outline& lines, bool geographic, double margin)
      : low_(lines[0][0]), high_(low_), margin_(margin) {
    for (const std::vector<MapPoint>& line : lines) {
      for (const MapPoint point : line) {
        low_ = {std::min(low_.x, point.x), std::min(low_.y, point.y)};
        high_ = {std::max(high_.x, point.x), std::max(high_.y, point.y)};
      }
    }
    const double squeeze =
        geographic ? std::max(0.05, std::cos((low_.y + high_.y) * std::numbers::pi / 360)) : 1;
    const double scale = kSide / std::max({squeeze * (high_.x - low_.x), high_.y - low_.y, 1e-300});
    scale_ = {squeeze * scale, scale};
  }

  MapPoint operator()(MapPoint point) const {
    return {margin_ + scale_.x * (point.x - low_.x), margin_ + scale_.y * (high_.y - point.y)};
  }
  MapPoint size() const {
    const MapPoint corner = (*this)({high_.x, low_.y});
    return {std::ceil(corner.x + margin_), std::ceil(corner.y + margin_)};
  }

 private:
  MapPoint low_;
  MapPoint high_;
  MapPoint scale_;
  double margin_;
};

std::string svgFile(const Problem& problem, Order order) {
  constexpr int kMostDots = 2000;
  constexpr int kMostLabels = 60;
  constexpr std::size_t kLegsInAPiece = 5000;  // XML parsers limit an attribute's length
  std::vector<MapPoint> places = problem.isGeographic() ? allDegrees(problem) : problem.layout();
  if (problem.isGeographic()) centreLongitudes(places);
  const Outline lines = linesOf(problem, order, places);
  const Page page(lines, problem.isGeographic(), 30);
  const double stroke = std::min(2.0, 0.2 * Page::kSide / std::sqrt(problem.size()));

  std::string text = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
<title>{2}: {3} cities, length {4:.12g}</title>
<rect width="{0}" height="{1}" fill="#fff"/>
<g fill="none" stroke="#1d3557" stroke-width="{5:.3g}" stroke-linejoin="round" stroke-linecap="round">
)",
                                 page.size().x, page.size().y, xmlText(problem.name), problem.size(),
                                 problem.length(order), stroke);
  for (const std::span<const MapPoint> line : lines) {
    for (std::size_t first = 0; first + 1 < line.size(); first += kLegsInAPiece) {
      text += "<polyline points=\"";
      for (const MapPoint point : line.subspan(first, std::min(kLegsInAPiece + 1, line.size() - first)))
        put(text, "{:.2f},{:.2f} ", page(point).x, page(point).y);
      text.back() = '"';
      text += "/>\n";
    }
  }
  text += "</g>\n<g fill=\"#c1121f\" font-family=\"sans-serif\" font-size=\"13\">\n";
  for (const int city : problem.size() <= kMostDots ? order : Order()) {
    const MapPoint at = page(places[city]);
    const std::string name = xmlText(problem.label(city));
    put(text, "<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"{}\"><title>{}</title></circle>\n", at.x, at.y,
        problem.size() <= 300 ? 4 : 2, name);
    if (problem.names.empty() || problem.size() > kMostLabels) continue;
    put(text, "<text x=\"{:.2f}\" y=\"{:.2f}\" text-anchor=\"{}\" fill=\"#222\">{}</text>\n", at.x, at.y - 9,
        at.x < page.size().x / 2 ? "start" : "end", name);
  }
  return text + "</g>\n</svg>\n";
}

constexpr std::array<TourFormat, 6> kFormats{{{".tour", "TSPLIB tour", false, tourFile},
                                              {".csv", "Ordered CSV table", false, csvFile},
                                              {".geojson", "GeoJSON", true, geoJsonFile},
                                              {".gpx", "GPX route", true, gpxFile},
                                              {".kml", "KML", true, kmlFile},
                                              {".svg", "SVG drawing", false, svgFile}}};

}  // namespace

std::string tourTitles(const Problem& problem) {
  return fmt::format("order,position,name,{}{}{}{}", isPlanar(problem) ? "x,y," : "",
                     isSolid(problem) ? "z," : "",
                     problem.isGeographic() ? "lat,lon,leg_km,total_km" : "leg,total",
                     csvTail(otherColumnsOf(problem).titles()));
}

std::span<const TourFormat> tourFormats() {
  return kFormats;
}

const TourFormat& tourFormatOf(const QString& path) {
  std::string known;
  for (const TourFormat& format : kFormats) {
    if (path.endsWith(format.suffix, Qt::CaseInsensitive)) return format;
    known.append(known.empty() ? "" : ", ").append(format.suffix);
  }
  throw UsageError(
      fmt::format("{}: the name of a tour's file must end in one of {}", path.toStdString(), known));
}

const TourFormat& tourFormatOf(const QString& path, const Problem& problem) {
  const TourFormat& format = tourFormatOf(path);
  if (format.suits(problem)) return format;
  throw UsageError(
      fmt::format("{}: a {} file needs latitudes and longitudes, which {} does not have; use .csv or .svg",
                  path.toStdString(), format.suffix, problem.name));
}

void exportTour(const QString& path, const Problem& problem, Order order) {
  saveFile(path, tourFormatOf(path, problem).write(problem, order));
}

}  // namespace ks::app
