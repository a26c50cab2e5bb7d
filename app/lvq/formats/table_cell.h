#pragma once

#include "app/io/local_number.h"

namespace ks::app {

/// Under either decimal mark. A per cent sign is dropped.
LocalNumber readNumber(std::string_view cell);
bool isNumberCell(std::string_view cell);

/// 1 for True and 0 for False, in any letter case.
std::optional<double> readSwitch(std::string_view cell);

/// Neither of those, nor a missing value.
bool isWordCell(std::string_view cell);

}  // namespace ks::app
