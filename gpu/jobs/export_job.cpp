#include <deque>

#include "app/filter/formats/audio_writer.h"
#include "gpu/jobs/job.h"
#include "gpu/filter/analysis.h"
#include "gpu/filter/design.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"

namespace ks::app {
namespace {

/// The filters to run, and for each its factor and its file.
struct Outputs {
  filter::Bank bank;
  std::vector<double> factors;
  QStringList paths;
};

Outputs planMix(const ExportRequest& request, const filter::Equaliser& equaliser) {
  return {{equaliser.bank.name, equaliser.bank.sampleRate, {filter::mixFilter(equaliser, request.gains)}},
          {1},
          {request.path}};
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
    outputs.paths.append(bandPath(request.path, number, label));
    outputs.factors.push_back(factors[index]);
    outputs.bank.bands.push_back(std::move(band));
  }
  if (outputs.paths.isEmpty()) throw UsageError("every band is muted, so there is no file to write");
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

    for (const QString& path : outputs.paths) {
      for (const QString& input : request_.inputPaths) refuseOverwrite(input, path);
    }
    for (const QString& path : outputs.paths) {
      writers_.emplace_back(path, request_.format,
                            AudioWriter::Shape{signal.sampleRate, signal.channelCount(), overview->frames,
                                               signal.layout, request_.ofSample},
                            static_cast<int>(writers_.size()));
    }

    const DeviceList devices = tools().devices(request_.settings.device);
    const Placement placement =
        filter::placeRun(request_.settings, devices, overview->bank, overview->frames, signal.channelCount());
    const auto& method = filter::methods()[placement.row];
    Context& context = begin(placement, method.info.name, request_.settings.device, devices);
    filter::Mix mix{
        .gains = std::move(outputs.factors),
        .writeBand = [this](int band, std::span<const float> frames) { writers_[band].write(frames); }};
    analysis_.emplace(context, signal, std::move(overview), *method.make,
                      filter::Analysis::Options{.mix = std::move(mix), .chunkFrames = request_.chunkFrames});
  }

  void commit() {
    for (AudioWriter& writer : writers_) writer.finish();
    std::vector<std::string> warnings = analysis_->warnings();
    std::vector<WrittenAudio> written;
    for (AudioWriter& writer : writers_) {
      written.push_back(writer.commit());
      if (written.back().clipping.samples > 0) warnings.push_back(written.back().clippingText());
    }
    postWarnings(warnings);
    tools().mailbox.post([&](Update& update) { update.written = std::move(written); });
  }

  ExportRequest request_;
  std::deque<AudioWriter> writers_;
  std::optional<filter::Analysis> analysis_;
};

}  // namespace

std::unique_ptr<Job> makeJob(ExportRequest request, JobTools tools) {
  return std::make_unique<ExportJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app
