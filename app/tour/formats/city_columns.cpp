#include "app/tour/formats/city_columns.h"

#include <fmt/format.h>

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "app/io/headings.h"
#include "app/io/text.h"
#include "app/tour/formats/distance_table.h"

namespace ks::app {
namespace {

using Place = std::optional<std::size_t>;
using ColumnsByRole = std::array<Columns, kOther + 1>;

/// The columns as far as the table itself tells.
struct Guess {
  CityColumns columns;
  std::string doubt;          ///< why they cannot be used without asking
  std::string remark;         ///< what to say if they are used
  bool orderInDoubt = false;  ///< of the two coordinates in one cell
};

template <class Test>
Columns columnsWhere(const Table& table, const Test& test) {
  Columns columns;
  for (std::size_t column = 0; column < table.width(); ++column) {
    if (test(column)) columns.push_back(column);
  }
  return columns;
}

/// Whether most of the column's cells pass.
template <class Test>
bool mostly(const Table& table, std::size_t column, const Test& test) {
  return 2 * std::ranges::count_if(table.sample(), [&](const Cells& row) { return test(row[column]); }) >
         std::ssize(table.sample());
}

Columns numberColumns(const Table& table) {
  return columnsWhere(table, [&](std::size_t column) { return mostly(table, column, isNumberCell); });
}

bool holdsPairs(const Table& table, std::size_t column) {
  return table.traits(column).isText() &&
         mostly(table, column, [](std::string_view cell) { return CellPair::parse(cell).has_value(); });
}

/// The largest first and second values of a column of pairs, or the largest of two columns.
std::array<double, 2> extents(const Table& table, std::size_t one, std::size_t other) {
  std::array<double, 2> most{};
  for (const Cells& row : table.sample()) {
    const CellPair pair =
        one == other ? CellPair::parse(row[one]).value_or(CellPair()) : CellPair{{row[one], row[other]}};
    for (const int at : {0, 1})
      most[at] = std::max(most[at], std::abs(table.number(pair.parts[at]).value_or(0)));
  }
  return most;
}

/// Finds the minutes, the seconds and the hemisphere beside the degrees, or under a like title.
void findParts(const Table& table, CityColumns& columns) {
  static const QRegularExpression kMinutes(R"((^| )(m|mm|mins?|minute[ns]?)( |$))");
  static const QRegularExpression kSeconds(R"((^| )(s|ss|secs?|seconds?|sekunden?)( |$))");
  static const QRegularExpression kHemisphere(R"(hem|dir|ref|card|^(n ?s|[eo] ?[wo])$)");
  static const QRegularExpression kNegated(R"([(\[° ](S|W|[Ss]outh|[Ww]est)[)\]]?$)");
  bool titled = true;
  for (auto [axis, role, letters] :
       {std::tuple(&columns.x, kLongitude, "EWO"), std::tuple(&columns.y, kLatitude, "NS")}) {
    const auto first = [&, own = role](std::size_t next, const auto& test) {
      const Columns found = columnsWhere(table, [&](std::size_t column) {
        return column != columns.x.main && column != columns.y.main &&
               test(column, column == next || hintOf(table.title(column)) == own);
      });
      return found.empty() ? Place() : Place(found.front());
    };
    const auto part = [&](std::size_t before, const QRegularExpression& words) {
      return first(before + 1, [&](std::size_t column, bool near) {
        return near && table.traits(before).isWhole() && plainHeading(table.title(column)).contains(words);
      });
    };
    axis->minutes = part(axis->main, kMinutes);
    if (axis->minutes) axis->seconds = part(*axis->minutes, kSeconds);
    const auto isLetter = [two = std::string_view(letters)](std::string_view cell) {
      const std::string word = upperCase(cell);
      return (word.size() == 1 || word == "NORTH" || word == "SOUTH" || word == "EAST" || word == "WEST") &&
             two.find(word.front()) != std::string_view::npos;
    };
    axis->hemisphere = first(axis->seconds.value_or(axis->minutes.value_or(axis->main)) + 1,
                             [&](std::size_t column, bool near) {
                               return (near || (table.title(column).empty() && column + 1 == axis->main) ||
                                       plainHeading(table.title(column)).contains(kHemisphere)) &&
                                      mostly(table, column, isLetter);
                             });
    axis->letters = std::string(letters, 2);
    axis->negated =
        !axis->hemisphere && QString::fromStdString(std::string(table.title(axis->main))).contains(kNegated);
    if (axis->hemisphere && role == kLongitude) {
      // O is Ost beside W, and Oeste or Ouest beside E.
      const auto has = [&, column = *axis->hemisphere](const char* letter) {
        return std::ranges::any_of(table.sample(),
                                   [&](const Cells& row) { return upperCase(row[column]) == letter; });
      };
      if (has("O") && has("E") != has("W")) axis->letters = has("E") ? "EO" : "OW";
    }
    const std::string_view title = axis->hemisphere ? table.title(*axis->hemisphere) : "";
    titled =
        titled && (!axis->hemisphere || hintOf(title) == role || plainHeading(title).contains(kHemisphere));
  }
  // On one side only, these are more likely a stop's duration and a sales region.
  if (!columns.x.minutes || !columns.y.minutes)
    columns.x.minutes = columns.y.minutes = columns.x.seconds = columns.y.seconds = {};
  if (!titled && (!columns.x.hemisphere || !columns.y.hemisphere))
    columns.x.hemisphere = columns.y.hemisphere = {};
}

std::optional<Guess> findByTitles(const Table& table, Role (*roleFor)(std::string_view)) {
  ColumnsByRole found;
  for (std::size_t column = 0; column < table.width(); ++column) {
    if (roleFor == roleOf || mostly(table, column, isValueCell))
      found[roleFor(table.title(column))].push_back(column);
  }
  const bool planar = !found[kX].empty() && !found[kY].empty();
  const bool geographic = !found[kLongitude].empty() && !found[kLatitude].empty();
  if (!planar && !geographic) return std::nullopt;
  const Columns& xs = found[geographic ? kLongitude : kX];
  const Columns& ys = found[geographic ? kLatitude : kY];
  const auto degrees = [&](const Columns& all) {
    const auto first =
        std::ranges::find_if(all, [&](std::size_t column) { return mostly(table, column, isValueCell); });
    return AxisColumns{first != all.end() ? *first : all.front()};
  };
  Guess guess{{degrees(xs), degrees(ys), geographic}};
  if (geographic) findParts(table, guess.columns);
  for (const auto& [all, axis] : {std::pair(xs, guess.columns.x), std::pair(ys, guess.columns.y)}) {
    for (const std::size_t column : all) {
      if (std::ranges::count(axis.all(), column) == 0)
        guess.doubt = fmt::format("columns {} and {} could both be the same coordinate",
                                  table.name(axis.main), table.name(column));
    }
  }
  if (planar && geographic) guess.remark = "the latitude and longitude columns were used, not x and y";
  if (!geographic && roleFor != roleOf && numberColumns(table).size() > 3)  // "size_x" need not be a position
    guess.remark =
        fmt::format("columns {} and {} were read as x and y", table.name(xs.front()), table.name(ys.front()));
  return guess;
}

std::optional<Guess> findByTitles(const Table& table) {
  std::optional<Guess> guess = findByTitles(table, roleOf);
  return guess ? guess : findByTitles(table, hintOf);
}

/// Well-known text has the longitude first, and a web map copies the latitude first.
std::optional<Guess> findPairs(const Table& table) {
  static const QRegularExpression kLongitudeFirst("(lon|lng).*lat");
  static const QRegularExpression kPlanar("^x ?,? ?y$");
  const Columns pairs = columnsWhere(table, [&](std::size_t column) { return holdsPairs(table, column); });
  if (pairs.empty()) return std::nullopt;
  const std::size_t column = pairs.front();
  const QString title = QString::fromStdString(std::string(table.title(column))).toLower();
  const auto [first, second] = extents(table, column, column);
  const auto pairsAre = [&](const auto& test) {
    return mostly(table, column,
                  [&](std::string_view cell) { return test(CellPair::parse(cell).value_or(CellPair())); });
  };
  const bool surelyXFirst =
      title.contains(kLongitudeFirst) || first > 90 || pairsAre([](const CellPair& pair) {
        return pair.order == CellPair::Order::XFirst || !parseAngle(pair.parts[0], "NS");
      });
  const bool listed = second <= 90 && !title.contains("lat") && pairsAre([](const CellPair& pair) {
                        return pair.order == CellPair::Order::LikelyXFirst;
                      });
  const bool xFirst = surelyXFirst || listed;
  const bool whole = !title.contains("lat") && pairsAre([](const CellPair& pair) {
    return parseCount(pair.parts[0]) && parseCount(pair.parts[1]);
  });
  const bool geographic =
      std::max(first, second) <= 180 && (xFirst ? second : first) <= 90 && !whole && !title.contains(kPlanar);
  Guess guess{{{column}, {column}, geographic, geographic && !xFirst}};
  guess.orderInDoubt = geographic && listed && !surelyXFirst;
  if (pairs.size() > 1)
    guess.doubt = fmt::format("columns {} could each hold the positions", table.names(pairs));
  if (std::ranges::count_if(numberColumns(table),
                            [&](std::size_t other) { return table.traits(other).isFractional(); }) > 1)
    guess.remark = fmt::format("the positions were taken from column {}, and not from the columns of numbers",
                               table.name(column));
  return guess;
}

Guess findByNumbers(const Reading& reading, const Table& table) {
  Columns numbers = numberColumns(table);
  if (const Place from = findPairList(table)) {
    reading.fail(
        fmt::format("columns {} and {} list pairs of places, so this is a distance matrix in long form; "
                    "pivot it to a square table",
                    table.name(*from), table.name(*from + 1)));
  }
  if (numbers.size() < 2)
    numbers = columnsWhere(table, [&](std::size_t column) { return table.traits(column).numbers > 0; });
  const std::size_t count = numbers.size();
  if (count < 2)
    reading.fail("no two columns hold coordinates; head the coordinate columns x and y, or lat and lon");
  if (count > 2 && countsRows(table.firstRows(), numbers.front())) numbers.erase(numbers.begin());

  // Of several, the first two side by side with fractions are most like coordinates.
  const auto hasMark = [&table](std::size_t column) {
    return std::ranges::any_of(table.sample(), [column](const Cells& row) {
      return row[column].find_first_of(".,") != std::string_view::npos;
    });
  };
  auto pair = std::ranges::adjacent_find(
      numbers, [&](std::size_t one, std::size_t next) { return hasMark(one) && hasMark(next); });
  if (pair == numbers.end()) pair = numbers.begin();
  Guess guess{{{pair[0]}, {pair[1]}}};
  if (numbers.size() > 2) {
    guess.doubt = fmt::format("{} columns hold numbers", count);
  } else if (!columnsWhere(table, [&](std::size_t column) {
                return roleOf(table.title(column)) != kOther;
              }).empty()) {
    guess.doubt = "the header names only one coordinate";
  } else if (table.hasTitles()) {
    guess.remark = fmt::format(
        "no columns are headed x and y, or lat and lon, so columns {} and {} were read as x and y",
        pair[0] + 1, pair[1] + 1);
  }
  return guess;
}

/// Latitudes and longitudes without their titles, as in "48°51'N".
std::optional<Guess> findByHemispheres(const Table& table) {
  const auto holding = [&table](const char* own, const char* other) {
    return columnsWhere(table, [&](std::size_t column) {
      return table.traits(column).isText() && mostly(table, column, [&](std::string_view cell) {
               return isValueCell(cell) && parseAngle(cell, own) && !parseAngle(cell, other);
             });
    });
  };
  const Columns xs = holding("EW", "NS");
  const Columns ys = holding("NS", "EW");
  return xs.size() == 1 && ys.size() == 1 ? std::optional(Guess{{{xs.front()}, {ys.front()}, true}})
                                          : std::nullopt;
}

std::size_t requireColumn(const Table& table, const Column& column) {
  if (const int* position = std::get_if<int>(&column)) {
    if (std::cmp_greater_equal(*position, table.width())) table.failOnColumn(std::to_string(*position + 1));
    return *position;
  }
  const Place found = table.find(std::get<std::string>(column));
  if (!found) table.failOnColumn(quote(std::get<std::string>(column)));
  return *found;
}

Guess findAsChosen(const Reading& reading, const Table& table, const ColumnChoice& choice) {
  CityColumns columns{
      {requireColumn(table, choice.x)}, {requireColumn(table, choice.y)}, choice.geographic, choice.yFirst};
  if (columns.isPair() && !holdsPairs(table, columns.x.main)) {
    throw UsageError(fmt::format("{}: column {} holds no pairs, so the two coordinates need two columns",
                                 reading.path.toStdString(), table.name(columns.x.main)));
  }
  if (columns.geographic && !columns.isPair()) findParts(table, columns);
  return {columns};
}

/// The column with the likeliest title; else the first with words that mostly differ; else one of
/// identifiers.
Place findNames(const Table& table, const CityColumns& columns) {
  constexpr double kRankByLooks = kIdRank - 0.5;
  Place best;
  double bestRank = kIdRank + 1;
  for (std::size_t column = 0; column < table.width(); ++column) {
    if (std::ranges::count(columns.x.all(), column) + std::ranges::count(columns.y.all(), column) > 0)
      continue;
    double rank = nameRank(table.title(column)).value_or(kIdRank + 1);
    const ColumnTraits& held = table.traits(column);
    if (std::min(rank, bestRank) > kRankByLooks && 2 * held.numbers < held.filled &&
        !table.repetition(column).repeats() && !holdsPairs(table, column))
      rank = kRankByLooks;
    if (rank < bestRank) std::tie(best, bestRank) = std::pair(column, rank);
  }
  return best;
}

/// The same columns as degrees, if their values are within range and as fine as a map gives them.
std::optional<CityColumns> asDegrees(const Table& table, CityColumns columns) {
  const auto isFine = [](std::string_view cell) {
    return cell.size() - std::min(cell.find_last_of(".,"), cell.size()) > 4;
  };
  if (columns.geographic || columns.isPair() || !mostly(table, columns.x.main, isFine) ||
      !mostly(table, columns.y.main, isFine))
    return std::nullopt;
  auto [x, y] = extents(table, columns.x.main, columns.y.main);
  if (y > 90 ||
      (roleOf(table.title(columns.x.main)) != kX && x <= 90)) {  // a bare list has the latitude first
    std::swap(columns.x, columns.y);
    std::swap(x, y);
  }
  columns.geographic = true;
  return x <= 180 && y <= 90 && std::max(x, y) > 1 ? std::optional(columns) : std::nullopt;
}

void showRoles(Table& table, const CityColumns& columns) {
  if (columns.name) table.setRole(*columns.name, kCityRoles[kNameRole]);
  table.setRole(columns.x.main, kCityRoles[columns.geographic ? kLongitudeRole : kXRole]);
  table.setRole(columns.y.main, kCityRoles[columns.geographic ? kLatitudeRole : kYRole]);
  if (columns.isPair())
    table.setRole(columns.x.main,
                  kCityRoles[columns.geographic ? (columns.yFirst ? kLatLonRole : kLonLatRole) : kXyRole]);
}

}  // namespace

Columns AxisColumns::all() const {
  Columns columns{main};
  for (const Place& part : {minutes, seconds, hemisphere}) {
    if (part) columns.push_back(*part);
  }
  return columns;
}

ColumnChoice CityColumns::choice() const {
  return {static_cast<int>(x.main), static_cast<int>(y.main), geographic,
          name ? static_cast<int>(*name) : ColumnChoice::kNoColumn, yFirst};
}

bool namesCoordinates(const Table& table) {
  return findByTitles(table).has_value();
}

CityColumns findCityColumns(Reading& reading, Table& table, const std::optional<ColumnChoice>& choice) {
  std::optional<Guess> guess = choice ? findAsChosen(reading, table, *choice) : findByTitles(table);
  if (!guess) guess = findPairs(table);
  if (!guess) guess = findByHemispheres(table);
  if (!guess) guess = findByNumbers(reading, table);
  CityColumns& columns = guess->columns;
  if (!choice || !choice->name) {
    columns.name = findNames(table, columns);
  } else if (*choice->name != Column(ColumnChoice::kNoColumn)) {
    columns.name = requireColumn(table, *choice->name);
  }
  showRoles(table, columns);

  const std::string both = columns.isPair() ? "column " + table.name(columns.x.main)
                                            : fmt::format("columns {} and {}", table.name(columns.x.main),
                                                          table.name(columns.y.main));
  Remedies remedies{{"take " + both, "columns", columns.choice().text()}};
  if (!guess->doubt.empty()) {
    const CityColumns degrees{columns.y, columns.x, true, false, columns.name};
    if (!columns.geographic)
      remedies.push_back({"take them as latitude and longitude", "columns", degrees.choice().text()});
    table.ask(table.headerLine(), guess->doubt, remedies);
  }
  if (!columns.geographic && !columns.isPair()) table.settleDecimalMark({columns.x.main, columns.y.main});
  CityColumns swapped = columns;
  swapped.yFirst = !columns.yFirst;
  const Remedy swap{columns.yFirst ? "read the longitude first" : "read the latitude first", "columns",
                    swapped.choice().text()};
  if (guess->orderInDoubt) {
    table.query(both + " was read with the longitude first, as in GeoJSON, but may have the latitude first",
                {swap});
  } else if (columns.isPair() && columns.geographic) {
    table.offer(swap);
  }
  if (const std::optional<CityColumns> degrees = choice ? std::nullopt : asDegrees(table, columns)) {
    table.query(both + " were read as x and y on a plane, but look like degrees",
                {{fmt::format("read column {} as the latitude", table.name(degrees->y.main)), "columns",
                  degrees->choice().text()}});
  } else if (!guess->remark.empty()) {
    reading.warn(guess->remark + ".", {{"confirm or change that", "columns", remedies.front().value}});
  }
  return columns;
}

ColumnChoice choiceOfRoles(std::span<const std::string> roles) {
  static constexpr std::array kKeys{"", "name", "x", "y", "lon", "lat", "xy", "latlon", "lonlat"};
  if (std::ranges::count(roles, kCityRoles[kDistanceRole]) > 0) return {.matrix = true};
  std::string text = std::ranges::count(roles, kCityRoles[kNameRole]) > 0 ? "" : "name=0,";
  for (std::size_t column = 0; column < roles.size(); ++column) {
    const std::size_t role = std::ranges::find(kCityRoles, roles[column]) - kCityRoles.begin();
    if (role > 0 && role < kKeys.size()) text += fmt::format("{}={},", kKeys[role], column + 1);
  }
  const std::optional<ColumnChoice> choice = unlessItFails([&] { return ColumnChoice::parse(text); });
  if (!choice)
    throw UsageError(
        "choose one column for x and one for y, or one for the longitude and one for the latitude");
  return *choice;
}

void yieldRoles(std::span<std::string> roles, std::size_t changed) {
  const auto roleAt = [&roles](std::size_t column) {
    return (std::ranges::find(kCityRoles, roles[column]) - kCityRoles.begin()) % kCityRoles.size();
  };
  const auto isWhole = [](std::size_t role) { return role >= kXyRole; };  // it needs no second column
  const std::size_t own = roleAt(changed);
  for (std::size_t column = 0; own != kOtherRole && column < roles.size(); ++column) {
    const std::size_t other = roleAt(column);
    const bool bothPlace = own > kNameRole && other > kNameRole;
    if (column != changed && (other == own || (bothPlace && (isWhole(own) || isWhole(other)))))
      roles[column].clear();
  }
}

}  // namespace ks::app
