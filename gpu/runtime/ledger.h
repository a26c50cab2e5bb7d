#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace ks {

enum class Memory { Host, Pinned, Device };

/// Every block of memory that engines hold, by name. Any thread may read it.
class Ledger {
 public:
  struct Entry {
    std::string name;
    Memory kind = Memory::Host;
    std::size_t bytes = 0;
  };

  /// Returns the ticket that `strike` takes.
  std::uint64_t enter(Entry entry);
  void strike(std::uint64_t ticket);

  std::vector<Entry> entries() const;  ///< those alive, oldest first
  std::size_t liveBytes() const;
  std::size_t liveBytes(Memory kind) const;
  std::uint64_t allocationsEver() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::uint64_t, Entry> live_;
  std::array<std::size_t, 3> bytes_{};  ///< by Memory
  std::uint64_t allocations_ = 0;
};

}  // namespace ks
