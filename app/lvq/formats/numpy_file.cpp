#include "app/lvq/formats/numpy_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QDir>
#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "app/io/file.h"
#include "app/io/packed_file.h"
#include "app/io/paths.h"
#include "app/io/text.h"
#include "app/io/zip_archive.h"
#include "app/lvq/formats/numpy_array.h"
#include "app/lvq/formats/numpy_names.h"
#include "app/lvq/formats/table_roles.h"

namespace ks::app {
namespace {

QString arrayNameOf(const QString& path) {
  static const QRegularExpression kSuffix(R"(\.np[yz](\.gz)?$)", QRegularExpression::CaseInsensitiveOption);
  QString name = QFileInfo(path).fileName();
  return name.contains(kSuffix) ? name.remove(kSuffix) : QString();
}

/// The arrays among which those of a file are looked for: its own if it has several, else its folder's.
class ArrayShelf {
 public:
  explicit ArrayShelf(const Reading& reading) : reading_(reading) {
    if (!isNpy(unpackedStart(reading, kSniffBytes))) {
      const ZipReader isSound(reading);
      members_ = namesInZip(reading);
    }
    for (const QString& member : members_) {
      if (member.endsWith(".npy")) names_ << member.chopped(4);
    }
    if (names_.size() > 1) return;
    members_.clear();
    names_.clear();
    const QFileInfo info(reading.path);
    for (const QString& file : filesIn(info.path())) {
      const QString name = arrayNameOf(file);
      if (!name.isEmpty() && files_.emplace(name, info.dir().filePath(file)).second) names_ << name;
    }
    files_[arrayNameOf(reading.path)] = reading.path;
  }

  bool isArchive() const { return !members_.isEmpty(); }
  const QStringList& names() const { return names_; }
  QString fileOf(const QString& name) const { return isArchive() ? reading_.path : files_.at(name); }
  std::string title(const QString& name) const {
    return quote((isArchive() ? name : QFileInfo(fileOf(name)).fileName()).toStdString());
  }

  static std::string listed(const QStringList& names) {
    constexpr int kMostListed = 8;
    std::vector<std::string> quoted;
    for (const QString& name : names.mid(0, kMostListed)) quoted.push_back(quote(name.toStdString()));
    return fmt::format("{}{}", fmt::join(quoted, ", "), names.size() > kMostListed ? ", …" : "");
  }

  /// `chosen` may be the user's name for the labels.
  QString samples(const QString& chosen) const {
    if (!isArchive()) return arrayNameOf(reading_.path);
    QStringList others = names_;
    others.removeOne(chosen);
    const QStringList found = numpySamplesIn(others);
    if (found.size() != 1) {
      reading_.fail(fmt::format(
          "it is not clear which of the NumPy arrays {} holds the samples; call it x, and the labels y",
          listed(names_)));
    }
    return found.front();
  }

  /// The reading must be of that array's file.
  NumpyArray open(const QString& name) const {
    if (!isArchive() && isNpy(unpackedStart(reading_, kSniffBytes)))
      return {reading_, "",
              [file = std::make_shared<PackedFile>(reading_)](qint64 count) { return file->read(count); }};
    const auto archive = std::make_shared<ZipReader>(reading_);
    if (!isArchive() && namesInZip(reading_).size() != 1) reading_.fail("this should be one NumPy array");
    archive->open(isArchive() ? members_.indexOf(name + ".npy") : 0);
    return {reading_, isArchive() ? name.toStdString() : "",
            [archive](qint64 count) { return archive->read(count); }};
  }

