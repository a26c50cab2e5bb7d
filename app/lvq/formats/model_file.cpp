// Our format is a line with its name and version, a line of JSON, the numbers in little-endian binary, and a
// CRC-32 of all that. docs/reference/files.md describes it. Every later release must read what this one
// writes.

#include "app/lvq/formats/model_file.h"

#include <fmt/format.h>
#include <zlib.h>

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QtEndian>
#include <cmath>
#include <set>

#include "app/io/file.h"
#include "app/io/packed_file.h"
#include "app/io/paths.h"
#include "app/io/text.h"
#include "app/lvq/formats/lvq_pak.h"
#include "app/lvq/formats/vector_file.h"

namespace ks::app {
namespace {

constexpr int kModelVersion = 1;
constexpr qint64 kMostDescriptionBytes = 64 << 20;
constexpr double kLargestScaled = 1e13;  // its square fits a float many times over

bool isCodebookPath(const QString& path) {
  return path.endsWith(".cod", Qt::CaseInsensitive);
}

uLong checksum(uLong before, const void* bytes, std::size_t count) {
  return count == 0 ? before : crc32_z(before, static_cast<const Bytef*>(bytes), count);
}

QJsonArray arrayOf(const std::vector<std::string>& names) {
  QJsonArray array;
  for (const std::string& name : names) array.append(QString::fromStdString(name));
  return array;
}

QByteArray describe(const lvq::Model& model) {
  const lvq::Schema& schema = model.schema;
  QJsonArray labels;
  for (const int label : model.labels) labels.append(label);
  const QJsonObject description{
      {"algorithm", std::string(lvq::describe(model.algorithm).name).c_str()},
      {"features", schema.features},
      {"image", QJsonArray{schema.image.rows, schema.image.columns, schema.image.channels}},
      {"feature_names", arrayOf(schema.featureNames)},
      {"class_names", arrayOf(schema.classNames)},
      {"labels", labels},
      {"rank", model.rank()}};
  return QJsonDocument(description).toJson(QJsonDocument::Compact);
}

template <class Number>
void append(QByteArray& bytes, const std::vector<Number>& numbers) {
  if (numbers.empty()) return;
  const qsizetype at = bytes.size();
  bytes.resize(at + numbers.size() * sizeof(Number));
  qToLittleEndian<Number>(numbers.data(), std::ssize(numbers), bytes.data() + at);
}

class ModelReader {
 public:
  explicit ModelReader(const Reading& reading) : reading_(reading), file_(reading) {}

  lvq::Model read() {
    readVersion();
    const QJsonObject description = QJsonDocument::fromJson(line(kMostDescriptionBytes)).object();
    require(!description.isEmpty(), "its description is not JSON");
    lvq::Model model{readSchema(description), readAlgorithm(description["algorithm"])};
    for (const auto label : description["labels"].toArray())
      model.labels.push_back(whole(label, "labels", 0, model.schema.classes() - 1));
    require(model.size() >= 1 && model.size() <= lvq::kMaxPrototypes,
            "the number of prototypes is out of range");
    const bool projects = model.algorithm == lvq::Algorithm::Gmlvq;
    const qint64 rank = whole(description["rank"], "rank", projects ? 1 : 0, projects ? lvq::kMaxRank : 0);

    const qint64 features = model.schema.features;
    model.scaling.offsets = numbers<double>(features, 2 * lvq::kMaxMagnitude);
    model.scaling.factors = numbers<double>(features, std::numeric_limits<double>::max());
    model.prototypes = numbers<float>(features * model.size(), kLargestScaled);
    model.projection = numbers<float>(features * rank, kLargestScaled);
    const uLong sum = sum_;
    require(numbers<quint32>(1, std::numeric_limits<quint32>::max()).front() == sum, "its checksum is wrong");
    require(file_.read(1).isEmpty(), "it goes on after its end");
    require(std::ranges::min(model.scaling.factors) > 0, "a scale is not above zero");
    return model;
  }

 private:
  void require(bool sound, std::string_view fault) const {
    if (!sound) reading_.fail(fmt::format("the model is damaged: {}", fault));
  }

  void take(void* bytes, qint64 count) {
    require(file_.read(bytes, count) == count, "the file is cut short");
    sum_ = checksum(sum_, bytes, count);
  }

  QByteArray line(qint64 longest) {
    QByteArray text;
    for (char byte = 0; take(&byte, 1), byte != '\n'; text.append(byte))
      require(text.size() < longest, "a line of its header does not end");
    return text;
  }

  void readVersion() {
    const QByteArray first = line(kSniffBytes);
    require(!first.endsWith('\r'), "its line ends were converted, as if it were text");
    const int version = first.mid(kModelMark.size()).toInt();
    require(version >= 1, "it has no version");
    if (version > kModelVersion) {
      reading_.fail(
          fmt::format("this model has format version {}, and this Kernelscope reads up to version {}; "
                      "open it with a newer release",
                      version, kModelVersion));
    }
  }

