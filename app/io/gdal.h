#pragma once

#include "app/io/converter.h"

namespace ks::app {

/// GDAL's programs, kept from the network and from all files but those that are linked.
class Gdal {
 public:
  /// A sheet of a spreadsheet is one too.
  struct Layer {
    QString source;
    std::string name;
    QString geometry;  ///< such as "Point", "3D Polygon", "Unknown (any)" or "None"
    qint64 features = 0;
    QString system;  ///< the coordinate reference system, as WKT; empty if there is none
  };

  /// `format` is for messages, such as "a spreadsheet".
  Gdal(const Reading& reading, const std::string& format);

  /// Links the reading's file as `name`, and returns that. An archive is checked first.
  QString link(const QString& name);

  /// Turns off all other drivers, such as those whose files point to other files.
  void allow(const QString& driver, const QString& writer);

  std::vector<Layer> layers(const QString& source) const;

  /// The one that the user has named, by its name or else its position. `noun` is "sheet" or "layer".
  const Layer& chosen(const std::vector<Layer>& layers, const char* noun) const;

  /// What ogr2ogr writes of one layer, or of all if it is null.
  std::string convert(const QString& source, const Layer* layer, const QStringList& options) const;

  /// The standard output. Any error fails the reading, since GDAL goes on after some with a part of the file.
  std::string run(const QString& program, const QStringList& arguments, const QByteArray& input = {}) const;

  Converter converter;

 private:
  const Reading& reading_;
  std::string format_;
};

/// The first few names, in quotes, for a message.
std::string listLayers(const std::vector<Gdal::Layer>& layers);

}  // namespace ks::app
