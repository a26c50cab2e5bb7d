#include "gpu/filter/analysis.h"
#include "gpu/filter/dc_offset.h"
#include "gpu/filter/design.h"
#include "gpu/filter/impulse_probe.h"
#include "gpu/filter/level_warnings.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"
#include "gpu/filter/signal_views.h"
#include "gpu/filter/spectrum.h"
#include "gpu/jobs/filter_jobs.h"

namespace ks {
namespace {

/// The levels come first, since they are what people wait for; the slow check comes last.
class FilterJob final : public Job {
 public:
  FilterJob(FilterRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    if (!analysis_) {
      setUp();
    } else if (!analysis_->filtered()) {
      analysis_->step();
      changed_ = true;
      postProgress("Filtering", analysis_->filtered() ? 1 : analysis_->progress());
      if (analysis_->filtered()) warn();
      if (analysis_->filtered() && wantsSpectrum()) postLatest();
    } else if (wantsSpectrum()) {
      countAsSetUp();
      spectrum_ = std::make_shared<const filter::PowerSpectrum>(spectrum());
      changed_ = true;
    } else if (wantsMeasuring()) {
      measure();
    } else {
      analysis_->step();
      changed_ = changed_ || analysis_->finished();
      postProgress("Checking against the reference", analysis_->progress());
    }
    return !analysis_->finished() || wantsSpectrum() || wantsMeasuring();
  }

  bool wantsSpectrum() const { return request_.watched && !request_.hasSpectrum && !spectrum_; }
  bool wantsMeasuring() const { return request_.measure && !measured_; }
  const filter::Overview& overview() const { return *analysis_->snapshot().overview; }

  filter::PowerSpectrum spectrum() const {
    const filter::Signal& all = analysis_->signal();
    if (!request_.spectrumChannel) return filter::welchSpectrum(*context_, all, overview().range());
    return filter::welchSpectrum(
        *context_, filter::channelOf({request_.signal, &all}, *request_.spectrumChannel), overview().range());
  }

  void warn() const {
    std::vector<std::string> warnings = analysis_->warnings();
    for (const std::string& clause : filter::levelWarnings(analysis_->snapshot()))
      warnings.push_back(request_.signal->name + ": " + clause);
    postWarnings(warnings);
  }

  void setUp() {
    const filter::Signal& signal = *request_.signal;
    const DeviceList devices = tools().devices(request_.settings.device);
    const Stopwatch sinceProbe;
    auto plan = std::make_shared<const filter::Overview>(filter::planOverview(
        signal, filter::designAnalyser(request_.bank, signal.sampleRate, tools().stop), request_.scope));
    const Placement placement =
        filter::placeRun(request_.settings, devices, plan->bank, plan->frames, signal.channelCount());
    const auto& method = filter::methods()[placement.row];
    make_ = method.make;
    context_ = &begin(placement, method.info.name, request_.settings.device, devices);
    context_->clock() = sinceProbe;
    postWarnings(plan->bank.notes);
    std::vector<filter::Offset> offsets = filter::findOffsets(signal, plan->range(), tools().stop);
    std::optional<filter::HistoryMeter::Options> history;
    if (request_.watched || request_.history)
      history = {request_.intervalMs, request_.spectrumChannel, placement.device.backend == Backend::Cuda};
    analysis_.emplace(*context_, signal, std::move(plan), *make_,
                      filter::Analysis::Options{.check = request_.check,
                                                .chunkFrames = request_.chunkFrames,
                                                .weighting = request_.weighting(),
                                                .offsets = std::move(offsets),
                                                .history = history});
    changed_ = true;
  }

  /// In a context of its own, so that the run's timings are those of the audio.
  void measure() {
    if (!probe_) {
      probeContext_.emplace(context_->device(), tools().ledger, tools().stop);
      probe_.emplace(*probeContext_, overview().bank, *make_);
    }
    probe_->step();
    probeContext_->clearTimings();
    postProgress("Measuring the response", probe_->progress());
    if (!probe_->finished()) return;
    measured_ = std::make_shared<const filter::Bank>(probe_->takeResult());
    probe_.reset();
    changed_ = true;
  }

  bool postLatest() override {
    if (!std::exchange(changed_, false)) return false;
    auto snapshot = std::make_shared<filter::Snapshot>(analysis_->snapshot());
    snapshot->spectrum = spectrum_;
    snapshot->measured = measured_;
    postResult(std::move(snapshot));
    return true;
  }

  FilterRequest request_;
  Context* context_ = nullptr;
  filter::EngineFactory* make_ = nullptr;
  std::optional<filter::Analysis> analysis_;
  std::optional<Context> probeContext_;
  std::optional<filter::ImpulseProbe> probe_;
  std::shared_ptr<const filter::PowerSpectrum> spectrum_;
  std::shared_ptr<const filter::Bank> measured_;
  bool changed_ = false;
};

}  // namespace

std::unique_ptr<Job> makeJob(FilterRequest request, JobTools tools) {
  return std::make_unique<FilterJob>(std::move(request), std::move(tools));
}

}  // namespace ks
