#include "tests/bench/lab_jobs.h"

#include "app/lvq/formats/vector_samples.h"
#include "gpu/filter/samples.h"
#include "gpu/tour/samples.h"

namespace ks::bench {

std::vector<LabJob> labJobs() {
  using enum lab::Contest;
  app::Reading reading;
  const auto cities = std::make_shared<const tour::Problem>(tour::makeSample("uniform", 2000));
  const auto music = std::make_shared<const filter::Signal>(filter::makeSample("music"));
  filter::Signal looped = *music;
  for (std::vector<float>& channel : looped.channels) {
    const std::size_t frames = channel.size();
    channel.resize(30 * frames);
    for (std::size_t frame = frames; frame < channel.size(); ++frame)
      channel[frame] = channel[frame - frames];
  }
  const auto digits = std::make_shared<const lvq::Dataset>(app::makeVectorSample("digits", reading));
  const auto training = [](lvq::Algorithm algorithm) {
    Values values{{"epochs", 2}};
    lvq::kAlgorithm.set(values, static_cast<int>(algorithm));
    return values;
  };
  return {{"tour", Tours, {cities, {{"seconds", 0.15}}}},
          {"short", Filtering, {music}},
          {"long", Filtering, {std::make_shared<const filter::Signal>(std::move(looped))}},
          {"search", Search, {digits, {{"prototypes", 500}}}},
          {"GLVQ", Training, {digits, training(lvq::Algorithm::Glvq)}},
          {"LVQ1", Training, {digits, training(lvq::Algorithm::Lvq1)}}};
}

}  // namespace ks::bench
