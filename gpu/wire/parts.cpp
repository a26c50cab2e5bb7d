#include "gpu/wire/parts.h"

#include <utility>

namespace ks::wire {
namespace {

constexpr std::size_t kMostParts = 1 << 16;
constexpr int kMostLargestParts = 3;  // an input, the one before it, and a model

bool same(const Shared& one, const Shared& other) {
  return one == other && one.type() == other.type();
}

}  // namespace

// Only an engine points back. Its run keeps the client's parts alive, while its own may expire at any time.
PartId Parts::refer(const Shared& value, const Send& send, const std::function<Bytes()>& encode) {
  if (!value) return 0;
  if (const PartId theirs = role_ == Role::Engine ? idOfReceived(value) : 0; theirs != 0) return -theirs;
  std::unique_lock lock(mutex_);
  for (const auto& [id, sent] : sent_) {
    if (same({sent.value.lock(), *sent.type}, value)) return id;
  }
  const PartId id = ++last_;
  lock.unlock();
  send(id, encode());
  lock.lock();
  sent_.emplace(id, Sent{value.pointer(), &value.type()});
  return id;
}

std::vector<PartId> Parts::takeExpired() {
  const std::scoped_lock lock(mutex_);
  std::vector<PartId> expired;
  for (const auto& [id, sent] : sent_) {
    if (sent.value.expired()) expired.push_back(id);
  }
  for (const PartId id : expired) sent_.erase(id);
  return expired;
}

void Parts::receive(PartId id, Bytes bytes) {
  const std::scoped_lock lock(mutex_);
  if (id <= 0 || received_.contains(id)) throw Broken("a value came under a wrong number");
  const std::int64_t size = std::ssize(bytes);
  if (received_.size() == kMostParts || receivedBytes_ + size > kMostLargestParts * mostBytes())
    throw Broken("more values came than can be kept");
  receivedBytes_ += size;
  received_.emplace(id, Received{std::move(bytes), {}, size});
}

void Parts::forget(PartId id) {
  const std::scoped_lock lock(mutex_);
  const auto part = received_.extract(id);
  if (!part) throw Broken("a value was taken back that never came");
  receivedBytes_ -= part.mapped().size;
}

Shared Parts::resolve(PartId id, const std::type_info& type,
                      const std::function<Shared(const Bytes&)>& decode) {
  if (id == 0) return {};
  Shared value;
  std::unique_lock lock(mutex_);
  if (const auto part = received_.find(id); part != received_.end()) {
    if (!part->second.value) {
      const Bytes bytes = std::exchange(part->second.bytes, {});
      lock.unlock();
      value = decode(bytes);
      lock.lock();
      part->second.value = value;
    }
    value = part->second.value;
  } else if (role_ == Role::Client && id < 0 && id >= -last_) {
    lock.unlock();
    value = own(-id);
  }
  if (!value || value.type() != type) throw Broken("a message points to a value that is not there");
  return value;
}

Shared Parts::own(PartId id) const {
  const std::scoped_lock lock(mutex_);
  const auto part = sent_.find(id);
  return part == sent_.end() ? Shared() : Shared(part->second.value.lock(), *part->second.type);
}

PartId Parts::idOfReceived(const Shared& value) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, part] : received_) {
    if (same(part.value, value)) return id;
  }
  return 0;
}

}  // namespace ks::wire
