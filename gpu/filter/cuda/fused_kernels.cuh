#pragma once

// The two kernels of `fused`. The first transforms the input, once for each tier. In the second, one block
// takes one hop of one band all the way: product of spectra, inverse transform, trimming and levels. Its
// 8,192 points stay in registers and shared memory throughout.

#include "gpu/filter/block_fft.h"
#include "gpu/filter/cuda/warp_bin.cuh"
#include "gpu/filter/fused_plan.h"
#include "gpu/runtime/cuda/stamp.cuh"

namespace ks::filter::fused {

using block_fft::kRows;
using block_fft::kThreads;
using block_fft::Pair;
using block_fft::Point;
static_assert(kPoints == block_fft::kPoints && kRowFrames == kThreads && kNarrowBins == kThreads);

/// A spectrum is stored as 16 lines. Line r pairs row r with row 31 - r, so line 0 is all of a narrow piece.
inline constexpr int kLines = kRows / 2;
inline constexpr std::int64_t kSpectrumPairs = kPoints / 2;

/// A piece's gains are kept up to and including the Nyquist bin, or bin kNarrowBins, in whole cache lines.
inline constexpr std::int64_t kWideStride = kPoints / 2 + 32;
inline constexpr std::int64_t kNarrowStride = kNarrowBins + 16;

struct TierWork {
  Tier tier;
  Span span;
  int firstSpectrum;  ///< also the first of its blocks in the first kernel
  int firstTask;      ///< the first of its blocks in the second
};

/// All that the kernels know of a chunk.
struct ChunkArgs {
  TierWork tiers[kMostTiers];
  int tierCount;
  int bandCount;
  std::int64_t firstFrame;
  int frames;
  const float* input[2];
  const Pair* twiddles;
  Pair* spectra;

  const PartitionedBand* bands;
  const WidePiece* wides;
  const float* realGains;
  const Point* wideGains;
  const Point* narrowGains;

