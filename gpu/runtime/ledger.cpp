#include "gpu/runtime/ledger.h"

#include <numeric>

namespace ks {

std::uint64_t Ledger::enter(Entry entry) {
  const std::scoped_lock lock(mutex_);
  const Entry& entered = live_.emplace(++allocations_, std::move(entry)).first->second;
  bytes_[static_cast<int>(entered.kind)] += entered.bytes;
  return allocations_;
}

void Ledger::strike(std::uint64_t ticket) {
  const std::scoped_lock lock(mutex_);
  if (const auto struck = live_.extract(ticket))
    bytes_[static_cast<int>(struck.mapped().kind)] -= struck.mapped().bytes;
}

std::vector<Ledger::Entry> Ledger::entries() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Entry> entries;
  entries.reserve(live_.size());
  for (const auto& [ticket, entry] : live_) entries.push_back(entry);
  return entries;
}

std::size_t Ledger::liveBytes() const {
  const std::scoped_lock lock(mutex_);
  return std::reduce(bytes_.begin(), bytes_.end());
}

std::size_t Ledger::liveBytes(Memory kind) const {
  const std::scoped_lock lock(mutex_);
  return bytes_[static_cast<int>(kind)];
}

std::uint64_t Ledger::allocationsEver() const {
  const std::scoped_lock lock(mutex_);
  return allocations_;
}

}  // namespace ks
