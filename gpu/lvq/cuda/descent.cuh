#pragma once

#include "gpu/lvq/cuda/device_vectors.cuh"

namespace ks::lvq {

/// GLVQ and GMLVQ on the card. Every sum runs in a fixed order, without atomics, so that runs repeat.
class DeviceDescent {
 public:
  /// The stream and the vectors must outlive it.
  DeviceDescent(Context& context, cuda::Stream& stream, const Task& task, const Vectors& samples,
                const DeviceVectors& prototypes, const DeviceVectors& projection);

  /// Takes one step, from a batch whose search is on the stream.
  void learn(const Search& search, std::int64_t seen);

  /// Rows that are learned, as a kernel sees them.
  struct Weights {
    Vectors values;
    int features;
    float* gradient;  ///< these two have the values' shape
    float* first;
    float* second;  ///< one for each row
  };

 private:
  class Moments {
   public:
    Moments(Context& context, cuda::Stream& stream, const DeviceVectors& values, int features);
    const Weights& weights() const { return weights_; }

   private:
    DeviceBuffer<float> gradient_;
    DeviceBuffer<float> first_;
    DeviceBuffer<float> second_;
    Weights weights_;
  };

  void moveBoth(const Search& search, const Steps& steps);

  cuda::Stream& stream_;
  Plan plan_;
  double spread_;
  Vectors samples_;
  Moments ofPrototypes_;
  Moments ofProjection_;
  DeviceBuffer<Slopes<float>> pulls_;
  DeviceBuffer<float>
      byProjected_;  ///< GMLVQ: the cost's gradient by each projected prototype, then by each sample
};

}  // namespace ks::lvq