  int whole(const QJsonValue& value, const char* key, int least, int most) const {
    const int number = value.toInt(-1);
    require(number >= least && number <= most, fmt::format("\"{}\" is out of range", key));
    return number;
  }

  std::vector<std::string> names(const QJsonValue& list) const {
    require(list.isArray(), "a list of names is missing");
    std::vector<std::string> texts;
    for (const auto name : list.toArray()) {
      require(name.isString(), "a name is not text");
      texts.push_back(name.toString().toStdString());
    }
    return texts;
  }

  lvq::Schema readSchema(const QJsonObject& description) const {
    const int features = whole(description["features"], "features", 1, lvq::kMaxFeatures);
    const auto size = [&](int axis) { return whole(description["image"][axis], "image", 0, features); };
    lvq::Schema schema{features,
                       {size(0), size(1), size(2)},
                       names(description["feature_names"]),
                       names(description["class_names"])};
    const auto [rows, columns, channels] = schema.image;
    require(schema.image == lvq::ImageShape() ||
                ((channels == 1 || channels == 3) && qint64{rows} * columns * channels == features),
            "the size of its images does not match its features");
    require(schema.featureNames.empty() || std::ssize(schema.featureNames) == features,
            "it does not have a name for each feature");
    const std::set classes(schema.classNames.begin(), schema.classNames.end());
    require(!classes.empty() && classes.size() <= lvq::kMaxClasses, "the number of classes is out of range");
    require(classes.size() == schema.classNames.size() && !classes.contains(""),
            "a class has no name of its own");
    return schema;
  }

  lvq::Algorithm readAlgorithm(const QJsonValue& name) const {
    const auto found = std::ranges::find(lvq::algorithms(), name.toString().toStdString(), &Choice::name);
    require(found != lvq::algorithms().end(), "its algorithm is unknown");
    return static_cast<lvq::Algorithm>(found - lvq::algorithms().begin());
  }

  template <class Number>
  std::vector<Number> numbers(qint64 count, double largest) {
    if (count == 0) return {};
    const qint64 bytes = count * qint64{sizeof(Number)};
    require(file_.sizeUpTo(bytes) == bytes, "the file is cut short");
    std::vector<Number> values(count);
    take(values.data(), bytes);
    qFromLittleEndian<Number>(values.data(), count, values.data());
    require(std::ranges::all_of(values, [largest](double value) { return std::abs(value) <= largest; }),
            "a number is out of range");
    return values;
  }

  const Reading& reading_;
  PackedFile file_;
  uLong sum_ = 0;
};

}  // namespace

lvq::Recipe recipeForFile(const QString& path, lvq::Recipe recipe) {
  if (!isCodebookPath(path)) return recipe;
  if (recipe.algorithm == lvq::Algorithm::Gmlvq || recipe.scale == lvq::Scale::Columns) {
    throw UsageError(fmt::format(
        "{}: a .cod file cannot hold {}, and would classify differently; save a .{} file", path.toStdString(),
        recipe.algorithm == lvq::Algorithm::Gmlvq ? "GMLVQ's projection" : "a scale for each column",
        kModelSuffix));
  }
  recipe.scale = lvq::Scale::Common;
  return recipe;
}

QByteArray writeModel(const lvq::Model& model, const QString& path, std::vector<std::string>& warnings) {
  recipeForFile(path, {model.algorithm});
  if (isCodebookPath(path)) return QByteArray::fromStdString(writeCodebook(model, warnings));
  QByteArray bytes = QByteArray::fromStdString(fmt::format("{}{}\n", kModelMark.data(), kModelVersion));
  bytes.append(describe(model)).append('\n');
  append(bytes, model.scaling.offsets);
  append(bytes, model.scaling.factors);
  append(bytes, model.prototypes);
  append(bytes, model.projection);
  append(bytes, std::vector{static_cast<quint32>(checksum(0, bytes.constData(), bytes.size()))});
  return bytes;
}

bool isModelFile(const Reading& reading) {
  if (isFolder(reading.path)) return false;
  const QByteArray start = unpackedStart(reading, kSniffBytes);
  return start.startsWith(kModelMark) ||
         (looksLikeText(start) && isCodebook(decodeText(start.toStdString())));
}

lvq::Model readModel(Reading& reading) {
  const QByteArray start = unpackedStart(reading, kSniffBytes);
  if (start.startsWith(kModelMark)) return ModelReader(reading).read();
  if (!looksLikeText(start) || !isLvqPak(decodeText(start.toStdString()))) {
    reading.fail(
        fmt::format("this is not a model: neither a .{} file nor an LVQ_PAK codebook", kModelSuffix));
  }
  lvq::Dataset rows;
  try {
    rows = readVectors(reading, {});
  } catch (const Error& error) {
    throw Error(error.what());  // without the remedies: a model has no rows to spare
  }
  if (rows.rows() > lvq::kMaxPrototypes)
    reading.fail(
        fmt::format("there are {} prototypes, and the limit is {}", rows.rows(), lvq::kMaxPrototypes));
  return codebookModel(rows);
}

}  // namespace ks::app
