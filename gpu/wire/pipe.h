#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace ks::wire {

/// A stream of bytes each way. One thread may read while another writes.
class Pipe {
 public:
  Pipe() = default;
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  virtual ~Pipe() = default;

  /// How many bytes came: 0 if none did in time, and nothing if the stream has ended.
  virtual std::optional<std::size_t> read(std::span<std::byte> bytes, std::chrono::milliseconds patience) = 0;

  /// Waits until all is written. False if the stream has ended.
  virtual bool write(std::span<const std::byte> bytes) = 0;

  /// Ends reading and writing, also where they wait. Any thread may call it.
  virtual void interrupt() = 0;

  /// Lets go of the other end, once nobody reads or writes. A process gets a second to end, and is then
  /// killed. Returns what is known of why it ended, such as its last words on standard error; or nothing.
  virtual std::string close() = 0;
};

}  // namespace ks::wire
