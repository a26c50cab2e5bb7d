#pragma once

#include "app/io/wording.h"
#include "app/lvq/formats/vector_file.h"
#include "tests/support/fixtures.h"

namespace ks::test {

/// A reading of labelled vectors, whether it succeeded or not.
struct Vectors {
  explicit Vectors(const QString& path, const app::VectorOptions& options = {}) {
    app::Reading reading{path};
    try {
      set = app::readVectors(reading, options);
    } catch (const Error& failure) {
      error = QString::fromStdString(app::inTerminalWords(failure.message()));
      missingValues = app::isOfMissingValues(failure);
    }
    for (const std::string& warning : app::inTerminalWords(reading.warnings))
      warnings += QString::fromStdString(warning) + '\n';
  }

  /// Each row's values and class, as in "1.5 2=oak|3 4=elm"; or the error.
  QString rows() const {
    QStringList texts;
    for (int row = 0; row < set.rows(); ++row) {
      QStringList values;
      for (const double value : set.sample(row)) values << QString::number(value, 'g', 12);
      const int label = set.labels[row];
      texts << values.join(' ') + '=' + (label == lvq::kNoLabel ? "" : set.schema.classNames[label].c_str());
    }
    return error + texts.join('|');
  }

  QString classes() const {
    QStringList names;
    for (const std::string& name : set.schema.classNames) names << QString::fromStdString(name);
    return error + names.join('|');
  }

  lvq::Dataset set;
  QString error;
  QString warnings;
  bool missingValues = false;
};

}  // namespace ks::test
