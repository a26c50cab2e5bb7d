#pragma once

#include <QString>
#include <span>
#include <string>

#include "gpu/tour/problem.h"

namespace ks::app {

struct TourFormat {
  const char* suffix;  ///< with its dot
  const char* title;   ///< for a file dialog
  bool needsGeography;
  std::string (*write)(const tour::Problem&, std::span<const int> order);

  bool suits(const tour::Problem& problem) const { return !needsGeography || problem.isGeographic(); }
};

/// The first line of the tour as CSV.
std::string tourTitles(const tour::Problem& problem);

/// The first is the default.
std::span<const TourFormat> tourFormats();

/// The format that the suffix of `path` names. Throws UsageError if there is none.
const TourFormat& tourFormatOf(const QString& path);

/// Also throws UsageError if the format does not suit the problem.
const TourFormat& tourFormatOf(const QString& path, const tour::Problem& problem);

/// Writes the file in the format of its suffix, or throws Error and leaves it as it was.
void exportTour(const QString& path, const tour::Problem& problem, std::span<const int> order);

}  // namespace ks::app
