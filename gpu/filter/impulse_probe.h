#pragma once

#include "gpu/filter/engine.h"

namespace ks::filter {

/// Runs an impulse through an engine, in bounded steps. What comes out are the taps that it really applies.
class ImpulseProbe {
 public:
  /// `context` and `bank` must outlive the probe.
  ImpulseProbe(Context& context, const Bank& bank, EngineFactory& make);

  void step();
  bool finished() const { return next_ == std::ssize(impulse_); }
  double progress() const { return static_cast<double>(next_) / static_cast<double>(impulse_.size()); }

  /// The bank with its measured taps, once finished.
  Bank takeResult() { return std::move(measured_); }

 private:
  Bank measured_;
  std::vector<float> impulse_;
  std::vector<float> samples_;
  std::unique_ptr<Engine> engine_;
  std::int64_t next_ = 0;
};

}  // namespace ks::filter