 private:
  const Reading& reading_;
  QStringList members_;  ///< of an archive of several arrays
  std::map<QString, QString> files_;
  QStringList names_;
};

/// Empty for NaN.
std::string classOfNumber(const NumpyArray& array, std::int64_t item, std::int64_t value) {
  const double number = array.number(item, value);
  if (!std::isfinite(number)) return {};
  if (number != std::floor(number))
    array.fail(
        fmt::format("gives sample {} the label {:g}, which is a measurement, not a class", item + 1, number));
  return fmt::format("{}", number + 0.0);
}

std::string classOfItem(const NumpyArray& labels, std::int64_t item) {
  if (labels.holdsText()) return className(labels.text(item));
  if (labels.itemValues() == 1) return classOfNumber(labels, item, 0);
  std::int64_t zeros = 0;
  std::int64_t set = -1;
  for (std::int64_t value = 0; value < labels.itemValues(); ++value) {
    zeros += labels.number(item, value) == 0 ? 1 : 0;
    if (labels.number(item, value) == 1) set = value;
  }
  if (set < 0 || zeros != labels.itemValues() - 1)
    labels.fail(fmt::format("has {} values for each label, and those of sample {} are not one 1 among zeros",
                            labels.itemValues(), item + 1));
  return std::to_string(set);
}

/// Where the labels are: in an array, in a column of the samples, or nowhere.
struct LabelPlace {
  QString array;
  std::optional<std::size_t> column;
};

LabelPlace findLabels(const Reading& reading, const PartOptions& options, const ArrayShelf& shelf,
                      const QString& name, const NumpyArray& samples) {
  const std::string& choice = options.user.labelColumn;
  QString chosen = QString::fromStdString(choice);
  if (!shelf.isArchive() && !arrayNameOf(chosen).isEmpty()) chosen = arrayNameOf(chosen);
  const bool flat = samples.itemShape().size() == 1;
  if (upperCase(choice) == "NONE" && !options.needsLabels()) return {};
  if (chosen != name && shelf.names().contains(chosen)) {
    const QString own = options.isTestFile() ? numpyLabelsFor(name, shelf.names()).value(0) : QString();
    return {own.isEmpty() ? chosen : own};
  }
  const bool featuresOnly = options.isTestFile() && samples.itemValues() == options.target->features;
  if (!choice.empty() && !featuresOnly) {
    if (flat) return {.column = chosenColumn(reading, choice, samples.itemValues())};
    throw UsageError(fmt::format("{}: there is no NumPy array {} for the labels", reading.path.toStdString(),
                                 quote(choice)));
  }
  const QStringList found = numpyLabelsFor(name, shelf.names());
  if (found.size() > 1)
    reading.fail(fmt::format("the NumPy arrays {} could each hold the labels", ArrayShelf::listed(found)),
                 {{"name one", "label"}});
  if (found.isEmpty() && options.needsLabels()) {
    if (!flat && samples.itemValues() == 1)
      samples.fail("has one value for each sample; if these are the labels, open the samples");
    samples.fail(shelf.isArchive() ? "has no labels among " + ArrayShelf::listed(shelf.names())
                                   : fmt::format("has no labels beside it, in a file such as {}",
                                                 quote(name.toStdString() + "_labels.npy")),
                 {{flat ? "name their array or their column" : "name their array", "label"}});
  }
  return {found.value(0)};
}

/// Each sample's class, as `builder` counts them.
std::vector<int> readLabelArray(Reading& reading, const ArrayShelf& shelf, const QString& name,
                                std::int64_t count, PartBuilder& builder) {
  return readAs(reading, shelf.fileOf(name), 0, 0, [&] {
    NumpyArray array = shelf.open(name);
    if (array.items() != count)
      array.fail(fmt::format("has {} labels, but there are {} samples", array.items(), count));
    if (array.holdsText() && array.itemValues() > 1) array.fail("has several labels for each sample");
    array.load();
    std::vector<int> labels(count);
    for (std::int64_t item = 0; item < count; ++item) {
      throwIfStopped(reading.stop);
      labels[item] = builder.labelOf(classOfItem(array, item));
    }
    return labels;
  });
}

/// The columns of samples that are flat, and the other arrays that might hold the labels.
std::shared_ptr<TablePreview> previewOf(Reading& reading, const ArrayShelf& shelf, const QString& name,
                                        const NumpyArray& samples) {
  constexpr int kMostOffered = 4;
  const std::int64_t width = samples.itemShape().size() == 1 ? samples.itemValues() : 0;
  auto preview = makePreview(reading, std::vector<std::string>(width));
  for (std::int64_t item = 0; item < std::min<std::int64_t>(samples.items(), kPreviewRows); ++item) {
    std::vector<std::string>& cells = preview->rows.emplace_back();
    for (std::int64_t at = 0; at < width; ++at)
      cells.push_back(fmt::format("{:g}", samples.number(item, at)));
  }
  const QString test = numpyTestFor(name, shelf.names());
  QStringList others = numpyLabelsFor(name, shelf.names()) + shelf.names();
  others.removeDuplicates();
  for (const QString& own :
       QStringList{name, test} + (test.isEmpty() ? QStringList() : numpyLabelsFor(test, shelf.names())))
    others.removeOne(own);
  for (const QString& other : others.mid(0, kMostOffered))
    preview->alternatives.push_back({"labels from " + shelf.title(other), "label", other.toStdString()});
  return preview;
}

}  // namespace

bool isNumpy(const QByteArray& start) {
  return isNpy(start) || firstZipName(start).endsWith(".npy");
}

lvq::Dataset readNumpy(Reading& reading, const PartOptions& options) {
  const ArrayShelf shelf(reading);
  QString name = shelf.samples(QString::fromStdString(options.user.labelColumn));
  const QString test =
      options.target != nullptr && shelf.isArchive() ? numpyTestFor(name, shelf.names()) : QString();
  if (!test.isEmpty()) name = test;
  NumpyArray samples = shelf.open(name);
  if (samples.holdsText()) samples.fail("holds text; if these are the labels, open the samples");
  samples.load();
  const auto preview = previewOf(reading, shelf, name, samples);
  const LabelPlace place = findLabels(reading, options, shelf, name, samples);
  std::erase_if(preview->alternatives,
                [&](const Remedy& other) { return other.value == place.array.toStdString(); });

  std::vector<std::size_t> columns(samples.itemValues());
  std::iota(columns.begin(), columns.end(), 0);
  const auto setAside = [&](std::size_t column, const char* role) {
    std::erase(columns, column);
    if (column < preview->roles.size()) preview->roles[column] = role;
  };
  for (const std::string& choice : options.user.ignoredColumns)
    setAside(chosenColumn(reading, choice, samples.itemValues()), kLeftOutRole);
  if (place.column) setAside(*place.column, kLabelRole);
  const std::int64_t leftOut = samples.itemValues() - std::ssize(columns);
  PartBuilder builder(reading, options, std::ssize(columns));
  const std::vector<int> labels = place.array.isEmpty()
                                      ? std::vector<int>()
                                      : readLabelArray(reading, shelf, place.array, samples.items(), builder);
  builder.expect(samples.items(), samples.holdsBytes() ? 1 : sizeof(double));

  std::vector<double> values(columns.size());
  std::vector<std::int64_t> kept;
  for (std::int64_t item = 0; item < samples.items(); ++item) {
    if (item % 256 == 0) reading.progress(static_cast<double>(item) / static_cast<double>(samples.items()));
    int label = labels.empty() ? lvq::kNoLabel : labels[item];
    if (place.column)
      label = builder.labelOf(classOfNumber(samples, item, static_cast<std::int64_t>(*place.column)));
    const char* lack = label == lvq::kNoLabel && options.needsLabels() ? "the label is missing" : nullptr;
    for (std::size_t at = 0; at < values.size(); ++at) {
      values[at] = samples.number(item, static_cast<std::int64_t>(columns[at]));
      if (std::isnan(values[at])) lack = "a value is NaN";
      if (std::abs(values[at]) > lvq::kMaxMagnitude)
        reading.fail(
            fmt::format("sample {}: a value is past the limit of ±{}", item + 1, lvq::kMaxMagnitude));
    }
    if (lack != nullptr) {
      builder.skip(fmt::format("sample {}", item + 1), lack);
      continue;
    }
    builder.add(values, label);
    kept.push_back(item);
  }
  if (std::ssize(kept) < samples.items()) {
    for (const std::int64_t item : kept) builder.nameRow(fmt::format("sample {}", item + 1));
  }

  std::string clause = shelf.isArchive() ? "NumPy, samples in " + shelf.title(name) : "NumPy";
  if (place.column) {
    clause += fmt::format(", labels in column {}", *place.column + 1);
  } else {
    clause += place.array.isEmpty() ? ", no labels" : ", labels in " + shelf.title(place.array);
  }
  reading.understood.push_back(clause);
  if (!options.user.ignoredColumns.empty())
    reading.understood.push_back(
        fmt::format("column {} left out", fmt::join(options.user.ignoredColumns, ", ")));
  lvq::Dataset part = builder.finish();
  if (leftOut == 0) part.schema.image = imageShapeOf(samples.itemShape());
  if (!test.isEmpty()) part.name = fmt::format("{} of {}", oneLine(test.toStdString()), part.name);
  return part;
}

QString numpyTestFile(const Reading& reading) {
  const ArrayShelf shelf(reading);
  const QStringList samples =
      shelf.isArchive() ? numpySamplesIn(shelf.names()) : QStringList{arrayNameOf(reading.path)};
  const QString test = numpyTestFor(samples.value(0), shelf.names());
  return test.isEmpty() ? test : shelf.fileOf(test);
}

QStringList numpyFilesWith(const QString& path) {
  const QString own = arrayNameOf(path);
  if (own.isEmpty()) return {};
  const Reading reading{path};
  const std::optional<ArrayShelf> shelf = unlessItFails([&] { return ArrayShelf(reading); });
  if (!shelf || shelf->isArchive()) return {};
  QStringList files = numpyLabelsFor(own, shelf->names());
  if (const QString test = numpyTestFor(own, shelf->names()); !test.isEmpty())
    files << test << numpyLabelsFor(test, shelf->names());
  for (QString& name : files) name = shelf->fileOf(name);
  return files;
}

}  // namespace ks::app
