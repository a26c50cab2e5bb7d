#include "gpu/warps/counts.h"

#include <algorithm>

#include "gpu/warps/launch.h"

namespace ks::warps {
namespace {

double shortfall(std::int64_t needed, std::int64_t spent) {
  return spent > needed ? 1 - static_cast<double>(needed) / static_cast<double>(spent) : 0;
}

}  // namespace

double Counts::operationsPerByte() const {
  return sectors() > 0 ? static_cast<double>(operations) / static_cast<double>(sectors() * kSectorBytes) : 0;
}

double Counts::excessSectors() const {
  return shortfall(idealSectors, sectors());
}

double Counts::conflicts() const {
  return shortfall(idealWavefronts + constantRequests, wavefronts() + constantAddresses);
}

double Counts::idleLanes() const {
  return shortfall(activeLanes, instructions * kLanes);
}

double Counts::waste() const {
  return std::max({excessSectors(), conflicts(), idleLanes()});
}

Counts& Counts::operator+=(const Counts& other) {
  for (const Counter& counter : kCounters) this->*counter.member += other.*counter.member;
  return *this;
}

}  // namespace ks::warps
