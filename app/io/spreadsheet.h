#pragma once

#include "app/io/reading.h"

namespace ks::app {

/// Whether the file is xlsx, ods or xls, going by its content. Starts no program, and never fails.
bool isSpreadsheet(const Reading& reading);

/// One sheet as UTF-8 text with commas, decimal points and double quotes. Each row is there, and a blank one
/// is an empty line. It is the sheet that `reading.table` names, or else the first with data. Each call runs
/// GDAL twice or more.
std::string spreadsheetText(Reading& reading);

/// Keeps the text among the attachments, where the next `spreadsheetText` of this reading, and of each copy,
/// finds it.
void convertAhead(Reading& reading);

}  // namespace ks::app
