#pragma once

#include "gpu/lvq/cuda/device_vectors.cuh"

namespace ks::lvq {

/// Sample-by-sample training on the card, in one persistent kernel for each slice.
class DeviceOnlineLearner {
 public:
  /// The stream and the prototypes must outlive it.
  DeviceOnlineLearner(Context& context, cuda::Stream& stream, const Plan& plan,
                      const DeviceVectors& prototypes);

  void learn(const Vectors& samples, DeviceSpan<Query> queries, const int* labels, std::int64_t seen);

 private:
  cuda::Stream& stream_;
  const DeviceVectors& prototypes_;
  OnlineRule<float> rule_;
  int batch_;
  int round_;  ///< the samples whose distances are measured together
  Shape shape_;
  DeviceBuffer<float> table_;
  DeviceBuffer<float> rates_;
};

}  // namespace ks::lvq
