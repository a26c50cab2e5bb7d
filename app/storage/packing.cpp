#include "app/storage/packing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

namespace ks::app {
namespace {

using Code = std::uint64_t;

constexpr int kMantissaBits = 52;
constexpr Code kSign = Code{1} << 63;

Code zigzag(Code code) {
  return (code << 1) ^ (0 - (code >> 63));
}

Code unzigzag(Code code) {
  return (code >> 1) ^ (0 - (code & 1));
}

bool countable(double number, double step) {
  return std::abs(number / step) < 0x1p50;
}

/// About how many bits the planes compress to, going by the first codes.
double entropyOf(std::span<const Code> codes) {
  codes = codes.first(std::min<std::size_t>(codes.size(), 1 << 16));
  double bits = 0;
  for (int shift = 0; shift < 64; shift += 8) {
    std::array<int, 256> counts{};
    for (const Code code : codes) ++counts[(code >> shift) & 0xFF];
    for (const double count : counts) {
      if (count > 0) bits += count * std::log2(static_cast<double>(codes.size()) / count);
    }
  }
  return bits;
}

}  // namespace

double snap(std::span<double> numbers, Grain grain) {
  if (numbers.empty()) return 0;
  if (grain.levels > 0) {
    const auto [least, most] = std::ranges::minmax(numbers);
    grain.step = (most - least) / grain.levels;
  }
  const auto fits = [&grain](double number) { return countable(number, grain.step); };
  if (std::isnormal(grain.step) && std::ranges::all_of(numbers, fits)) {
    for (double& number : numbers) number = std::round(number / grain.step) * grain.step;
    return grain.step;
  }
  if (grain.bits > 0) {
    const Code unit = Code{1} << (kMantissaBits - grain.bits);
    for (double& number : numbers) {
      if (std::isfinite(number))
        number = std::bit_cast<double>((std::bit_cast<Code>(number) + unit / 2) & ~(unit - 1));
    }
    return 0;
  }
  for (const double step : {1.0, 0x1p-15}) {  // whole numbers, and 16-bit audio
    const auto onGrid = [step](double number) {
      return countable(number, step) && number / step == std::trunc(number / step);
    };
    if (std::ranges::all_of(numbers, onGrid)) return step;
  }
  return 0;
}

Packed pack(std::span<const double> numbers, double step) {
  Packed packed{.step = step};
  if (step == 0) {
    Code used = Code{1} << kMantissaBits;
    for (const double number : numbers) used |= std::bit_cast<Code>(number);
    packed.shift = std::countr_zero(used);
  }
  std::vector<Code> plain(numbers.size());
  std::vector<Code> deltas(numbers.size());
  Code before = 0;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const auto bits = std::bit_cast<Code>(numbers[index]);
    const Code code = step == 0 ? ((bits & ~kSign) >> packed.shift << 1) | (bits >> 63)
                                : static_cast<Code>(std::llround(numbers[index] / step));
    plain[index] = step == 0 ? code : zigzag(code);
    deltas[index] = zigzag(code - std::exchange(before, code));
  }
  packed.delta = entropyOf(deltas) < entropyOf(plain);
  const std::vector<Code>& codes = packed.delta ? deltas : plain;

  Code used = 1;
  for (const Code code : codes) used |= code;
  packed.width = (static_cast<int>(std::bit_width(used)) + 7) / 8;
  packed.planes.resize(packed.width * std::ssize(codes));
  char* next = packed.planes.data();
  for (int plane = 0; plane < packed.width; ++plane) {
    for (const Code code : codes) *next++ = static_cast<char>(code >> (8 * plane));
  }
  return packed;
}

std::vector<double> unpack(const Packed& packed) {
  std::vector<double> numbers(packed.planes.size() / packed.width);
  const char* bytes = packed.planes.constData();
  Code before = 0;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    Code code = 0;
    for (int plane = 0; plane < packed.width; ++plane)
      code |= Code{static_cast<std::uint8_t>(bytes[plane * numbers.size() + index])} << (8 * plane);
    if (packed.delta || packed.step != 0) code = unzigzag(code);
    if (packed.delta) code = before += code;
    numbers[index] = packed.step == 0 ? std::bit_cast<double>((code >> 1 << packed.shift) | (code << 63))
                                      : static_cast<double>(static_cast<std::int64_t>(code)) * packed.step;
  }
  return numbers;
}

}  // namespace ks::app
