#pragma once

#include "gpu/filter/cpu/vector_fft.h"

// The inner loops of the CPU's filters, each in the widest vector instructions that the processor has.

namespace ks::filter {

inline constexpr std::int64_t kOutputGroup = 128;

/// kOutputGroup neighbouring outputs of the direct sum. The taps are given last first.
void convolveVector(std::span<const float> taps, const float* input, float* output);

// These add the product of some gains and a block's spectrum to `sum`.

void addReal(const float* gains, VectorFft::Parts input, VectorFft::Parts sum);

/// Over `bins` from `first`. The gains start at the first of them.
void addComplex(VectorFft::Parts gains, VectorFft::Parts input, int first, int bins, VectorFft::Parts sum);

/// `before` takes the gains, and `after` their conjugates.
void addMirrored(VectorFft::Parts gains, VectorFft::Parts before, VectorFft::Parts after,
                 VectorFft::Parts sum);

}  // namespace ks::filter
