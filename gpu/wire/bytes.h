#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gpu/runtime/error.h"

namespace ks::wire {

using Bytes = std::vector<std::byte>;

/// Of one message, unpacked: from a client the largest input, and from an engine as much as a stored file.
inline constexpr std::int64_t kMostFromClient = std::int64_t{5} << 30;
inline constexpr std::int64_t kMostFromEngine = std::int64_t{2} << 30;

/// The stream has ended, or what came over it makes no sense. The message is a clause.
class Broken : public Error {
 public:
  using Error::Error;
};

class StreamEnded : public Broken {
 public:
  StreamEnded() : Broken("the link was cut") {}
};

}  // namespace ks::wire
