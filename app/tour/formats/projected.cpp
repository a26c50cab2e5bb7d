#include "app/tour/formats/projected.h"

#include <fmt/format.h>

#include <QRegularExpression>

#include "app/io/gdal.h"
#include "app/io/text.h"

namespace ks::app {

void toDegrees(Reading& reading, const std::string& crs, std::vector<tour::City>& cities) {
  // GDAL would also take the name of a file, or an address.
  static const QRegularExpression kCode(R"(\A(EPSG|ESRI|IGNF|OGC):\w{1,32}\z)");
  const QString code = QString::fromStdString(upperCase(crs));
  if (!code.contains(kCode))
    reading.fail(quote(crs) + " is not the code of a coordinate reference system, such as EPSG:27700");
  if (cities.empty()) return;

  QByteArray input;
  for (const tour::City& city : cities) input += fmt::format("{} {}\n", city.x, city.y).c_str();
  const std::string output =
      Gdal(reading, "coordinates in " + code.toStdString())
          .run("gdaltransform", {"-s_srs", code, "-t_srs", "EPSG:4326", "-output_xy"}, input);
  for (std::string_view rest = output; tour::City & city : cities) {
    std::string_view line = takeLine(rest);
    const std::optional<double> longitude = parseNumber(takeWord(line));
    const std::optional<double> latitude = parseNumber(takeWord(line));
    if (!longitude || !latitude || std::abs(*longitude) > 360 || std::abs(*latitude) > 90)
      reading.fail(fmt::format("{}, {} is no place on Earth in {}", city.x, city.y, code.toStdString()));
    city = {*longitude, *latitude};
  }
}

}  // namespace ks::app
