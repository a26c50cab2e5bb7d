#include "gpu/wire/archive.h"

#include <algorithm>

namespace ks::wire {
namespace {

constexpr std::uint64_t kMore = 0x80;

[[noreturn]] void endsEarly() {
  throw Broken("a message ends before its content does");
}

/// `from` has `rows` rows of `columns` bytes.
void transpose(const std::byte* from, std::byte* to, std::size_t rows, std::size_t columns) {
  if (rows <= 1 || columns <= 1) return (void)std::copy_n(from, rows * columns, to);
  const bool wide = columns > rows;
  for (std::size_t few = 0; few < std::min(rows, columns); ++few) {
    for (std::size_t many = 0; many < std::max(rows, columns); ++many) {
      const std::size_t row = wide ? few : many;
      const std::size_t column = wide ? many : few;
      to[column * rows + row] = from[row * columns + column];
    }
  }
}

}  // namespace

void Writer::putWhole(std::int64_t number) {
  auto code = static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63);
  for (; code >= kMore; code >>= 7) bytes_.push_back(static_cast<std::byte>(code | kMore));
  bytes_.push_back(static_cast<std::byte>(code));
}

void Writer::putPlanes(std::span<const std::byte> items, std::size_t width) {
  const std::size_t start = bytes_.size();
  bytes_.resize(start + items.size());
  transpose(items.data(), bytes_.data() + start, items.size() / width, width);
}

// An empty string is one byte here, and 32 in memory.
Reader::Reader(std::span<const std::byte> bytes, Parts& parts)
    : rest_(bytes),
      parts_(parts),
      allowance_(std::min<std::size_t>(64 * bytes.size() + 4096, parts.mostBytes())) {}

std::int64_t Reader::getWhole() {
  std::uint64_t code = 0;
  for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
    const auto byte = static_cast<std::uint64_t>(rest_.front());
    rest_ = rest_.subspan(1);
    code |= (byte & (kMore - 1)) << shift;
    if (byte < kMore) return static_cast<std::int64_t>(code >> 1 ^ (0 - (code & 1)));
  }
  endsEarly();
}

std::size_t Reader::getLength(std::size_t bytesEach, std::size_t leastEachOnWire) {
  const auto length = static_cast<std::size_t>(getWhole());
  if (length > rest_.size() / leastEachOnWire) endsEarly();
  if (length > allowance_ / bytesEach) throw Broken("a message unpacks to more than the limit");
  allowance_ -= length * bytesEach;
  return length;
}

void Reader::getPlanes(std::span<std::byte> items, std::size_t width) {
  if (items.size() > rest_.size()) endsEarly();
  transpose(rest_.data(), items.data(), width, items.size() / width);
  rest_ = rest_.subspan(items.size());
}

}  // namespace ks::wire
