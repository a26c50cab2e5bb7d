#include "app/tour/formats/city_table.h"

#include <algorithm>

#include "app/io/headings.h"
#include "app/io/local_number.h"
#include "app/io/text.h"
#include "app/tour/formats/city_columns.h"
#include "app/tour/formats/city_limits.h"

namespace ks::app {
namespace {

/// "units" for a row such as "m, m" under the header, "totals" for a spreadsheet's last row, and else null.
const char* kindOfExtraRow(const Rows& rows, const CityColumns& columns, bool first) {
  const auto isUnit = [&rows](std::size_t column) {
    const std::string_view cell = rows.cell(column);
    return !cell.empty() && cell.find_first_of("0123456789") == std::string_view::npos;
  };
  if (first && !columns.header.empty() && isUnit(columns.x) && isUnit(columns.y)) return "units";

  constexpr std::size_t kLongestTail = 4096;  // of blank rows
  if (rows.bytesLeft() > kLongestTail || Rows(rows).next()) return nullptr;
  return std::any_of(rows.cells().begin(), rows.cells().end(), announcesTotals) ? "totals" : nullptr;
}

/// Reads coordinates in one pass. A number such as "1,234" is first taken with a decimal point, and is put
/// right at the end if the numbers that can be read only one way show that the file has decimal commas.
class Coordinates {
 public:
  Coordinates(const Reading& reading, const CityColumns& columns) : reading_(reading), columns_(columns) {}

  /// Of the current row, which is to be city number `city`.
  tour::City read(const Rows& rows, int city) {
    return {read(rows, columns_.x, {city, &tour::City::x}), read(rows, columns_.y, {city, &tour::City::y})};
  }

  void settle(std::vector<tour::City>& cities) const {
    if (unsettled_.empty() || (point_ != comma_ ? point_ : !anyComma_)) return;
    if (point_ || (!comma_ && columns_.rows.separator() != ';')) reading_.fail(firstLine_, firstQuestion_);
    for (const Unsettled& number : unsettled_) cities[number.city].*number.axis = number.withComma;
  }

 private:
  struct Unsettled {
    int city;
    double tour::City::*axis;
    double withComma;
  };

  double read(const Rows& rows, std::size_t column, Unsettled place) {
    const std::string_view cell = rows.cell(column);
    const LocalNumber number = LocalNumber::parse(cell);
    if (!number.valid()) return angleOrFail(rows, column);
    point_ = point_ || !number.withComma;
    comma_ = comma_ || !number.withPoint;
    anyComma_ = anyComma_ || cell.find(',') != std::string_view::npos;
    if (!number.ambiguous()) return number.withPoint ? *number.withPoint : *number.withComma;
    if (columns_.geographic) {  // no angle has thousands
      return std::abs(*number.withPoint) < std::abs(*number.withComma) ? *number.withPoint
                                                                       : *number.withComma;
    }
    if (unsettled_.empty()) {
      firstLine_ = rows.line();
      firstQuestion_ = fmt::format(
          "{} could be {} or {}; write the numbers with decimal points and without thousands separators",
          quote(cell), *number.withPoint, *number.withComma);
    }
    place.withComma = *number.withComma;
    unsettled_.push_back(place);
    return *number.withPoint;
  }

  double angleOrFail(const Rows& rows, std::size_t column) const {
    const std::string_view cell = rows.cell(column);
    if (columns_.geographic) {
      if (const std::optional<double> angle = parseAngle(cell, column == columns_.x ? "EW" : "NS"))
        return *angle;
    }
    const std::string name = columns_.label(column);
    reading_.fail(rows.line(), cell.empty()
                                   ? fmt::format("column {} is blank", name)
                                   : fmt::format("{} in column {} is not a number", quote(cell), name));
  }

  const Reading& reading_;
  const CityColumns& columns_;
  bool point_ = false;  ///< some number can only have a decimal point
  bool comma_ = false;
  bool anyComma_ = false;
  std::vector<Unsettled> unsettled_;
  std::int64_t firstLine_ = 0;
  std::string firstQuestion_;
};

/// Names that only count the rows say nothing.
bool areOwnPositions(const std::vector<std::string>& names) {
  for (int position = 0; const std::string& name : names) {
    if (parseCount(name) != ++position) return false;
  }
  return true;
}

}  // namespace

tour::Problem readCityTable(Reading& reading, std::string_view text,
                            const std::optional<ColumnChoice>& choice) {
  checkLineLengths(reading, text);
  const CityColumns columns = findCityColumns(reading, text, choice);
  tour::Problem problem{reading.fileName(),
                        columns.geographic ? tour::Rule::GreatCircle : tour::Rule::Euclidean};
  Coordinates coordinates(reading, columns);
  bool first = true;
  int count = 0;
  for (Rows rows = columns.rows; rows.next();) {
    if (++count % 4096 == 0)
      reading.progress(1 - static_cast<double>(rows.bytesLeft()) / static_cast<double>(text.size()));
    if (rows.isRemark() || rows.cells() == columns.header) continue;
    if (const char* kind = kindOfExtraRow(rows, columns, std::exchange(first, false))) {
      reading.warn(fmt::format("line {} was taken for a row of {}, not a city.", rows.line(), kind));
      continue;
    }
    if (rows.cells().size() > columns.width) {
      reading.fail(
          rows.line(),
          fmt::format("found {} columns where {} were expected; a cell that holds the separator needs quotes",
                      rows.cells().size(), columns.width));
    }
    addCity(reading, rows.line(), problem, coordinates.read(rows, problem.size()),
            columns.name ? cellText(rows.cell(*columns.name)) : "");
  }
  if (problem.cities.empty()) reading.fail("there are no cities under the header");
  coordinates.settle(problem.cities);
  if (areOwnPositions(problem.names)) problem.names = std::vector<std::string>();
  return problem;
}

bool isCityTable(Reading reading, std::string_view text) {
  const bool cities = unlessItFails([&] { return findCityColumns(reading, text, {}); }).has_value();
  const auto preview = reading.attachments.get<ColumnPreview>();
  return cities || (preview && preview->choice.geographic);
}

}  // namespace ks::app
