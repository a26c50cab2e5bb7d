#pragma once

#include <string>
#include <vector>

#include "gpu/filter/signal.h"
#include "gpu/lab/race.h"
#include "gpu/runtime/method.h"

namespace ks::bench {

inline constexpr int kSeeds = 5;

using lab::Spread;

using Names = std::vector<std::string>;

void benchTours(const DeviceList& devices, const Settings& settings, const Names& instances, int seeds);

/// These two add their runs to the file `results`. `only` names rows or instances; without any, all are run.
void benchTable(const DeviceList& devices, const Settings& settings, const Names& only, int seeds,
                const std::string& results);
struct Peers {
  std::string lkh, linkern;  ///< paths; one may be empty
  double seconds = 0;
};
void benchPeers(const Device& cpu, const Peers& peers, const Names& only, int seeds,
                const std::string& results);

filter::Signal stereoNoise(double seconds);
/// Throws Error if any output disagrees. `python` runs the peers.
void benchFilters(const DeviceList& devices, const DeviceChoice& choice, double seconds,
                  const std::string& python);
void benchOpening(const DeviceChoice& choice, const filter::Signal& signal);
/// `parts` picks among search, epochs, memory and accuracy. Throws Error if any output disagrees.
void benchLvq(const DeviceList& devices, const DeviceChoice& choice, const Names& parts, int seeds,
              const std::string& python);
void benchPlayback();
void benchWarps(int repeats);
void benchStops(const DeviceChoice& choice, Backend backend, int trials);
/// `only` picks among the jobs of lab_jobs.h.
void benchTiming(const Device& device, const Names& only, int pairs);

}  // namespace ks::bench
