#pragma once

#include <QScopeGuard>
#include <map>

#include "app/io/reading.h"
#include "app/io/table_cell.h"
#include "app/io/table_preview.h"
#include "app/lvq/formats/vector_options.h"
#include "gpu/lvq/dataset.h"

// What the readers of labelled vectors share. Each reads one part: a main file, or a test file.

namespace ks::app {

struct PartOptions {
  const VectorOptions& user;
  const lvq::Schema* target = nullptr;  ///< the features that the part must have; null for a main file
  std::string* labelTitle = nullptr;    ///< a main table leaves it here, and its test table goes by it

  bool isTestFile() const { return target != nullptr && needsLabels(); }
  bool needsLabels() const { return user.model == nullptr; }
  const char* targetName() const { return needsLabels() ? "the training data" : "the model"; }
};

/// The class that a label names: 1.0, +1 and 1 are one class.
std::string className(std::string_view label, bool decimalComma = false);

/// Runs `read` as if `reading` were of another file, and as the stretch `from` to `to` of its progress.
template <class Read>
auto readAs(Reading& reading, const QString& path, double from, double to, const Read& read) {
  const auto restore = qScopeGuard([&reading, outer = reading.path, report = reading.onProgress] {
    reading.path = outer;
    reading.onProgress = report;
  });
  reading.path = path;
  if (reading.onProgress) {
    reading.onProgress = [=, report = reading.onProgress](double share) {
      report(from + share * (to - from));
    };
  }
  return read();
}

/// Fails the reading if a Dataset could not hold so many values.
void checkSize(const Reading& reading, double rows, double features, int valueBytes);

/// Fails the reading unless the target, if there is one, has that many.
void requireFeatures(const Reading& reading, const PartOptions& options, std::int64_t features);

/// The images that samples with these axes are, or all zero. Channels come last.
lvq::ImageShape imageShapeOf(std::span<const std::int64_t> sizes);

/// What the user's word for a column means: a position from 1, one of `titles`, "first" or "last". Throws
/// UsageError.
std::size_t chosenColumn(const Reading& reading, const std::string& choice, std::size_t columns,
                         std::span<const std::string> titles = {});

/// For a file that is no delimited text. That of a main file is left among the reading's attachments.
std::shared_ptr<TablePreview> makePreview(Reading& reading, std::vector<std::string> titles);
inline constexpr std::size_t kPreviewRows = 12;

/// Collects a part's rows, in bytes for as long as they fit, and within the limits of a Dataset.
class PartBuilder {
 public:
  PartBuilder(Reading& reading, const PartOptions& options, std::int64_t features);

  /// Checks the limits, and makes room. It does so again if a value turns out not to fit a byte.
  void expect(std::int64_t rows, int valueBytes);

  /// The position of a class, which is added if it is new. kNoLabel for an empty name.
  int labelOf(std::string_view name);
  bool knows(std::string_view name) const { return labels_.contains(name); }

  /// `line` is 0 in a file without lines.
  void add(std::span<const double> values, int label, std::int64_t line = 0);
  void add(std::span<const std::uint8_t> values, int label);
  void nameRow(std::string name) { part_.rowNames.push_back(std::move(name)); }

  /// For a row that lacks something: fails the reading, unless such rows are to be skipped.
  void skip(const std::string& place, const std::string& cause);

  /// Fails the reading if there are no rows. Classes are in the order in which they came.
  lvq::Dataset finish();

 private:
  Reading& reading_;
  bool skipMissing_;
  lvq::Dataset part_;
  std::map<std::string, int, std::less<>> labels_;
  std::int64_t expected_ = 0;
  std::int64_t skipped_ = 0;
  std::string firstSkipped_;
};

}  // namespace ks::app
