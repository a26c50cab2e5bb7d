#include "app/lvq/formats/vector_samples.h"

#include <QFileInfo>
#include <algorithm>
#include <array>

#include "app/lvq/formats/digit_glyphs.h"
#include "app/lvq/formats/vector_file.h"

namespace ks::app {
namespace {

constexpr const char* kFashionPath = "/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz";

lvq::Dataset digits(Reading& reading) {
  return lvq::makeDigits(digitGlyphs(), reading.stop);
}

template <lvq::Dataset (*Make)()>
lvq::Dataset generated(Reading& /*reading*/) {
  return Make();
}

lvq::Dataset fashion(Reading& reading) {
  if (!QFileInfo::exists(kFashionPath)) {
    throw Error(
        "the fashion sample is not installed: on Debian and Ubuntu, install the package "
        "dataset-fashion-mnist");
  }
  reading.path = kFashionPath;
  lvq::Dataset dataset = readVectors(reading, {});
  constexpr std::array kClothes{"T-shirt/top", "Trouser", "Pullover", "Dress", "Coat",
                                "Sandal",      "Shirt",   "Sneaker",  "Bag",   "Ankle boot"};
  for (std::string& name : dataset.schema.classNames) {
    if (name.size() == 1 && name[0] >= '0' && name[0] <= '9') name = kClothes[name[0] - '0'];
  }
  return dataset;
}

constexpr std::array kSamples{SampleInfo{"digits", "Distorted digits"},
                              SampleInfo{"blobs", "Five blobs"},
                              SampleInfo{"moons", "Two moons"},
                              SampleInfo{"spirals", "Three spirals"},
                              SampleInfo{"fruit", "Invented fruit table"},
                              SampleInfo{"fashion", "Fashion-MNIST"}};
constexpr std::array<decltype(&digits), kSamples.size()> kMakers{digits,
                                                                 generated<lvq::makeBlobs>,
                                                                 generated<lvq::makeMoons>,
                                                                 generated<lvq::makeSpirals>,
                                                                 generated<lvq::makeFruit>,
                                                                 fashion};

}  // namespace

std::span<const SampleInfo> vectorSamples() {
  return std::span(kSamples).first(kSamples.size() - (QFileInfo::exists(kFashionPath) ? 0 : 1));
}

bool isVectorSample(std::string_view name) {
  return std::ranges::count(kSamples, name, &SampleInfo::name) > 0;
}

lvq::Dataset makeVectorSample(std::string_view name, Reading& reading) {
  const std::size_t index = findSample(isVectorSample(name) ? kSamples : vectorSamples(), name);
  lvq::Dataset dataset = kMakers[index](reading);
  dataset.name = kSamples[index].title;
  return dataset;
}

}  // namespace ks::app
