// Messages as frames. A frame starts with four bytes, lowest first: 24 bits for the length of what follows,
// and then the flags. It holds up to 64 KiB of a message, as they are or compressed by Zstandard. An urgent
// message is one frame, which may come between those of a long one.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <stop_token>

#include "gpu/wire/bytes.h"
#include "gpu/wire/pipe.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace ks::wire {

/// One thread receives, one at a time sends in order, and any may send what is urgent. All throw Broken.
class Channel {
 public:
  using Milliseconds = std::chrono::milliseconds;
  using OnProgress = std::function<void(double share)>;

  /// The other end may be silent for `patience`, and send messages of `mostBytes`.
  Channel(Pipe& pipe, Milliseconds patience, std::int64_t mostBytes);

  void sendLine(const std::string& line);

  /// Skips all before the first line that has `start` in it, and returns the line from there. Throws Broken
  /// if none has come after `patience`, if there is any.
  std::string awaitLine(std::string_view start, std::optional<Milliseconds> patience);

  /// Throws Cancelled if it is stopped midway. The other end then drops what it has of the message.
  void send(std::span<const std::byte> message, const std::stop_token& stop = {},
            const OnProgress& progress = {});
  void sendUrgent(std::span<const std::byte> message);

  Bytes receive();

  std::int64_t sentBytes() const { return sent_; }
  std::int64_t receivedBytes() const { return received_; }
  std::int64_t receivedInOrder() const { return receivedInOrder_; }  ///< frames

 private:
  struct FreeContext {
    void operator()(ZSTD_CCtx_s* context) const;
    void operator()(ZSTD_DCtx_s* context) const;
  };

  void write(std::span<const std::byte> bytes);
  void writeFrame(unsigned flags, std::span<const std::byte> content);
  void read(std::span<std::byte> bytes, std::optional<Milliseconds> patience);
  Bytes unpack(const Bytes& packed);

  Pipe& pipe_;
  Milliseconds patience_;
  std::int64_t mostBytes_;
  std::mutex writing_;
  std::unique_ptr<ZSTD_CCtx_s, FreeContext> packer_;
  std::unique_ptr<ZSTD_DCtx_s, FreeContext> unpacker_;
  Bytes coming_;
  std::atomic<std::int64_t> sent_ = 0;
  std::atomic<std::int64_t> received_ = 0;
  std::atomic<std::int64_t> receivedInOrder_ = 0;
};

}  // namespace ks::wire
