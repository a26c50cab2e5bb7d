#pragma once

#include "gpu/filter/bank_picture.h"
#include "gpu/filter/low_pass.h"

namespace ks::filter {

/// Makes pictures of a bank as it is edited. It designs and transforms only the bands that have changed since
/// the last one. It belongs to one thread at a time.
class BankPlotter {
 public:
  struct Request {
    BankSpec spec;
    int sampleRate = 48000;
    Form form = Form::Analyser;
    int chosen = 0;
    bool sum = false;
    Gains gains;
    std::shared_ptr<const Bank> measured;  ///< the analyser of `spec`, or null

    bool operator==(const Request&) const = default;
  };

  /// Throws as designing does.
  BankPicture plot(const Request& request, const std::stop_token& stop = {});

 private:
  void designBands(const Request& request, const std::stop_token& stop);
  void addSum(const Request& request, BankPicture& picture) const;
  void addMeasured(const Request& request, BankPicture& picture, const std::stop_token& stop);

  Request designed_{.sampleRate = 0};
  std::vector<BandPlan> plans_;  ///< one for each of `filters_`, if they were planned
  BankPicture::Bands filters_;   ///< the remainders too
  bool below_ = false;
  bool above_ = false;
  std::vector<std::string> notes_;

  std::shared_ptr<const Bank> measured_;
  BankPicture::Bands measuredBands_;
};

}  // namespace ks::filter
