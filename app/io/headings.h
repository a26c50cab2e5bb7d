#pragma once

#include <QString>
#include <optional>
#include <string_view>

namespace ks::app {

enum Role { kX, kY, kLongitude, kLatitude, kOther };

/// The coordinate that a heading such as "X (m)" or "Latitude" stands for.
Role roleOf(std::string_view heading);

/// The coordinate that one word of a heading such as "stop_lat" hints at.
Role hintOf(std::string_view heading);

/// How well a heading suits the cities' names: 0 is best, and kIdRank is a mere number for each row.
std::optional<int> nameRank(std::string_view heading);
inline constexpr int kIdRank = 3;

/// In lower case, without units, and with one space between words: "classID (raw)" gives "class id".
QString plainHeading(std::string_view heading);

/// Whether a cell is what a spreadsheet's last row starts with, such as "Total".
bool announcesTotals(std::string_view cell);

/// Whether two headings are the same but for case.
bool sameHeading(std::string_view one, std::string_view other);

}  // namespace ks::app
