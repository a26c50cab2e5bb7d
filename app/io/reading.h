#pragma once

#include <QString>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "app/tour/formats/column_choice.h"
#include "gpu/filter/signal.h"
#include "gpu/runtime/error.h"
#include "gpu/tour/problem.h"

namespace ks::filter {
struct BankSpec;
}

namespace ks::lvq {
struct Dataset;
struct Model;
}  // namespace ks::lvq

namespace ks::app {

/// In the order of Input's alternatives.
enum class Workbench { Tour, Filter, Lvq };

using Input = std::variant<std::shared_ptr<const tour::Problem>, std::shared_ptr<const filter::Signal>,
                           std::shared_ptr<const lvq::Dataset>>;

inline Workbench workbenchOf(const Input& input) {
  return static_cast<Workbench>(input.index());
}

/// A tour from a file, to compare with.
struct KnownTour {
  std::string name;        ///< the file's
  std::vector<int> order;  ///< every city of the problem once, by its position from 0
  double length = 0;       ///< under the problem's rule and route
};

/// Lines to draw behind a geographic problem. x is longitude and y latitude, in degrees.
using Outline = std::vector<std::vector<tour::MapPoint>>;

/// How to read labelled vectors.
struct VectorOptions {
  QString testPath;          ///< empty: an IDX file's test pair is looked for by name
  std::string labelColumn;   ///< a title, a number from 1, "first", "last" or "none"; empty to work it out
  bool skipMissing = false;  ///< leave out rows with a missing value, and warn

  /// Read rows to be classified by this: its features in its order, its classes first, and labels optional.
  std::shared_ptr<const lvq::Model> model;

  std::vector<std::string> ignoredColumns;  ///< of a table: each a title, or a number from 1
};

/// What a load finds besides an Input, or in place of one. Each may be null.
struct Findings {
  std::shared_ptr<const KnownTour> tour;
  std::shared_ptr<const Outline> outline;
  std::shared_ptr<const ColumnPreview> table;  ///< also of a table that could not be read
  std::shared_ptr<const filter::BankSpec> bank;
  std::shared_ptr<const lvq::Model> model;
  bool missingValues = false;  ///< why the load failed; VectorOptions::skipMissing would get past it
};

/// One reading of one file: how a reader reports on it, and how it is stopped.
struct Reading {
  QString path;
  std::stop_token stop;
  std::function<void(double)> onProgress;  ///< from 0 to 1; may be empty
  std::vector<std::string> warnings;
  Findings findings;

  /// These name the file. `fail` throws Error.
  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void fail(std::int64_t line, const std::string& cause) const;
  void warn(const std::string& message);

  /// Also throws Cancelled, if asked to stop.
  void progress(double share) const;

  std::string fileName() const;
};

/// Which workbench a file is for, going by its content.
Workbench identify(const Reading& reading);

/// Cities are read with the defaults of CityOptions.
Input readInput(Reading& reading, Workbench workbench);

}  // namespace ks::app
