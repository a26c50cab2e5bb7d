#include "gpu/wire/channel.h"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace ks::wire {
namespace {

constexpr std::size_t kFrameBytes = 64 << 10;
constexpr int kLengthBits = 24;

enum Flag : unsigned { Last = 1, Urgent = 2, Packed = 4, Dropped = 8 };

}  // namespace

void Channel::FreeContext::operator()(ZSTD_CCtx_s* context) const {
  ZSTD_freeCCtx(context);
}

void Channel::FreeContext::operator()(ZSTD_DCtx_s* context) const {
  ZSTD_freeDCtx(context);
}

Channel::Channel(Pipe& pipe, Milliseconds patience, std::int64_t mostBytes)
    : pipe_(pipe),
      patience_(patience),
      mostBytes_(mostBytes),
      packer_(ZSTD_createCCtx()),
      unpacker_(ZSTD_createDCtx()) {
  if (!packer_ || !unpacker_) throw std::bad_alloc();
}

void Channel::write(std::span<const std::byte> bytes) {
  const std::scoped_lock lock(writing_);
  if (!pipe_.write(bytes)) throw StreamEnded();
  sent_ += std::ssize(bytes);
}

void Channel::read(std::span<std::byte> bytes, std::optional<Milliseconds> patience) {
  while (!bytes.empty()) {
    const std::optional<std::size_t> count = pipe_.read(bytes, patience.value_or(patience_));
    if (!count) throw StreamEnded();
    if (*count == 0 && patience)
      throw Broken(fmt::format("nothing has come over the link for {:g} s", 1e-3 * patience->count()));
    received_ += static_cast<std::int64_t>(*count);
    bytes = bytes.subspan(*count);
  }
}

void Channel::sendLine(const std::string& line) {
  const std::string whole = line + '\n';
  write(std::as_bytes(std::span(whole)));
}

std::string Channel::awaitLine(std::string_view start, std::optional<Milliseconds> patience) {
  std::string line;
  for (std::size_t count = 0; count < kFrameBytes; ++count) {
    char next = 0;
    read(std::as_writable_bytes(std::span(&next, 1)), patience);
    if (next != '\n') {
      line += next;
    } else if (const std::size_t at = line.find(start); at != std::string::npos) {
      return line.substr(at);
    } else {
      line.clear();
    }
  }
  throw Broken("what came over the link is not Kernelscope's protocol");
}

void Channel::writeFrame(unsigned flags, std::span<const std::byte> content) {
  const auto header = static_cast<std::uint32_t>(flags << kLengthBits | content.size());
  Bytes frame(sizeof header + content.size());
  std::memcpy(frame.data(), &header, sizeof header);
  std::ranges::copy(content, frame.begin() + sizeof header);
  write(frame);
}

void Channel::sendUrgent(std::span<const std::byte> message) {
  writeFrame(Urgent | Last, message);
}

void Channel::send(std::span<const std::byte> message, const std::stop_token& stop,
                   const OnProgress& progress) {
  constexpr int kQuickest = 1;
  Bytes packed(std::min(message.size(), kFrameBytes));
  for (std::size_t done = 0; done < message.size(); done += kFrameBytes) {
    if (done > 0 && stop.stop_requested()) {
      writeFrame(Dropped, {});
      throw Cancelled();
    }
    if (done > 0 && progress) progress(static_cast<double>(done) / static_cast<double>(message.size()));
    const auto content = message.subspan(done, std::min(kFrameBytes, message.size() - done));
    const unsigned flags = done + content.size() == message.size() ? Last : 0U;
    const std::size_t size = ZSTD_compressCCtx(packer_.get(), packed.data(), content.size(), content.data(),
                                               content.size(), kQuickest);
    if (ZSTD_isError(size) != 0) {  // it would not get shorter
      writeFrame(flags, content);
    } else {
      writeFrame(flags | Packed, std::span(packed).first(size));
    }
  }
}

Bytes Channel::unpack(const Bytes& packed) {
  Bytes content(std::min<std::uint64_t>(ZSTD_getFrameContentSize(packed.data(), packed.size()), kFrameBytes));
  if (ZSTD_decompressDCtx(unpacker_.get(), content.data(), content.size(), packed.data(), packed.size()) !=
      content.size())
    throw Broken("a frame on the link is damaged");
  return content;
}

Bytes Channel::receive() {
  while (true) {
    std::uint32_t header = 0;
    read(std::as_writable_bytes(std::span(&header, 1)), patience_);
    const unsigned flags = header >> kLengthBits;
    const std::size_t length = header & ((1U << kLengthBits) - 1);
    if (length > kFrameBytes || flags > Dropped)
      throw Broken("something else than a frame came over the link, perhaps another program's output");
    Bytes content(length);
    read(content, patience_);
    if ((flags & Packed) != 0) content = unpack(content);
    if ((flags & Urgent) != 0) return content;
    ++receivedInOrder_;
    if (std::ssize(coming_) + std::ssize(content) > mostBytes_)
      throw Broken(fmt::format("a message is longer than the limit of {} GiB", mostBytes_ >> 30));
    coming_.insert(coming_.end(), content.begin(), content.end());
    if (flags == Dropped) coming_ = Bytes();
    if ((flags & Last) != 0) return std::exchange(coming_, {});
  }
}

}  // namespace ks::wire
