#include "gpu/runtime/ledger.h"

namespace ks {

std::uint64_t Ledger::enter(Entry entry) {
  const std::scoped_lock lock(mutex_);
  live_.emplace(++allocations_, std::move(entry));
  return allocations_;
}

void Ledger::strike(std::uint64_t ticket) {
  const std::scoped_lock lock(mutex_);
  live_.erase(ticket);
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
  std::size_t bytes = 0;
  for (const auto& [ticket, entry] : live_) bytes += entry.bytes;
  return bytes;
}

std::size_t Ledger::liveBytes(Memory kind) const {
  const std::scoped_lock lock(mutex_);
  std::size_t bytes = 0;
  for (const auto& [ticket, entry] : live_) bytes += entry.kind == kind ? entry.bytes : 0;
  return bytes;
}

std::uint64_t Ledger::allocationsEver() const {
  const std::scoped_lock lock(mutex_);
  return allocations_;
}

}  // namespace ks
