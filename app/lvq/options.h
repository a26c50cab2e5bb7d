#pragma once

// How labelled vectors are read.

#include "app/lvq/formats/vector_options.h"
#include "app/session/load_request.h"

namespace ks::app {

// clang-format off
inline constexpr InputOption kTestOption{"test", InputOption::Type::File, "FILE",
    "Test on these samples. [the input's own test part, or a held-out share]", "test_file"};
inline constexpr InputOption kLabelOption{"label", InputOption::Type::Text, "COLUMN",
    "The labels: a title, a position from 1, first, last, none, or a NumPy array's name. [auto]", "label"};
inline constexpr InputOption kIgnoreOption{"ignore", InputOption::Type::Texts, "COLUMN",
    "Leave a table's column out, by title or position from 1.", "ignore"};
inline constexpr InputOption kFeatureOption{"feature", InputOption::Type::Texts, "COLUMN",
    "Keep a table's column as a feature, though it looks like an identifier or a remark.", "feature"};
inline constexpr InputOption kSkipMissingOption{"skip-missing", InputOption::Type::Switch, "",
    "Leave out samples that lack a value, in place of refusing the file.", "skip_missing"};
inline constexpr InputOption kModelOption{.name = "model", .type = InputOption::Type::File, .placeholder = "FILE",
    .help = "Classify the input with this saved model or .cod file, in place of training.", .key = "model_file",
    .inRaces = false, .inLessons = false};
// clang-format on

inline constexpr const char* kVectorPatterns =
    "*.csv *.tsv *.xlsx *.ods *.txt *.data *.dat *.arff *.libsvm *.svm *.npy *.npz *.cod *.gz *.idx* *ubyte";
inline constexpr const char* kModelPatterns = "*.ksmodel *.cod";

inline VectorOptions vectorOptionsOf(const LoadRequest& request) {
  return {request.file(kTestOption),        request.text(kLabelOption),   request.has(kSkipMissingOption),
          request.readFor.as<lvq::Model>(), request.texts(kIgnoreOption), request.texts(kFeatureOption)};
}

}  // namespace ks::app
