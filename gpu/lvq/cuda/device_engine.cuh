#pragma once

#include <optional>

#include "gpu/lvq/cuda/descent.cuh"
#include "gpu/lvq/cuda/online.cuh"

namespace ks::lvq {

/// Keeps the samples and the model on the card. A rung only says how the nearest prototypes are found.
class DeviceEngine : public Engine {
 public:
  DeviceEngine(Context& context, const Task& task);

  double rowsPerTraining() const override;
  void search(std::span<const Query> queries, std::span<int> winners) override;
  void match(std::span<const Query> queries, std::span<Match> matches) override;
  void train(std::span<const Query> queries, std::int64_t seen) override;
  void read(Model& model) override;

 protected:
  virtual void findNearest(cuda::Stream& stream, const Search& search) = 0;

  /// How many rows a search of this many multiply-adds for each multiprocessor gets through.
  double rowsFor(double work) const { return work * context_.device().processors / work_; }

 private:
  void send(std::span<const Query> queries);
  Search searchFor(int first, int count);

  Context& context_;
  int batch_;
  double work_;
  DeviceVectors samples_;
  DeviceVectors prototypes_;
  DeviceVectors projection_;
  DeviceBuffer<int> labels_;
  DeviceBuffer<Query> queries_;
  DeviceVectors projectedSamples_;
  DeviceVectors projectedPrototypes_;
  DeviceBuffer<int> own_;
  DeviceBuffer<int> other_;
  DeviceBuffer<Match> matches_;
  HostBuffer<float> readBack_;
  std::optional<DeviceDescent> descent_;
  std::optional<DeviceOnlineLearner> online_;
  cuda::Stream stream_;
};

}  // namespace ks::lvq
