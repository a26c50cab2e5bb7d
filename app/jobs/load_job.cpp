#include "app/formats/bank_file.h"
#include "app/formats/city_file.h"
#include "app/formats/geojson.h"
#include "app/formats/text.h"
#include "app/formats/tour_file.h"
#include "app/jobs/job.h"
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
      if (request_.takesOverlays && !request_.path.isEmpty() && isBankFile(reading_)) {
        reading_.findings.bank = std::make_shared<const filter::BankSpec>(readBank(reading_));
      } else {
        input = workbench() == Workbench::Tour ? loadCities() : loadAudio();
      }
    } catch (const Error&) {
      tools().mailbox.post([&](Update& update) { update.findings = {.table = reading_.findings.table}; });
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

  Workbench workbench() const {
    if (request_.pastedText) return Workbench::Tour;
    if (request_.workbench) return *request_.workbench;
    if (!isSample()) return identify(reading_);
    return namesAudioSample() ? Workbench::Filter : Workbench::Tour;
  }

  Input loadAudio() {
    if (request_.sampleCities || request_.columns || request_.route != RouteChoice() ||
        !request_.comparePath.isEmpty() || !request_.backdropPath.isEmpty()) {
      throw UsageError(
          "--cities, --columns, --open, --start, --end, --compare and --backdrop are for cities, not audio");
    }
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

  bool namesAudioSample() const {
    if (request_.sample.empty()) return false;
    std::vector<SampleInfo> all(tour::samples().begin(), tour::samples().end());
    all.insert(all.end(), filter::samples().begin(), filter::samples().end());
    return findSample(all, request_.sample) >= tour::samples().size();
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
