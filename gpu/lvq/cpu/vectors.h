#pragma once

#include <cstdint>

#include "gpu/lvq/rows.h"

// The CPU's inner loops, compiled for each width of vector and picked when first called. A `size` or a stride
// is a multiple of kRowAlignment.

namespace ks::lvq {

void fetchSoon(std::span<const std::byte> bytes);

/// to[k] = from[k] · factor
void widen(std::span<const std::uint8_t> from, float factor, float* to);

/// table[i][j] = a[i] · b[j]
void products(const Rows& a, const Rows& b, const Rows& table);

/// table[i][j] = |a[i] − b[j]|²
void distances(const Rows& a, const Rows& b, const Rows& table);

float product(const float* a, const float* b, int size);
float distance(const float* a, const float* b, int size);
double exactDistance(const float* a, const float* b, int size);

/// to += weight · from
void addScaled(float* to, float weight, const float* from, int size);

/// to += weight · (a − b), where `to` may be `b`. What is left of a value that shrinks at every step becomes
/// zero before its square is a denormal, which would take a hundred times as long.
void addDifference(float* to, float weight, const float* a, const float* b, int size);

/// sums[r][k] += Σᵢ weights[i][r] · rows[i][k], for k in [first, first + size). `sums` has a row for each of
/// the weights' columns, padding included.
void addWeighted(const Rows& weights, const Rows& rows, const Rows& sums, int first, int size);

}  // namespace ks::lvq