  float* outputs;  ///< null if only the levels are wanted
  std::int64_t bandStride;
  Bin* bins;     ///< null if they are made from the outputs
  int binCount;  ///< for each band
  int binRows;
  int rowsBefore;  ///< from the start of the chunk's first bin to the row that holds its first frame
  unsigned long long* cycles;
};

__device__ __forceinline__ void transform(Point (&rows)[kRows], const Pair* twiddles, Point* shared) {
  const auto thread = static_cast<int>(threadIdx.x);
  block_fft::firstPass(thread, rows, shared);
  const block_fft::Twiddles second =
      block_fft::secondTwiddles(thread, twiddles);  // on their way during the wait
  __syncthreads();
  block_fft::secondPass(thread, second, shared);
  const block_fft::Twiddles third[]{block_fft::thirdTwiddles(thread, 0, twiddles),
                                    block_fft::thirdTwiddles(thread, 1, twiddles)};
  __syncthreads();
  block_fft::thirdPass(thread, third, shared, rows);
}

//! @card "forward FFT" cuda method=fused
//! Each block transforms 8,192 points of the input, with two channels or two hops as the real and imaginary
//! parts. A thread holds 32 points in registers, and the three passes exchange them through 64 KB of shared
//! memory. Device memory is read once and written once, and many bands share the result.
__global__ void __launch_bounds__(kThreads, 2) transformInput(cuda::Stamps stamps, const ChunkArgs args) {
  const cuda::Timed timed(stamps);
  extern __shared__ Point shared[];
  const auto thread = static_cast<int>(threadIdx.x);
  const auto spectrum = static_cast<int>(blockIdx.x);

  // Clear what the second kernel adds to.
  for (int index = spectrum * kThreads + thread; index < args.bandCount * max(args.binCount, 1);
       index += static_cast<int>(gridDim.x) * kThreads) {
    if (args.bins != nullptr) args.bins[index] = Bin();
    if (index < args.bandCount) args.cycles[index] = 0;
  }

  int which = 0;
  while (which + 1 < args.tierCount && spectrum >= args.tiers[which + 1].firstSpectrum) ++which;
  const auto [tier, span, firstSpectrum, firstTask] = args.tiers[which];
  const std::int64_t block =
      span.firstBlock - tier.reach + std::int64_t{spectrum - firstSpectrum} * span.spectrumStep;

  // Two real signals go in as one complex one. The taps are real, so they come out apart again.
  const float* real = args.input[0] + (block * tier.hop - args.firstFrame);
  const float* imaginary = args.input[1] + (block * tier.hop - args.firstFrame) + span.partnerShift;
  Point rows[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const int frame = tier.frameAt(row * kThreads + thread);
    rows[row] = {__ldg(real + frame), __ldg(imaginary + frame)};
  }
  transform(rows, args.twiddles, shared);

  Pair* out = args.spectra + spectrum * kSpectrumPairs + thread;
#pragma unroll
  for (int line = 0; line < kLines; ++line, out += kThreads) *out = {rows[line], rows[kRows - 1 - line]};
}

/// A block reads each value of the input's spectra once. So these go past the first-level cache, and leave it
/// to the gains and the twiddle factors.
__device__ inline Pair loadOnce(const Pair* address) {
  const float4 value = __ldcg(reinterpret_cast<const float4*>(address));
  return {{value.x, value.y}, {value.z, value.w}};
}

__device__ inline Point conjugate(Point z) {
  return {z.re, -z.im};
}

__device__ inline void addProduct(Point& sum, Point gain, Point value) {
  sum = {fmaf(gain.re, value.re, fmaf(-gain.im, value.im, sum.re)),
         fmaf(gain.re, value.im, fmaf(gain.im, value.re, sum.im))};
}

/// Sums the products of a band's pieces with the spectra around `centre`, which points at this thread's first
/// Pair.
///
/// The second-level cache sets the pace here. The taps are real, so the gains of a line's second row are
/// those of its first, conjugated and read backwards, and only half of them have to be fetched.
__device__ __forceinline__ void multiply(const ChunkArgs& args, const PartitionedBand& band,
                                         const Pair* centre, Point (&sum)[kRows]) {
  const auto forwards = static_cast<int>(threadIdx.x);
  const int backwards = kThreads - forwards;

  // Narrow pieces come in batches, whose loads are all under way before the first is needed.
  constexpr int kBatch = 7;
  Pair narrowSum{};
  const Point* narrow = args.narrowGains + band.firstNarrow * kNarrowStride;
  const Pair* latest = centre + band.narrowReach * kSpectrumPairs;
  for (int left = 2 * band.narrowReach + 1; left > 0; left -= kBatch) {
    Pair gains[kBatch]{};
    Pair values[kBatch]{};
#pragma unroll
    for (int index = 0; index < kBatch; ++index, narrow += kNarrowStride, latest -= kSpectrumPairs) {
      if (index >= left) continue;
      gains[index] = {narrow[forwards], narrow[backwards]};
      values[index] = loadOnce(latest);
    }
#pragma unroll
    for (int index = 0; index < kBatch; ++index) {
      addProduct(narrowSum.a, gains[index].a, values[index].a);
      addProduct(narrowSum.b, conjugate(gains[index].b), values[index].b);
    }
  }
#pragma unroll
  for (int row = 0; row < kRows; ++row)
    sum[row] = row == 0 ? narrowSum.a : (row == kRows - 1 ? narrowSum.b : Point());

  for (int index = 0; index < band.wides; ++index) {
    const WidePiece piece = args.wides[band.firstWide + index];
    const auto forEachLine = [&](const auto* allGains, auto add) {
      const auto* up = allGains + piece.gains * kWideStride + forwards;
      const auto* down = allGains + piece.gains * kWideStride + backwards;
      const Pair* before = centre - piece.delay * kSpectrumPairs;
#pragma unroll
      for (int line = 0; line < kLines; ++line, up += kThreads, down += kThreads, before += kThreads)
        add(*up, *down, before, sum[line], sum[kRows - 1 - line]);
    };
    if (piece.kind == WidePiece::Kind::Real) {
      forEachLine(args.realGains, [](float up, float down, const Pair* before, Point& a, Point& b) {
        const Pair value = loadOnce(before);
        a = {fmaf(up, value.a.re, a.re), fmaf(up, value.a.im, a.im)};
        b = {fmaf(down, value.b.re, b.re), fmaf(down, value.b.im, b.im)};
      });
    } else if (piece.kind == WidePiece::Kind::Complex) {
      forEachLine(args.wideGains, [](Point up, Point down, const Pair* before, Point& a, Point& b) {
        const Pair value = loadOnce(before);
        addProduct(a, up, value.a);
        addProduct(b, conjugate(down), value.b);
      });
    } else {
      const Pair* after = centre + piece.delay * kSpectrumPairs;
      forEachLine(args.wideGains, [&after](Point up, Point down, const Pair* before, Point& a, Point& b) {
        const Pair earlier = loadOnce(before);
        const Pair later = loadOnce(after);
        after += kThreads;
        addProduct(a, up, earlier.a);
        addProduct(b, conjugate(down), earlier.b);
        addProduct(a, conjugate(up), later.a);
        addProduct(b, down, later.b);
      });
    }
  }
}

/// Floats of one sign are ordered as their bits are, and negative ones the other way round.
__device__ inline void mergeAtomically(Bin& bin, const Bin& part) {
  const int low = __float_as_int(part.low);
  const int high = __float_as_int(part.high);
  if (low >= 0) atomicMin(reinterpret_cast<int*>(&bin.low), low);
  if (low < 0) atomicMax(reinterpret_cast<unsigned*>(&bin.low), static_cast<unsigned>(low));
  if (high >= 0) atomicMax(reinterpret_cast<int*>(&bin.high), high);
  if (high < 0) atomicMin(reinterpret_cast<unsigned*>(&bin.high), static_cast<unsigned>(high));
  atomicAdd(&bin.energy, part.energy);
}

/// Stores and reduces the good rows of the real parts, and with TwoChannels of the imaginary ones too.
/// `first` is the block's first frame, counted from the chunk's.
template <bool TwoChannels, bool WhollyInChunk>
__device__ __forceinline__ void trimRows(const ChunkArgs& args, const Point (&rows)[kRows], int band,
                                         int first, int hop, float4* shared) {
  const auto thread = static_cast<int>(threadIdx.x);
  const int goodRows = hop / kThreads;
  const auto inChunk = [&](int row) {
    return WhollyInChunk ||
           static_cast<unsigned>(first + thread + row * kThreads) < static_cast<unsigned>(args.frames);
  };
  if (args.outputs != nullptr) {
    float* out = args.outputs + band * args.bandStride + first + thread;
    float* partner = out + args.bandCount * args.bandStride;
#pragma unroll
    for (int row = 0; row < kLongestHop / kThreads; ++row, out += kThreads, partner += kThreads) {
      // The second test alone would be right, since no hop is shorter than kLongHop. But the loop is
      // unrolled, so the compiler decides the first, and the rows that every hop has get no test at all.
      if (row >= kLongHop / kThreads && row >= goodRows) continue;
      if (!inChunk(row)) continue;
      __stcs(out, rows[row].re);
      if (TwoChannels) __stcs(partner, rows[row].im);
    }
  }
  if (args.bins == nullptr) return;

  // Each thread reduces its own samples, and leaves them in shared memory whenever a bin ends.
  constexpr int kBinsBefore =
      2 * kRows;  // keeps the divisions positive for a block that starts before the chunk
  const int firstRow =
      divideUp(first + kBinsBefore * kThreads, kThreads) + args.rowsBefore + kBinsBefore * (args.binRows - 1);
  const int firstBin = firstRow / args.binRows - kBinsBefore;
  int rowsLeft = args.binRows - firstRow % args.binRows;
  const float4 empty{INFINITY, -INFINITY, 0, 0};
  float4 own = empty;
  int bins = 0;
  __syncthreads();
#pragma unroll
  for (int row = 0; row < kLongestHop / kThreads; ++row) {
    if (row >= kLongHop / kThreads && row >= goodRows) continue;  // as above
    if (rowsLeft-- == 0) {
      shared[bins++ * kThreads + thread] = own;
      own = empty;
      rowsLeft = args.binRows - 1;
    }
    if (!inChunk(row)) continue;
    const auto [re, im] = rows[row];
    own = {fminf(own.x, re), fmaxf(own.y, re), fmaf(re, re, own.z), 0};
    if (TwoChannels) own = {fminf(own.x, im), fmaxf(own.y, im), fmaf(im, im, own.z), 0};
  }
  shared[bins++ * kThreads + thread] = own;
  __syncthreads();

  // A warp finishes each bin.
  for (int index = thread / kWarpSize; index < bins; index += kThreads / kWarpSize) {
    own = empty;
#pragma unroll
    for (int from = 0; from < kThreads; from += kWarpSize) {
      const float4 part = shared[index * kThreads + from + thread % kWarpSize];
      own = {fminf(own.x, part.x), fmaxf(own.y, part.y), own.z + part.z, 0};
    }
    const Bin bin = warpBin({own.x, own.y, own.z});
    if (thread % kWarpSize == 0 && bin.low <= bin.high)
      mergeAtomically(args.bins[band * args.binCount + firstBin + index], bin);
  }
}

/// Only the blocks at the ends of a chunk pay for checking each frame.
template <bool TwoChannels>
__device__ __forceinline__ void trim(const ChunkArgs& args, const Point (&rows)[kRows], int band, int first,
                                     int hop, float4* shared) {
  if (first >= 0 && first + hop <= args.frames) {
    trimRows<TwoChannels, true>(args, rows, band, first, hop, shared);
  } else {
    trimRows<TwoChannels, false>(args, rows, band, first, hop, shared);
  }
}

/// Swapping the parts before and after turns the forward transform into the inverse, and costs nothing.
__device__ __forceinline__ void swapParts(Point (&rows)[kRows]) {
#pragma unroll
  for (int row = 0; row < kRows; ++row)  // NOLINT(modernize-loop-convert): nvcc would not unroll that
    rows[row] = {rows[row].im, rows[row].re};
}

//! @card "product, inverse FFT, levels" cuda
//! Each block takes one hop of one band through product, inverse transform, trimming and levels. Its 8,192
//! points stay in registers and shared memory throughout, and samples that nobody wants are never stored.
//! Neighbouring blocks read the same spectra, and find them in the cache. It gives up occupancy for
//! registers: each thread has 32 points to work on while it waits.
template <bool TwoChannels>
__global__ void __launch_bounds__(kThreads, 2) filterBlocks(cuda::Stamps stamps, const ChunkArgs args) {
  const cuda::Timed timed(stamps);
  extern __shared__ Point shared[];
  const auto started = static_cast<unsigned>(clock());

  // Neighbouring blocks are the bands of one hop, so they find its spectra in the cache.
  const auto task = static_cast<int>(blockIdx.x);
  int which = 0;
  while (which + 1 < args.tierCount && task >= args.tiers[which + 1].firstTask) ++which;
  const auto [tier, span, firstSpectrum, firstTask] = args.tiers[which];
  const int index = (task - firstTask) / tier.bands;
  const PartitionedBand band = args.bands[tier.firstBand + (task - firstTask) % tier.bands];
  const auto first =
      static_cast<int>((span.firstBlock + std::int64_t{index} * span.step) * tier.hop - args.firstFrame);

  Point rows[kRows];
  multiply(args, band,
           args.spectra + (firstSpectrum + span.centre(tier, index)) * kSpectrumPairs + threadIdx.x, rows);
  swapParts(rows);
  transform(rows, args.twiddles, shared);
  swapParts(rows);

  // A lone channel has its next hop in the imaginary parts.
  auto* scratch = reinterpret_cast<float4*>(shared);
#pragma unroll 1
  for (int part = 0; part < (TwoChannels ? 1 : 2); ++part) {
    trim<TwoChannels>(args, rows, band.band, first + part * tier.hop, tier.hop, scratch);
    swapParts(rows);
  }
  if (threadIdx.x == 0) atomicAdd(&args.cycles[band.band], static_cast<unsigned>(clock()) - started);
}

}  // namespace ks::filter::fused
