#pragma once

#include <QString>

#include "gpu/tour/problem.h"

namespace ks::app {

/// Of the one format that keeps the problem's rule: ".csv" for the exact rules, and ".tsp" for TSPLIB's.
const char* citySuffix(const tour::Problem& problem);

/// Writes a problem so that it reads back with the same distances and names, or throws Error and
/// leaves the file as it was.
void writeCities(const QString& path, const tour::Problem& problem);

}  // namespace ks::app
