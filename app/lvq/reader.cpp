#include "app/io/headings.h"
#include "app/io/rows.h"
#include "app/io/text.h"
#include "app/lvq/formats/arff_file.h"
#include "app/lvq/formats/idx_file.h"
#include "app/lvq/formats/libsvm_file.h"
#include "app/lvq/formats/lvq_pak.h"
#include "app/lvq/formats/model_file.h"
#include "app/lvq/formats/numpy_file.h"
#include "app/lvq/formats/table_roles.h"
#include "app/lvq/formats/vector_file.h"
#include "app/lvq/formats/vector_options.h"
#include "app/lvq/formats/vector_samples.h"
#include "app/lvq/formats/vector_table.h"
#include "app/lvq/options.h"
#include "app/session/input_reader.h"
#include "ui/common/format.h"
#include "ui/teach/thumbnails.h"

namespace ks::app {
namespace {

/// A list of cities may start with their number, as LVQ_PAK starts with the dimension.
bool isLabelledPak(const Reading& reading, std::string_view text) {
  if (!isLvqPak(text)) return false;
  if (isCodebook(text)) return true;
  Rows rows(text, ' ', lvq::kMaxFeatures + 2);
  std::optional<int> dimension;
  int count = 0;
  int labelled = 0;
  while (rows.next()) {
    if (rows.cell(0).starts_with('#')) continue;
    if (!dimension) {
      dimension = parseCount(rows.cell(0)).value_or(0);
    } else {
      ++count;
      labelled += std::ssize(rows.cells()) > *dimension ? 1 : 0;
    }
    throwIfStopped(reading.stop);
  }
  return 2 * labelled > count && (count != dimension || count > 4);
}

class LvqReader final : public InputReader {
 public:
  LvqReader() {
    optionsTitle = "Labelled vectors";
    options = {&kTestOption,    &kLabelOption,       &kIgnoreOption,
               &kFeatureOption, &kSkipMissingOption, &kModelOption};
    fileFilters = {{"Labelled vectors", kVectorPatterns}, {"Models", kModelPatterns}};
    readsTables = true;
    columnRoles = {kFeatureRole, kLabelRole, kLeftOutRole};
  }

  void takeRoles(LoadRequest& request, TablePreview& wanted,
                 std::optional<std::size_t> changed) const override {
    if (!changed) return;
    const std::string position = std::to_string(*changed + 1);
    const std::string& role = wanted.roles[*changed];
    for (const InputOption* option : {&kLabelOption, &kIgnoreOption, &kFeatureOption}) {
      const std::vector<std::string> columns = request.texts(*option);
      request.unset(*option);
      for (const std::string& column : columns) {
        if (column != position && !sameHeading(column, wanted.titles[*changed])) request.set(*option, column);
      }
    }
    request.set(role == kLabelRole ? kLabelOption : (role == kLeftOutRole ? kIgnoreOption : kFeatureOption),
                position);
  }

  std::span<const SampleInfo> samples() const override { return vectorSamples(); }
  bool knowsSample(std::string_view name) const override { return isVectorSample(name); }

  Claim claim(const Reading& reading, const FileHead& head) const override {
    if (head.folder || isIdx(head.unpacked) || isNumpy(head.unpacked) || head.unpacked.startsWith(kModelMark))
      return Claim::Certain;
    if (head.text.empty()) return Claim::None;
    if (isArff(head.text) || isLibsvm(head.text) || isLabelledPak(reading, head.text)) return Claim::Certain;
    return isVectorTable(reading, head.text) ? Claim::Plausible : Claim::None;
  }

  bool readAttachment(const LoadRequest& request, Reading& reading) const override {
    if (!request.options.empty() || request.readFor || !isModelFile(reading)) return false;
    reading.attachments.set(share(readModel(reading)));
    return true;
  }

  Input read(const LoadRequest& request, Reading& reading) const override {
    VectorOptions given = vectorOptionsOf(request);
    if (request.has(kModelOption)) {
      given.model =
          readAs(reading, request.file(kModelOption), 0, 0, [&] { return share(readModel(reading)); });
      reading.attachments.set(given.model);
    }
    if (!request.isSample()) return share(readVectors(reading, given));
    lvq::Dataset sample = makeVectorSample(sampleOf(request), reading);
    adaptSample(sample, reading, given);
    return share(std::move(sample));
  }

  QStringList filesReadWith(const QString& path) const override { return vectorInputs(path); }

  std::string nameOf(const Input& input) const override { return input.as<lvq::Dataset>()->name; }

  /// Samples from all through the file.
  Numbers numbersOf(const Input& input, int most) const override {
    const auto dataset = input.as<lvq::Dataset>();
    Numbers numbers{.columns = dataset->schema.features};
    const std::int64_t rows = std::min(dataset->mainRows(), most / numbers.columns);
    for (std::int64_t row = 0; row < rows; ++row) {
      for (const double value : dataset->sample(static_cast<int>(row * dataset->mainRows() / rows)))
        numbers.values.push_back(static_cast<float>(std::clamp(value, -1e38, 1e38)));
    }
    return numbers;
  }

  QString describe(const Input& input) const override {
    return ui::text(nameOf(input)) + ", " + ui::formatCount(input.as<lvq::Dataset>()->mainRows()) +
           " samples";
  }

  QImage thumbnail(const std::string& name, const std::stop_token& stop) const override {
    Reading reading{{}, stop};
    return ui::thumbnailOf(makeVectorSample(name, reading));
  }
};

}  // namespace

const InputReader& lvqReader() {
  static const LvqReader kReader;
  return kReader;
}

}  // namespace ks::app
