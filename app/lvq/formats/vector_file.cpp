#include "app/lvq/formats/vector_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QFileInfo>
#include <map>
#include <utility>

#include "app/io/file.h"
#include "app/io/packed_file.h"
#include "app/io/paths.h"
#include "app/io/picture_format.h"
#include "app/io/spreadsheet.h"
#include "app/io/text.h"
#include "app/lvq/formats/arff_file.h"
#include "app/lvq/formats/class_order.h"
#include "app/lvq/formats/idx_file.h"
#include "app/lvq/formats/idx_names.h"
#include "app/lvq/formats/libsvm_file.h"
#include "app/lvq/formats/lvq_pak.h"
#include "app/lvq/formats/model_file.h"
#include "app/lvq/formats/numpy_file.h"
#include "app/lvq/formats/picture_folder.h"
#include "app/lvq/formats/pixel_grid.h"
#include "app/lvq/formats/vector_table.h"

namespace ks::app {
namespace {

/// What is read for a path that the user gave.
struct Sources {
  QString main;
  QString test;  ///< found by name; may be empty
};

Sources sourcesOf(const Reading& reading) {
  QString path = reading.path;
  if (isFolder(path)) {
    const SplitFolders split = findSplit(path);
    if (!split.training.isEmpty()) return {split.training, split.test};
    path = idxImagesIn(path);
    if (path.isEmpty()) return {reading.path};
  } else if (const QByteArray start = unpackedStart(reading, kSniffBytes); !isIdx(start)) {
    return {path, isNumpy(start) ? numpyTestFile(reading) : QString()};
  } else if (idxLabelsFor(path).isEmpty() && !idxImagesFor(path).isEmpty()) {
    path = idxImagesFor(path);  // the labels were opened
  }
  return {path, idxTestFor(path)};
}

void refuseColumnOptions(const Reading& reading, const PartOptions& options) {
  if (options.isTestFile() || (options.user.labelColumn.empty() && options.user.ignoredColumns.empty()))
    return;
  throw UsageError(reading.path.toStdString() +
                   ": a label and columns to ignore can be chosen only in a table, and this is not one");
}

std::string describeBinary(const Reading& reading, bool idx, const PartOptions& options) {
  if (!idx) return options.needsLabels() ? "pictures, labelled by their folders" : "pictures";
  const QString labels = QFileInfo(idxLabelsFor(reading.path)).fileName();
  return labels.isEmpty() ? "IDX, no labels" : "IDX, labels in " + quote(labels.toStdString());
}

lvq::Dataset readByContent(Reading& reading, const PartOptions& options) {
  const bool folder = isFolder(reading.path);
  const QByteArray start = folder ? QByteArray() : unpackedStart(reading, kSniffBytes);
  if (start.startsWith(kModelMark)) {
    reading.fail("this is a model, not samples",
                 {{"to classify a file, name that file, and give this one", "model"}});
  }
  if (isNumpy(start)) return readNumpy(reading, options);
  const bool picture = !folder && !looksLikeText(start) && isPictureFile(reading.path);
  if (picture && options.needsLabels())
    reading.fail("this is one picture; to train on pictures, open a folder with a subfolder for each class");
  if (folder || picture || isIdx(start)) {
    refuseColumnOptions(reading, options);
    reading.understood.push_back(describeBinary(reading, isIdx(start), options));
    return isIdx(start) ? readIdx(reading, options) : readPictureFolder(reading, options);
  }
  if (!looksLikeText(start) && !isSpreadsheet(reading) && reading.table.encoding.empty()) {
    reading.fail(foreignFormat(start).value_or(
        "this is not a file of labelled vectors: neither IDX, nor NumPy, nor text in "
        "UTF-8 or in UTF-16 with a byte-order mark"));
  }
  const std::string text = readText(reading);
  if (isArff(text)) return readArff(reading, text, options);
  const bool sparse = isLibsvm(text);
  if (!sparse && !isLvqPak(text)) return readVectorTable(reading, text, options);
  refuseColumnOptions(reading, options);
  if (sparse) return readLibsvm(reading, text, options);
  reading.understood.emplace_back("LVQ_PAK");
  return readLvqPak(reading, text, options);
}

/// If two classes differ only in capitals or closing punctuation, as after joining two files, a warning says
/// so.
void warnOfTwins(Reading& reading, std::span<const std::string> names, int known) {
  std::map<std::string, const std::string*> seen;
  for (int label = 0; label < std::ssize(names); ++label) {
    const std::string& name = names[label];
    const QString plain = QString::fromStdString(name.substr(0, name.find_last_not_of(".,;:! ") + 1));
    const auto [twin, fresh] = seen.emplace(plain.toCaseFolded().toStdString(), &name);
    if (fresh || plain.isEmpty() || label < known) continue;
    reading.warn(
        fmt::format("{} and {} differ only in capitals or punctuation, and were read as two classes.",
                    quote(*twin->second), quote(name)));
    return;
  }
}

void requireShape(const Reading& reading, const lvq::ImageShape& shape, const PartOptions& options) {
  const lvq::ImageShape& wanted = options.target->image;
  if (shape.rows == 0 || wanted.rows == 0 || shape == wanted) return;
  reading.fail(fmt::format("its images have {} × {} pixels, but those of {} have {} × {}", shape.columns,
                           shape.rows, options.targetName(), wanted.columns, wanted.rows));
}

/// Gives a part the target's schema, with any classes of its own at the end.
void adopt(Reading& reading, lvq::Dataset& part, const PartOptions& options) {
  const lvq::Schema& target = *options.target;
  requireShape(reading, part.schema.image, options);
  orderClasses(part, target.classNames);
  if (target.isImage()) part.schema.image = target.image;
  part.schema.featureNames = target.featureNames;
  const int unknown = part.schema.classes() - target.classes();
  if (unknown == 0) return;
  if (part.schema.classes() > lvq::kMaxClasses)
    reading.fail(fmt::format("with those of {}, there are more classes than the limit of {}",
                             options.targetName(), lvq::kMaxClasses));
  reading.warn(fmt::format("{} has no class {}{}, so such samples count as mistakes.", options.targetName(),
                           quote(part.schema.classNames[target.classes()]),
                           unknown > 1 ? fmt::format(" and lacks {} more", unknown - 1) : ""));
  warnOfTwins(reading, part.schema.classNames, target.classes());
}

/// A class of one sample, among large ones, is often a slip. If most are such, the labels are elsewhere.
void warnOfLoneSamples(Reading& reading, const lvq::Dataset& part) {
  constexpr int kFewestToAClass = 5;
  constexpr int kMany = 8;
  const int classes = part.schema.classes();
  std::vector<int> counts(classes);
  for (const int label : part.labels) ++counts[label];
  const auto lone = std::ranges::count(counts, 1);
  if (lone >= kMany && 2 * lone > classes) {
    reading.warn(fmt::format("{} of the {} classes have only one sample, so these may not be the labels.",
                             lone, classes));
    return;
  }
  if (lone == 0 || part.rows() < kFewestToAClass * classes) return;
  const auto first = std::ranges::find_if(part.labels, [&counts](int label) { return counts[label] == 1; });
  reading.warn(fmt::format(
      "{}the class {}{} only one sample.",
      part.lines.empty() ? "" : fmt::format("line {}: ", part.lines[first - part.labels.begin()]),
      quote(part.schema.classNames[*first]), lone > 1 ? fmt::format(" and {} more have", lone - 1) : " has"));
}

void checkClasses(Reading& reading, const lvq::Dataset& part) {
  const std::vector<std::string>& names = part.schema.classNames;
  if (names.size() < 2) {
    reading.fail(fmt::format("every sample has the label {}, and training needs at least two classes",
                             quote(names.front())));
  }
  warnOfTwins(reading, names, 0);
}

lvq::Dataset readPart(Reading& reading, const PartOptions& options) {
  lvq::Dataset part = readByContent(reading, options);
  if (!part.schema.isImage())
    part.schema.image = options.target != nullptr ? options.target->image : findImageShape(part);
  turnEmnistUpright(part);
  if (options.target != nullptr) {
    adopt(reading, part, options);
  } else {
    orderClasses(part, {});
    checkClasses(reading, part);
    warnOfLoneSamples(reading, part);
  }
  return part;
}

/// A list that only one part has is dropped.
template <class Value>
void appendList(std::vector<Value>& list, const std::vector<Value>& more) {
  if (list.empty() || more.empty()) return list.clear();
  list.resize(list.size() + more.size());
  std::ranges::copy_backward(more, list.end());
}

void appendTest(Reading& reading, lvq::Dataset& dataset, const VectorOptions& options,
                std::string labelTitle = {}) {
  std::vector<std::string> clauses = std::exchange(reading.understood, {});
  const auto restore = qScopeGuard([&] { reading.understood = std::move(clauses); });
  const lvq::Dataset test = readPart(reading, {options, &dataset.schema, &labelTitle});
  const bool inBytes = dataset.numbers.empty() && test.numbers.empty();
  checkSize(reading, dataset.rows() + test.rows(), dataset.schema.features, inBytes ? 1 : sizeof(double));
  if (inBytes) {
    dataset.bytes.reserve(dataset.bytes.size() + test.bytes.size());
    appendList(dataset.bytes, test.bytes);
  } else {
    std::vector<double>& numbers = dataset.numbers;
    numbers.reserve((dataset.labels.size() + test.labels.size()) * dataset.schema.features);
    numbers.insert(numbers.end(), dataset.bytes.begin(), dataset.bytes.end());
    numbers.insert(numbers.end(), test.bytes.begin(), test.bytes.end());
    numbers.insert(numbers.end(), test.numbers.begin(), test.numbers.end());
    dataset.bytes = std::vector<std::uint8_t>();
  }
  appendList(dataset.labels, test.labels);
  appendList(dataset.lines, test.lines);
  appendList(dataset.rowNames, test.rowNames);
  dataset.schema.classNames = test.schema.classNames;
  dataset.testName = test.name;
  dataset.testRows = test.rows();
  clauses.push_back(reading.understood.empty() ? "tested on " + quote(test.name)
                                               : fmt::format("tested on {} ({})", quote(test.name),
                                                             fmt::join(reading.understood, "; ")));
}

/// Of a folder with both parts, it is the test part that is wanted.
QString testSourceOf(Reading& reading, const QString& path) {
  const Sources sources = readAs(reading, path, 0, 0, [&reading] { return sourcesOf(reading); });
  return isFolder(path) && !sources.test.isEmpty() ? sources.test : sources.main;
}

void dropTestRows(lvq::Dataset& dataset) {
  const std::size_t rows = dataset.mainRows();
  const auto keep = [](auto& list, std::size_t count) { list.resize(std::min(list.size(), count)); };
  keep(dataset.bytes, rows * dataset.schema.features);
  keep(dataset.numbers, rows * dataset.schema.features);
  keep(dataset.labels, rows);
  keep(dataset.lines, rows);
  keep(dataset.rowNames, rows);
  dataset.testRows = 0;
  dataset.testName.clear();
}

}  // namespace

lvq::Dataset readVectors(Reading& reading, const VectorOptions& options) {
  if (options.model) {
    const QString path = testSourceOf(reading, reading.path);
    if (path != reading.path)
      reading.warn(fmt::format("its {} was read.", quote(QFileInfo(path).fileName().toStdString())));
    return readAs(reading, path, 0, 1, [&] { return readPart(reading, {options, &options.model->schema}); });
  }

  const Sources sources = sourcesOf(reading);
  const bool chosen = !options.testPath.isEmpty();
  const QString testPath = chosen ? testSourceOf(reading, options.testPath) : sources.test;
  const double share = testPath.isEmpty() ? 1 : 0.85;
  std::string labelTitle;
  lvq::Dataset dataset = readAs(reading, sources.main, 0, share, [&] {
    return readPart(reading, {options, nullptr, &labelTitle});
  });
  if (isFolder(sources.main)) dataset.name = reading.fileName();
  if (testPath.isEmpty()) return dataset;
  try {
    readAs(reading, testPath, share, 1, [&] { appendTest(reading, dataset, options, labelTitle); });
  } catch (const Error& error) {
    if (chosen || isOfMissingValues(error)) throw;
    reading.warn(fmt::format("its test set is not used: {}.", error.what()));
  }
  return dataset;
}

void adaptSample(lvq::Dataset& sample, Reading& reading, const VectorOptions& options) {
  if (!options.model && options.testPath.isEmpty()) return;
  dropTestRows(sample);
  if (!options.model) {
    readAs(reading, testSourceOf(reading, options.testPath), 0, 1,
           [&] { appendTest(reading, sample, options); });
    return;
  }
  readAs(reading, QString::fromStdString(sample.name), 0, 1, [&] {
    const PartOptions part{options, &options.model->schema};
    requireFeatures(reading, part, sample.schema.features);
    adopt(reading, sample, part);
  });
}

QStringList vectorInputs(const QString& path) {
  const QString images = isFolder(path) ? idxImagesIn(path) : idxImagesFor(path);
  QStringList inputs = QStringList{path} + numpyFilesWith(path);
  for (const QString& main : {path, images}) {
    if (idxLabelsFor(main).isEmpty()) continue;
    const QString test = idxTestFor(main);
    inputs << main << idxLabelsFor(main) << test << idxLabelsFor(test);
  }
  inputs.removeAll(QString());
  return inputs;
}

}  // namespace ks::app
