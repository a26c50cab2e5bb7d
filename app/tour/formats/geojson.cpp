#include "app/tour/formats/geojson.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <algorithm>

#include "app/io/text.h"
#include "app/tour/formats/city_limits.h"
#include "app/tour/formats/feature_properties.h"
#include "app/tour/formats/projected.h"

namespace ks::app {
namespace {

/// The code of the system that GeoJSON from before 2016 may name. Empty for degrees that are within a metre
/// or two of WGS 84's, which need no GDAL.
std::string foreignSystem(const QJsonValue& crs) {
  static const QRegularExpression kInDegrees(
      R"((CRS:?8[34]|\D(4326|4979|4258|4269|4283|4167|4171|4490|4612|4617|4619|4674|6318|6668|7844))$)");
  static const QRegularExpression kCode(R"(^.*\b(EPSG|ESRI|IGNF|OGC)[:/](?:[\d.]*[:/])?(\w+)$)",
                                        QRegularExpression::CaseInsensitiveOption);
  const QJsonValue code = crs["properties"]["code"];
  QString name =
      code.isUndefined() ? crs["properties"]["name"].toString() : "EPSG:" + code.toVariant().toString();
  constexpr qsizetype kLongest = 200;
  return name.contains(kInDegrees) ? "" : name.left(kLongest).replace(kCode, R"(\1:\2)").toStdString();
}

class Collector {
 public:
  explicit Collector(Reading& reading) : reading_(reading) {}

