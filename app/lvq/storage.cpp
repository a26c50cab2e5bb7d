
#include <set>

#include "app/lvq/opened_model.h"
#include "app/lvq/options.h"
#include "app/lvq/stored_results.h"
#include "app/lvq/stored_values.h"
#include "app/storage/codec.h"
#include "app/storage/workspace.h"
#include "gpu/jobs/lvq_jobs.h"

namespace ks::app {
namespace {

class LvqCodec final : public Codec {
 public:
  LvqCodec() {
    pool = "datasets";
    kinds = {runKind("train", storeTraining, storeLvqSnapshot, curveOf(storeLearningCurve)),
             runKind("classify", storeClassifying, storeClassification),
             runKind("ladder", storeLadderRequest, storeLadder)};
    standInRemark = "Blank samples stand in for it.";
  }

  void storeInput(Fields& f, Input& input, bool whole) const override {
    storeAs<lvq::Dataset>(f, input, [&](Fields&, lvq::Dataset& dataset) { storeDataset(f, dataset, whole); });
  }

  void storeSource(Fields& f, LoadRequest& source) const override {
    auto model = source.readFor.as<lvq::Model>();
    f.shared("model", "models", model, storeModel);
    if (f.reading()) source.readFor = model;
  }

  void storeAttachments(Fields& f, BenchState& bench) const override {
    const auto held = bench.attachments.get<OpenedModel>();
    OpenedModel opened = held ? *held : OpenedModel();
    f.shared("model", "models", opened.model, storeModel);
    f("model_name", opened.name);
    if (f.reading() && opened.model) bench.attachments.set(share(std::move(opened)));
  }

  Size sizeOf(const Input& input) const override {
    const auto dataset = input.as<lvq::Dataset>();
    return {static_cast<double>(dataset->bytes.size() + dataset->numbers.size() * sizeof(double))};
  }

  bool sameShape(const Input& one, const Input& other) const override {
    const auto dataset = one.as<lvq::Dataset>();
    const auto twin = other.as<lvq::Dataset>();
    return dataset->schema == twin->schema && dataset->labels == twin->labels &&
           dataset->testRows == twin->testRows;
  }

  /// Columns of words used to be left out, and those that go with the label to be features.
  Remedies remediesFor(const Input& read, const Input& shape) const override {
    const auto namesOf = [](const Input& input) {
      const std::vector<std::string>& names = input.as<lvq::Dataset>()->schema.featureNames;
      return std::set(names.begin(), names.end());
    };
    const std::set<std::string> now = namesOf(read);
    const std::set<std::string> then = namesOf(shape);
    std::set<std::string> worded;
    for (const std::string& name : now) {
      const std::size_t start = then.empty() ? name.find(' ') + 1 : 0;  // "column 2=clay" had no titles
      if (name.find('=') != std::string::npos && !then.contains(name))
        worded.insert(name.substr(start, name.find('=') - start));
    }
    Remedies remedies;
    for (const std::string& column : worded) remedies.push_back({"", kIgnoreOption.name, column});
    for (const std::string& name : then) {
      if (!now.contains(name)) remedies.push_back({"", kFeatureOption.name, name});
    }
    return remedies;
  }

  Input standIn(Fields& f, const Input& shape) const override {
    lvq::Dataset blank = *shape.as<lvq::Dataset>();
    const std::size_t values = blank.labels.size() * blank.schema.features;
    f.charge("labels", static_cast<double>(values));
    blank.bytes.resize(values);
    return share(std::move(blank));
  }

  double passingBytes(const Request& request) const override {
    return request.as<TrainRequest>()->pace.epochsPerSecond ? 240e3 : 30e3;
  }
};

}  // namespace

const Codec& lvqCodec() {
  static const LvqCodec kCodec;
  return kCodec;
}

}  // namespace ks::app
