#include <fmt/format.h>

#include <QFileInfo>

#include "app/filter/formats/bank_file.h"
#include "app/tour/formats/city_file.h"
#include "app/tour/formats/geojson.h"
#include "app/lvq/formats/model_file.h"
#include "app/io/paths.h"
#include "app/io/text.h"
#include "app/tour/formats/tour_file.h"
#include "app/lvq/formats/vector_file.h"
#include "app/lvq/formats/vector_part.h"
#include "app/lvq/formats/vector_samples.h"
#include "gpu/jobs/job.h"
#include "gpu/filter/samples.h"

namespace ks::app {
namespace {

class LoadJob final : public Job {
 public:
  LoadJob(LoadRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    std::optional<Input> input;
    try {
      if (!loadOverlay()) input = load(workbench());
    } catch (const Error&) {
      tools().mailbox.post([&](Update& update) {
        update.findings = {.table = reading_.findings.table,
                           .missingValues = reading_.findings.missingValues};
      });
      throw;
    }
    postWarnings(reading_.warnings);
    tools().mailbox.post([&](Update& update) {
      if (input) update.picture = *input;
      update.findings = reading_.findings;
    });
    return false;
  }

  bool isSample() const { return request_.path.isEmpty() && !request_.pastedText; }

  bool hasCityOptions() const {
    return request_.sampleCities || request_.columns || request_.route != RouteChoice() ||
           !request_.comparePath.isEmpty() || !request_.backdropPath.isEmpty();
  }

  bool hasVectorOptions() const {
    const VectorOptions& options = request_.vectors;
    return options.model || !request_.modelPath.isEmpty() || !options.testPath.isEmpty() ||
           !options.labelColumn.empty() || !options.ignoredColumns.empty() || options.skipMissing;
  }

  /// A table may serve two workbenches, and options that only one of them has then decide.
  Workbench workbench() const {
    if (request_.pastedText) return Workbench::Tour;
    if (request_.workbench) return *request_.workbench;
    if (hasVectorOptions()) return Workbench::Lvq;
    if (isSample()) return workbenchOfSample();
    const Workbench found = identify(reading_);
    return found == Workbench::Lvq && hasCityOptions() ? Workbench::Tour : found;
  }

  /// Returns whether the file is a bank or a model, and may be one.
  bool loadOverlay() {
    if (!request_.takesOverlays || request_.path.isEmpty() || isFolder(request_.path)) return false;
    if (isBankFile(reading_)) {
      reading_.findings.bank = std::make_shared<const filter::BankSpec>(readBank(reading_));
    } else if (!hasVectorOptions() && isModelFile(reading_)) {
      reading_.findings.model = std::make_shared<const lvq::Model>(readModel(reading_));
    }
    return reading_.findings.bank || reading_.findings.model;
  }

  std::optional<Input> load(Workbench workbench) {
    if (workbench == Workbench::Tour) return loadCities();
    if (hasCityOptions()) {
      throw UsageError(fmt::format(
          "--cities, --columns, --open, --start, --end, --compare and --backdrop are for cities, not {}",
          workbench == Workbench::Filter ? "audio" : "labelled vectors"));
    }
    return workbench == Workbench::Filter ? loadAudio() : loadVectors();
  }

  Input loadVectors() {
    VectorOptions options = request_.vectors;
    if (!request_.modelPath.isEmpty()) {
      options.model = reading_.findings.model = readAs(reading_, request_.modelPath, 0, 0, [this] {
        return std::make_shared<const lvq::Model>(readModel(reading_));
      });
    }
    if (!isSample()) return std::make_shared<const lvq::Dataset>(readVectors(reading_, options));
    lvq::Dataset sample = makeVectorSample(sampleAmong(vectorSamples()), reading_);
    adaptSample(sample, reading_, options);
    return std::make_shared<const lvq::Dataset>(std::move(sample));
  }

  Input loadAudio() {
    if (!isSample()) return readInput(reading_, Workbench::Filter);
    return std::make_shared<const filter::Signal>(filter::makeSample(sampleAmong(filter::samples())));
  }

  /// Nothing, if the source was an overlay.
  std::optional<Input> loadCities() {
    std::optional<tour::Problem> problem =
        isSample() ? tour::makeSample(sampleAmong(tour::samples()), request_.sampleCities, tools().stop)
                   : readCityFile(reading_, {request_.pastedText, request_.columns, request_.sampleCities,
                                             request_.takesOverlays, request_.shown.get()});
    if (!problem) return std::nullopt;
    problem->route = findRoute(*problem, request_.route, reading_.warnings);
    reading_.path = request_.comparePath;
    if (!reading_.path.isEmpty())
      reading_.findings.tour =
          std::make_shared<const KnownTour>(readTourFile(reading_, readText(reading_), *problem));
    reading_.path = request_.backdropPath;
    if (!reading_.path.isEmpty()) {
      if (!problem->isGeographic())
        throw UsageError("--backdrop needs latitudes and longitudes, which " + problem->name +
                         " does not have");
      reading_.findings.outline = std::make_shared<const Outline>(readOutline(reading_));
    }
    return std::make_shared<const tour::Problem>(std::move(*problem));
  }

  std::string_view sampleAmong(std::span<const SampleInfo> samples) const {
    return request_.sample.empty() ? samples.front().name : std::string_view(request_.sample);
  }

  Workbench workbenchOfSample() const {
    if (request_.sample.empty()) return Workbench::Tour;
    if (isVectorSample(request_.sample)) return Workbench::Lvq;
    std::vector<SampleInfo> all(tour::samples().begin(), tour::samples().end());
    all.insert(all.end(), filter::samples().begin(), filter::samples().end());
    all.insert(all.end(), vectorSamples().begin(), vectorSamples().end());  // for the message
    return findSample(all, request_.sample) >= tour::samples().size() ? Workbench::Filter : Workbench::Tour;
  }

  LoadRequest request_;
  Reading reading_{request_.pastedText ? "Pasted text" : request_.path, tools().stop,
                   [this](double share) { postProgress("Reading", share); }};
};

}  // namespace

std::unique_ptr<Job> makeJob(LoadRequest request, JobTools tools) {
  return std::make_unique<LoadJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app
