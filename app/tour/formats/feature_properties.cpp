#include "app/tour/formats/feature_properties.h"

#include <fmt/format.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QSet>
#include <algorithm>

#include "app/io/text.h"

namespace ks::app {
namespace {

constexpr qsizetype kMostProperties = 1024;
constexpr std::size_t kMostPropertyBytes = 256 << 20;

std::string propertyText(const QJsonValue& value) {
  if (value.isObject() || value.isArray())
    return QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact).sliced(1).chopped(1).toStdString();
  return value.toVariant().toString().replace(QChar(tour::Attributes::kSeparator), ' ').toStdString();
}

}  // namespace

FeatureProperties::FeatureProperties(const QJsonObject& feature) : all(feature["properties"].toObject()) {
  const QStringList keys = all.keys();
  for (const char* wanted : {"name", "title", "label", "city", "name_en", "place", "id"}) {
    for (const QString& key : keys) {
      if (key.compare(QLatin1String(wanted), Qt::CaseInsensitive) != 0) continue;
      name = oneLine(all.value(key).toVariant().toString().toStdString());
      if (name.empty()) continue;
      nameKey = key;
      return;
    }
  }
  name = oneLine(feature["id"].toString().toStdString());
}

tour::Attributes attributesOf(Reading& reading, std::span<const FeatureProperties> cities,
                              std::string_view text, const QStringList& ignored) {
  const auto tooMany = [&reading] {
    reading.warn(
        fmt::format("the features' other properties were left out: the limit is {} kinds, and {} MB.",
                    kMostProperties, kMostPropertyBytes >> 20));
    return tour::Attributes();
  };
  QSet<QString> used;
  for (const FeatureProperties& city : cities) {
    throwIfStopped(reading.stop);
    for (auto each = city.all.begin(); each != city.all.end(); ++each) {
      if (each.key() != city.nameKey && !each->isNull() && *each != QJsonValue("")) used << each.key();
    }
    if (used.size() > kMostProperties || used.size() * cities.size() > kMostPropertyBytes) return tooMany();
  }

  // Qt sorts an object's keys, so their order is looked up in the first features.
  constexpr std::size_t kLookedAt = 1 << 16;
  text = text.substr(std::min(text.find("\"Feature\""), text.size()), kLookedAt);
  text.remove_prefix(std::min(text.find("\"properties\""), text.size()));
  std::vector<std::pair<std::size_t, QString>> keys;
  for (const QString& key : std::as_const(used)) {
    if (!ignored.contains(key)) keys.emplace_back(text.find('"' + key.toStdString() + '"'), key);
  }
  if (keys.empty()) return {};
  std::sort(keys.begin(), keys.end());

  tour::Attributes attributes;
  for (const auto& [place, key] : keys) attributes.titles.push_back(oneLine(key.toStdString()));
  for (std::size_t bytes = 0; const FeatureProperties& city : cities) {
    throwIfStopped(reading.stop);
    std::string& row = attributes.rows.emplace_back();
    for (const auto& [place, key] : keys)
      row += propertyText(city.all.value(key)) + tour::Attributes::kSeparator;
    row.pop_back();
    bytes += row.size();
    if (bytes > kMostPropertyBytes) return tooMany();
  }
  return attributes;
}

}  // namespace ks::app
