// These throw Flaw for what the engines and the views could not rely on.
#pragma once

#include "gpu/filter/bank_spec.h"
#include "gpu/filter/signal.h"
#include "gpu/runtime/checks.h"

namespace ks::filter {

/// Past this, sums in single precision could overflow. No recording comes near it.
inline constexpr float kLargestSample = 1e15F;

inline constexpr Limits kFrameCount{0, static_cast<double>(kMaxFrames)};
inline constexpr Limits kHertz{0, 1e7};

/// What a signal is but for its samples, which need not be there yet.
void checkFormat(const Signal& signal, std::int64_t channels, std::int64_t frames);
void checkSamples(std::span<const float> samples);

/// It does not open a stream.
void checkSignal(const Signal& signal);

/// What a bank is but for its taps, of which each band has, or is to get, one of the `lengths`.
void checkBands(const Bank& bank, std::span<const std::size_t> lengths);
void checkBank(const Bank& bank);

/// Its imported taps are left to `checkBank`.
void checkBankSpec(const BankSpec& spec);

}  // namespace ks::filter
