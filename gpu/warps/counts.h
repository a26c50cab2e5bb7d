#pragma once

#include <array>
#include <cstdint>

namespace ks::warps {

/// What the model counts, for a line or a launch. A request is one memory instruction of one warp.
struct Counts {
  std::int64_t globalLoadRequests = 0;
  std::int64_t globalLoadSectors = 0;
  std::int64_t globalStoreRequests = 0;
  std::int64_t globalStoreSectors = 0;
  std::int64_t sharedLoadRequests = 0;
  std::int64_t sharedLoadWavefronts = 0;
  std::int64_t sharedStoreRequests = 0;
  std::int64_t sharedStoreWavefronts = 0;
  std::int64_t globalAtomicRequests = 0;
  std::int64_t globalAtomicSectors = 0;
  std::int64_t sharedAtomicRequests = 0;
  std::int64_t constantRequests = 0;
  std::int64_t constantAddresses = 0;  ///< distinct within each request; they are served one by one
  std::int64_t localRequests = 0;
  std::int64_t globalBytesUsed = 0;  ///< the distinct bytes that each request's lanes asked for
  std::int64_t idealSectors = 0;     ///< that those bytes would take if they lay side by side
  std::int64_t idealWavefronts = 0;  ///< of the shared loads and stores, had no bank been in conflict
  std::int64_t instructions = 0;     ///< of PTX, one for each warp
  std::int64_t activeLanes = 0;      ///< summed over the instructions
  std::int64_t branches = 0;         ///< conditional ones
  std::int64_t divergentBranches = 0;
  std::int64_t barriers = 0;    ///< one for each warp
  std::int64_t operations = 0;  ///< of floating point, over all lanes; a multiply-add is two

  std::int64_t sectors() const { return globalLoadSectors + globalStoreSectors + globalAtomicSectors; }
  std::int64_t wavefronts() const { return sharedLoadWavefronts + sharedStoreWavefronts; }

  /// For each byte of the sectors, with no cache to help. 0 without any.
  double operationsPerByte() const;

  // Shares from 0 to 1, which are 0 where there is nothing to waste.
  double excessSectors() const;
  double conflicts() const;  ///< of the wavefronts and the constant addresses, those that need not have been
  double idleLanes() const;
  double waste() const;  ///< the greatest of the three

  Counts& operator+=(const Counts& other);
  bool operator==(const Counts&) const = default;
};

/// One count, described once for JSON, stored files, tables and lessons.
struct Counter {
  const char* key;
  const char* title;
  std::int64_t Counts::*member;
};

// nvcc 12.0 fails on std::to_array here.
inline constexpr std::array kCounters{
    Counter{"global_load_requests", "Global load requests", &Counts::globalLoadRequests},
    Counter{"global_load_sectors", "Global load sectors", &Counts::globalLoadSectors},
    Counter{"global_store_requests", "Global store requests", &Counts::globalStoreRequests},
    Counter{"global_store_sectors", "Global store sectors", &Counts::globalStoreSectors},
    Counter{"shared_load_requests", "Shared load requests", &Counts::sharedLoadRequests},
    Counter{"shared_load_wavefronts", "Shared load wavefronts", &Counts::sharedLoadWavefronts},
    Counter{"shared_store_requests", "Shared store requests", &Counts::sharedStoreRequests},
    Counter{"shared_store_wavefronts", "Shared store wavefronts", &Counts::sharedStoreWavefronts},
    Counter{"global_atomic_requests", "Global atomic requests", &Counts::globalAtomicRequests},
    Counter{"global_atomic_sectors", "Global atomic sectors", &Counts::globalAtomicSectors},
    Counter{"shared_atomic_requests", "Shared atomic requests", &Counts::sharedAtomicRequests},
    Counter{"constant_requests", "Constant requests", &Counts::constantRequests},
    Counter{"constant_addresses", "Constant addresses", &Counts::constantAddresses},
    Counter{"local_requests", "Local requests", &Counts::localRequests},
    Counter{"global_bytes_used", "Global bytes used", &Counts::globalBytesUsed},
    Counter{"ideal_sectors", "Sectors if coalesced", &Counts::idealSectors},
    Counter{"ideal_wavefronts", "Wavefronts without conflicts", &Counts::idealWavefronts},
    Counter{"instructions", "Warp instructions", &Counts::instructions},
    Counter{"active_lanes", "Active lanes", &Counts::activeLanes},
    Counter{"branches", "Branches", &Counts::branches},
    Counter{"divergent_branches", "Divergent branches", &Counts::divergentBranches},
    Counter{"barriers", "Barriers", &Counts::barriers},
    Counter{"operations", "Floating-point operations", &Counts::operations},
};

}  // namespace ks::warps
