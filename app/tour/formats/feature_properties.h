#pragma once

#include <QJsonObject>
#include <span>
#include <string_view>

#include "app/io/reading.h"
#include "gpu/tour/problem.h"

namespace ks::app {

/// What a GeoJSON feature says besides its geometry.
struct FeatureProperties {
  FeatureProperties() = default;
  explicit FeatureProperties(const QJsonObject& feature);

  std::string name;
  QJsonObject all;
  QString nameKey;  ///< the one that gave the name, if one did
};

/// The other properties of each city, but for those that are `ignored`, in the order that they have in
/// `text`. None, with a warning, if they are past the limits.
tour::Attributes attributesOf(Reading& reading, std::span<const FeatureProperties> cities,
                              std::string_view text, const QStringList& ignored);

}  // namespace ks::app
