#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "gpu/runtime/shared.h"
#include "gpu/wire/bytes.h"

namespace ks::wire {

/// From 1 for the sender's own parts, negative for those that it was sent, and 0 for none.
using PartId = std::int64_t;

enum class Role { Client, Engine };

/// One end's record of the shared values that have crossed the link: inputs, results and their like. Each
/// goes once, and the other end keeps it for as long as this one does. A result that points to its input so
/// points to the client's very own.
///
/// One thread at a time may write messages, and another may read them.
class Parts {
 public:
  using Send = std::function<void(PartId, Bytes)>;

  explicit Parts(Role role, bool remote = false) : role_(role), remote_(remote) {}

  bool remote() const { return remote_; }  ///< the other end is on another machine
  std::int64_t mostBytes() const { return role_ == Role::Engine ? kMostFromClient : kMostFromEngine; }

  /// Encodes and sends the value, unless the other end has it.
  PartId refer(const Shared& value, const Send& send, const std::function<Bytes()>& encode);

  /// Those of this end's parts that have been destroyed since the last call.
  std::vector<PartId> takeExpired();

  // These three throw Broken.
  void receive(PartId id, Bytes bytes);
  void forget(PartId id);
  Shared resolve(PartId id, const std::type_info& type, const std::function<Shared(const Bytes&)>& decode);

  Shared own(PartId id) const;                     ///< null if it has expired
  PartId idOfReceived(const Shared& value) const;  ///< 0 if it is not one

 private:
  struct Sent {
    std::weak_ptr<const void> value;
    const std::type_info* type;
  };

  struct Received {
    Bytes bytes;  ///< until a message says of which type they are
    Shared value;
    std::int64_t size = 0;
  };

  Role role_;
  bool remote_;
  mutable std::mutex mutex_;
  PartId last_ = 0;
  std::map<PartId, Sent> sent_;
  std::map<PartId, Received> received_;
  std::int64_t receivedBytes_ = 0;
};

}  // namespace ks::wire
