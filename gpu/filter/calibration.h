#pragma once

#include <map>

#include "gpu/filter/snapshot.h"

namespace ks::filter {

/// The sound pressure levels that an RMS of 1 stands for.
struct Calibration {
  std::optional<double> fullScaleDb;  ///< without it, there is no calibration
  std::map<int, double> channelDb;    ///< of the channels, from 0, that have one of their own

  std::optional<double> of(std::optional<int> channel) const {
    const auto own = channelDb.find(channel.value_or(-1));
    return own == channelDb.end() ? fullScaleDb : own->second;
  }

  Calibration raisedBy(double decibels) const {
    Calibration raised{fullScaleDb.value_or(0) + decibels, channelDb};
    for (auto& [channel, level] : raised.channelDb) level += decibels;
    return raised;
  }
};

/// The channel, from 0, whose levels stand for a recording: the one that is `chosen`, or with a calibration
/// the loudest by its weighted Leq, since sound pressure is never averaged over channels. Otherwise none, for
/// all of them together.
inline std::optional<int> headlineChannel(const Snapshot& snapshot, std::optional<int> chosen,
                                          const Calibration& calibration) {
  const auto count = static_cast<int>(snapshot.channels.size());
  if (chosen || count == 0 || (count > 1 && !calibration.fullScaleDb)) return chosen;
  const auto leq = [&](int channel) {
    return snapshot.channels[channel].total.leqDb + calibration.of(channel).value_or(0);
  };
  int loudest = 0;
  for (int channel = 1; channel < count; ++channel) loudest = leq(channel) > leq(loudest) ? channel : loudest;
  return loudest;
}

}  // namespace ks::filter
