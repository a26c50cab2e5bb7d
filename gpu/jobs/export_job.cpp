
#include "gpu/filter/analysis.h"
#include "gpu/filter/design.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"
#include "gpu/jobs/filter_jobs.h"

namespace ks {
namespace {

/// The filters to run, and for each its factor and its track.
struct Outputs {
  filter::Bank bank;
  std::vector<double> factors;
  std::vector<SampleSink::Track> tracks;
};

Outputs planMix(const ExportRequest& request, const filter::Equaliser& equaliser) {
  return {{equaliser.bank.name, equaliser.bank.sampleRate, {filter::mixFilter(equaliser, request.gains)}},
          {1},
          {SampleSink::Track()}};
}

Outputs planBands(const ExportRequest& request, filter::Equaliser equaliser) {
  Outputs outputs{{equaliser.bank.name, equaliser.bank.sampleRate}};
  const std::vector<double> factors = equaliser.factors(request.gains);
  for (int index = 0; index < std::ssize(factors); ++index) {
    if (factors[index] == 0) continue;
    filter::Band& band = equaliser.bank.bands[index];
    const int number = index - equaliser.firstBand() + 1;
    const std::string label =
        number == 0 ? "below" : (number > equaliser.bandCount() ? "above" : filter::bandLabel(band));
    outputs.tracks.push_back({number, label});
    outputs.factors.push_back(factors[index]);
    outputs.bank.bands.push_back(std::move(band));
  }
  if (outputs.tracks.empty()) throw UsageError("every band is muted, so there is no file to write");
  return outputs;
}

class ExportJob final : public Job {
 public:
  ExportJob(ExportRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    if (!analysis_) {
      setUp();
      return true;
    }
    analysis_->step();
    postProgress("Exporting", analysis_->progress());
    if (!analysis_->filtered()) return true;
    commit();
    return false;
  }

  void setUp() {
    const filter::Signal& signal = *request_.signal;
    filter::Equaliser equaliser = filter::designEqualiser(request_.bank, signal.sampleRate, tools().stop);
    Outputs outputs =
        request_.eachBand ? planBands(request_, std::move(equaliser)) : planMix(request_, equaliser);
    for (double& factor : outputs.factors) factor *= std::pow(10, request_.outputGainDb / 20);
    auto overview = std::make_shared<const filter::Overview>(
        filter::planOverview(signal, std::move(outputs.bank), {.range = request_.range, .bins = 1}));

    sink_ = request_.open(outputs.tracks, overview->frames);

    const DeviceList devices = tools().devices(request_.settings.device);
    const Placement placement =
        filter::placeRun(request_.settings, devices, overview->bank, overview->frames, signal.channelCount());
    const auto& method = filter::methods()[placement.row];
    Context& context = begin(placement, method.info.name, request_.settings.device, devices);
    filter::Mix mix{
        .gains = std::move(outputs.factors),
        .writeBand = [this](int band, std::span<const float> frames) { sink_->write(band, frames); }};
    analysis_.emplace(context, signal, std::move(overview), *method.make,
                      filter::Analysis::Options{.mix = std::move(mix), .chunkFrames = request_.chunkFrames});
  }

  void commit() {
    std::vector<std::string> warnings = analysis_->warnings();
    Shared result = sink_->finish(warnings);
    postWarnings(warnings);
    postResult(std::move(result));
  }

  ExportRequest request_;
  std::unique_ptr<SampleSink> sink_;
  std::optional<filter::Analysis> analysis_;
};

}  // namespace

std::unique_ptr<Job> makeJob(ExportRequest request, JobTools tools) {
  return std::make_unique<ExportJob>(std::move(request), std::move(tools));
}

}  // namespace ks
