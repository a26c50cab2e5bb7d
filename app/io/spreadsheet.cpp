#include "app/io/spreadsheet.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/io/file.h"
#include "app/io/gdal.h"
#include "app/io/text.h"
#include "app/io/zip_archive.h"

namespace ks::app {
namespace {

struct Converted {
  Reading reading;
  std::string text;
};

/// GDAL's name for it, which is its suffix too. Empty if it is no spreadsheet.
QString spreadsheetDriver(const Reading& reading) {
  const QByteArray start = openForReading(reading)->read(kSniffBytes);
  if (start.startsWith("\xD0\xCF\x11\xE0")) return "XLS";
  const QStringList names = namesInZip(reading);
  if (names.contains("xl/workbook.xml")) return "XLSX";
  // Other OpenDocument files say what they are at the start.
  const bool other = start.contains("mimetypeapplication/") && !start.contains("opendocument.spreadsheet");
  return names.contains("content.xml") && !other ? "ODS" : "";
}

/// Drops GDAL's own line of titles, and the commas of blank rows.
std::string rowsOfSheet(std::string_view csv) {
  std::string rows;
  bool quoted = false;
  takeLine(csv);
  while (!csv.empty()) {
    const std::string_view line = csv.substr(0, std::min(csv.find('\n'), csv.size() - 1) + 1);
    rows += quoted || line.find_first_not_of(",\n") != std::string_view::npos ? line : "\n";
    quoted = quoted != (std::ranges::count(line, '"') % 2 == 1);
    csv.remove_prefix(line.size());
  }
  return rows;
}

}  // namespace

bool isSpreadsheet(const Reading& reading) {
  return !unlessItFails([&] { return spreadsheetDriver(reading); }).value_or("").isEmpty();
}

void convertAhead(Reading& reading) {
  const auto converted = std::make_shared<Converted>(
      Converted{{.path = reading.path, .stop = reading.stop, .table = reading.table}});
  converted->text = spreadsheetText(converted->reading);
  reading.attachments.set(std::shared_ptr<const Converted>(converted));
}

std::string spreadsheetText(Reading& reading) {
  if (const auto ahead = reading.attachments.get<Converted>(); ahead && ahead->reading.path == reading.path) {
    reading.attachments.set(std::shared_ptr<const Converted>());
    std::ranges::copy(ahead->reading.warnings, std::back_inserter(reading.warnings));
    std::ranges::copy(ahead->reading.understood, std::back_inserter(reading.understood));
    return ahead->text;
  }
  const QString driver = spreadsheetDriver(reading);
  Gdal gdal(reading, "a spreadsheet");
  const QString source = gdal.link("input." + driver.toLower());
  gdal.allow(driver, "CSV");
  gdal.converter.environment.insert("OGR_" + driver + "_HEADERS", "DISABLE");
  gdal.converter.environment.insert("OGR_" + driver + "_FIELD_TYPES", "STRING");

  const std::vector<Gdal::Layer> sheets = gdal.layers(source);
  const bool named = !reading.table.sheet.empty();
  std::vector<Gdal::Layer> left = named ? std::vector{gdal.chosen(sheets, "sheet")} : sheets;
  std::erase_if(left, [](const Gdal::Layer& sheet) { return sheet.features == 0; });
  while (!left.empty()) {
    const Gdal::Layer sheet = left.front();
    left.erase(left.begin());
    std::string text = rowsOfSheet(gdal.convert(
        source, &sheet, {"-f", "CSV", "-lco", "STRING_QUOTING=IF_NEEDED", "-lco", "LINEFORMAT=LF"}));
    if (trim(text).empty()) continue;
    reading.understood.push_back("sheet " + quote(sheet.name) +
                                 (sheets.size() > 1 ? fmt::format(" of {}", sheets.size()) : ""));
    if (!left.empty()) {
      reading.warn(
          fmt::format("only the sheet {} was read, and not {}.", quote(sheet.name), listLayers(left)),
          {{"read another sheet", "sheet"}});
    }
    return text;
  }
  if (named)
    reading.fail("the sheet " + quote(reading.table.sheet) + " is empty", {{"read another", "sheet"}});
  reading.fail("no sheet has any data");
}

}  // namespace ks::app
