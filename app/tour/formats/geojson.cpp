#include "app/tour/formats/geojson.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <algorithm>

#include "app/io/text.h"
#include "app/tour/formats/city_limits.h"

namespace ks::app {
namespace {

std::string nameOf(const QJsonObject& feature) {
  const auto textOf = [](const QJsonValue& value) {
    return oneLine(value.toVariant().toString().toStdString());
  };
  const QJsonObject properties = feature["properties"].toObject();
  const QStringList keys = properties.keys();
  for (const char* wanted : {"name", "title", "label", "city", "name_en", "place", "id"}) {
    for (const QString& key : keys) {
      if (key.compare(QLatin1String(wanted), Qt::CaseInsensitive) != 0) continue;
      if (std::string name = textOf(properties[key]); !name.empty()) return name;
    }
  }
  return feature["id"].isString() ? textOf(feature["id"]) : "";
}

class Collector {
 public:
  explicit Collector(Reading& reading) : reading_(reading) {}

  GeoJson collect(const QJsonDocument& document) {
    checkSystem(document["crs"]["properties"]["name"].toString());
    document.isArray() ? addFeatures(document.array()) : add(document.object(), "");
    if (unplaced_ > 0) {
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

  /// GeoJSON from before 2016 may name a projection.
  void checkSystem(const QString& name) const {
    static const QRegularExpression kInDegrees(R"((CRS:?8[34]|\D(4326|4258|4269|4283|4979))$)");
    if (name.isEmpty() || name.contains(kInDegrees)) return;
    fail(fmt::format("the coordinates are in {}; save the GeoJSON in WGS 84", quote(name.toStdString())));
  }

  void addFeatures(const QJsonArray& features) {
    for (const auto feature : features) {
      if (++feature_ % 1024 == 0) reading_.progress(std::min(1.0, 1.0 * feature_ / features.size()));
      add(feature.toObject(), "");
    }
  }

  void add(const QJsonObject& object, const std::string& name) {
    const QString type = object["type"].toString();
    if (type == "FeatureCollection") {
      addFeatures(listIn(object["features"]));
    } else if (type == "Feature" && !object["geometry"].isObject()) {
      ++unplaced_;
    } else if (type == "Feature") {
      add(object["geometry"].toObject(), nameOf(object));
    } else if (type == "GeometryCollection") {
      const std::string each = shared(name);
      for (const auto part : listIn(object["geometries"])) add(part.toObject(), each);
    } else if (type == "Point") {
      addPoint(object["coordinates"], name);
    } else if (type == "MultiPoint") {
      const std::string each = shared(name);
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
  std::string shared(const std::string& name) {
    constexpr qsizetype kLongest = 256;
    const QString whole = QString::fromStdString(name);
    if (whole.size() <= kLongest) return name;
    if (!std::exchange(shortened_, true))
      reading_.warn(fmt::format("names that several points share were cut to {} characters.", kLongest));
    return whole.left(whole[kLongest].isLowSurrogate() ? kLongest - 1 : kLongest).toStdString();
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

  void addPoint(const QJsonValue& position, const std::string& name) {
    if (listIn(position).isEmpty()) {
      ++unplaced_;
      return;
    }
    const tour::City city = positionIn(position);
    if (const std::string fault = faultOf(found_.points, city); !fault.empty())
      fail(fault + (std::abs(city.y) > 90 ? "; GeoJSON has degrees, longitude first" : ""));
    appendCity(found_.points, city, name);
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
      if (std::abs(point.y) > 90 + kSlack || std::abs(point.x) > 360 + kSlack)
        fail(fmt::format("[{}, {}] is not a longitude and a latitude in degrees", point.x, point.y));
      line.push_back({point.x, std::clamp(point.y, -90.0, 90.0)});
    }
    if (line.size() >= 2) found_.lines.push_back(std::move(line));
  }

  Reading& reading_;
  GeoJson found_{{reading_.fileName(), tour::Rule::GreatCircle}};
  int feature_ = 0;
  int unplaced_ = 0;
  bool shortened_ = false;
};

}  // namespace

GeoJson readGeoJson(Reading& reading, std::string_view text) {
  QJsonParseError error;
  const QJsonDocument document =
      QJsonDocument::fromJson(QByteArray::fromRawData(text.data(), std::ssize(text)), &error);
  if (error.error != QJsonParseError::NoError) {
    const std::string_view before = text.substr(0, error.offset);
    reading.fail(1 + std::count(before.begin(), before.end(), '\n'),
                 fmt::format("this is not valid JSON: {}", error.errorString().toStdString()));
  }
  return Collector(reading).collect(document);
}

Outline readOutline(Reading& reading) {
  Outline lines = readGeoJson(reading, readText(reading)).lines;
  if (lines.empty()) reading.fail("there is no outline: the GeoJSON has no lines or polygons");
  return lines;
}

}  // namespace ks::app