  GeoJson collect(const QJsonDocument& document, std::string_view text, const GeoJsonOrigin& origin) {
    const std::string system = origin.plane ? "" : foreignSystem(document["crs"]);
    if (origin.plane || !system.empty()) found_.points.rule = tour::Rule::Euclidean;
    document.isArray() ? addFeatures(document.array()) : add(document.object(), {});
    if (!system.empty()) transformFrom(system);
    found_.points.attributes = attributesOf(reading_, properties_, text, origin.ignored);
    if (unplaced_ > 0) {
      reading_.understood.push_back(fmt::format("{} without a position left out", unplaced_));
      reading_.warn(unplaced_ == 1
                        ? "one feature has no position, and was left out."
                        : fmt::format("{} features have no position, and were left out.", unplaced_));
    }
    return std::move(found_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    reading_.fail(feature_ > 0 ? fmt::format("feature {}: {}", feature_, cause) : cause);
  }

  void transformFrom(const std::string& system) {
    std::vector<tour::City> all = found_.points.cities;
    for (const auto& line : found_.lines) {
      for (const tour::MapPoint& point : line) all.push_back({point.x, point.y});
    }
    toDegrees(reading_, system, all);
    auto next = all.begin();
    for (tour::City& city : found_.points.cities) city = *next++;
    for (auto& line : found_.lines) {
      for (tour::MapPoint& point : line) {
        point = {next->x, next->y};
        ++next;
      }
    }
    found_.points.rule = tour::Rule::GreatCircle;
    reading_.understood.push_back("from " + system);
  }

  void addFeatures(const QJsonArray& features) {
    for (const auto feature : features) {
      if (++feature_ % 1024 == 0) reading_.progress(std::min(1.0, 1.0 * feature_ / features.size()));
      add(feature.toObject(), {});
    }
  }

  void add(const QJsonObject& object, const FeatureProperties& owner) {
    const QString type = object["type"].toString();
    if (type == "FeatureCollection") {
      addFeatures(listIn(object["features"]));
    } else if (type == "Feature" && !object["geometry"].isObject()) {
      ++unplaced_;
    } else if (type == "Feature") {
      add(object["geometry"].toObject(), FeatureProperties(object));
    } else if (type == "GeometryCollection") {
      const FeatureProperties each = shared(owner);
      for (const auto part : listIn(object["geometries"])) add(part.toObject(), each);
    } else if (type == "Point") {
      addPoint(object["coordinates"], owner);
    } else if (type == "MultiPoint") {
      const FeatureProperties each = shared(owner);
      for (const auto point : listIn(object["coordinates"])) addPoint(point, each);
    } else if (type == "LineString") {
      addLines(object["coordinates"], 0);
    } else if (type == "MultiLineString" || type == "Polygon") {
      addLines(object["coordinates"], 1);
    } else if (type == "MultiPolygon") {
      addLines(object["coordinates"], 2);
    } else {
      reading_.fail(fmt::format(
          "this JSON is not GeoJSON: {} has {}; save the cities as GeoJSON points, or as CSV",
          feature_ > 0 ? fmt::format("entry {}", feature_) : "it",
          type.isEmpty() ? "no \"type\"" : fmt::format("the type {}", quote(type.toStdString()))));
    }
  }

  /// Each of a feature's points gets a copy of its name, so memory would grow as the product of the two.
  FeatureProperties shared(FeatureProperties owner) {
    constexpr qsizetype kLongest = 256;
    const QString whole = QString::fromStdString(owner.name);
    if (whole.size() <= kLongest) return owner;
    if (!std::exchange(shortened_, true))
      reading_.warn(fmt::format("names that several points share were cut to {} characters.", kLongest));
    owner.name = whole.left(whole[kLongest].isLowSurrogate() ? kLongest - 1 : kLongest).toStdString();
    return owner;
  }

  QJsonArray listIn(const QJsonValue& value) const {
    if (!value.isArray()) fail("a list of features or coordinates is missing from the GeoJSON");
    return value.toArray();
  }

  tour::City positionIn(const QJsonValue& position) const {
    const auto number = [&](int index) {
      const QJsonValue value = position[index];
      const std::optional<double> parsed =
          value.isDouble() ? value.toDouble() : parseNumber(value.toString().toStdString());
      if (!parsed) fail("a position must be two numbers, longitude first");
      return *parsed;
    };
    return {number(0), number(1)};
  }

  void addPoint(const QJsonValue& position, const FeatureProperties& owner) {
    if (listIn(position).isEmpty()) {
      ++unplaced_;
      return;
    }
    const tour::City city = positionIn(position);
    if (const std::string fault = faultOf(found_.points, city); !fault.empty())
      fail(fault + (found_.points.isGeographic() && std::abs(city.y) > 90
                        ? "; this format has degrees, longitude first"
                        : ""));
    appendCity(found_.points, city, owner.name);
    properties_.push_back(owner);
  }

  /// `depth` is how many lists lie around each line.
  void addLines(const QJsonValue& value, int depth) {
    if (depth > 0) {
      for (const auto part : listIn(value)) addLines(part, depth - 1);
      return;
    }
    std::vector<tour::MapPoint> line;
    for (const auto position : listIn(value)) {
      const tour::City point = positionIn(position);
      constexpr double kSlack = 0.01;  // maps that reach a pole often overshoot it by a rounding error
      const bool degrees = found_.points.isGeographic();
      if (degrees && (std::abs(point.y) > 90 + kSlack || std::abs(point.x) > 360 + kSlack))
        fail(fmt::format("[{}, {}] is not a longitude and a latitude in degrees", point.x, point.y));
      line.push_back({point.x, degrees ? std::clamp(point.y, -90.0, 90.0) : point.y});
    }
    if (line.size() >= 2) found_.lines.push_back(std::move(line));
  }

  Reading& reading_;
  GeoJson found_{{reading_.fileName(), tour::Rule::GreatCircle}};
  std::vector<FeatureProperties> properties_;  ///< of each city
  int feature_ = 0;
  int unplaced_ = 0;
  bool shortened_ = false;
};

}  // namespace

GeoJson readGeoJson(Reading& reading, std::string_view text, const GeoJsonOrigin& origin) {
  QJsonParseError error;
  const QJsonDocument document =
      QJsonDocument::fromJson(QByteArray::fromRawData(text.data(), std::ssize(text)), &error);
  if (error.error != QJsonParseError::NoError) {
    const std::string_view before = text.substr(0, error.offset);
    reading.fail(1 + std::count(before.begin(), before.end(), '\n'),
                 fmt::format("this is not valid JSON: {}", error.errorString().toStdString()));
  }
  return Collector(reading).collect(document, text, origin);
}

}  // namespace ks::app
