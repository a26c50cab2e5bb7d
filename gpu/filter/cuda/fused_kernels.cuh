#pragma once

// The two kernels of `fused`. The first transforms the input for one tier. In the second, one block
// takes one hop of one band all the way: product of spectra, inverse transform, trimming and levels. Its
// 8,192 points stay in registers and shared memory throughout.

#include <type_traits>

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

/// The taps are real, so the gains of row 31 - r are those of row r, conjugated and read backwards. Only the
/// first half of the rows is kept, each with the bin that follows it.
inline constexpr int kGainRows = kRows / 2;
inline constexpr std::int64_t kGainColumns = kThreads + 16;  ///< in whole cache lines

/// Likewise a narrow piece is kept from bin 0 to bin kNarrowBins.
inline constexpr std::int64_t kNarrowStride = kNarrowBins + 16;

/// The gains of one column in neighbouring rows: as many as one load of eight bytes brings.
template <class Gain>
struct alignas(8) Gains {
  static constexpr int kCount = 8 / sizeof(Gain);
  Gain inRow[kCount];
};

/// A band, with a copy of its first wide piece. These are among the kernel's parameters, which a block reads
/// without queueing behind its neighbour's loads and stores. CUDA allows 4 KB of them.
struct CardBand : PartitionedBand {
  WidePiece wide;
};
inline constexpr int kMostTierBands = 64;

/// All that the kernels know of one tier and one chunk.
struct TierArgs {
  Tier tier;
  Span span;
  int firstFrame;         ///< of the first block, counted from the chunk's
  int frames;             ///< of the chunk
  int bandCount;          ///< of the bank
  int blocksAhead;        ///< how far to prefetch
  const float* input[2];  ///< the real and imaginary parts of the first spectrum
  const Pair* twiddles;
  Point* spectra;

  const WidePiece* wides;
  const Gains<float>* realGains;
  const Gains<Point>* wideGains;
  const Point* narrowGains;

  float* outputs;  ///< null if only the levels are wanted
  std::int64_t bandStride;
  Bin* bins;     ///< null if they are made from the outputs
  int binCount;  ///< for each band
  int binRows;
  int rowsBefore;  ///< from the start of the chunk's first bin to the row that holds its first frame
  unsigned long long* cycles;

  std::uint64_t perBand;  ///< 2^40 / tier.bands, rounded up: multiplying is much quicker than dividing
  CardBand bands[kMostTierBands];
};
static_assert(sizeof(cuda::Stamps) + sizeof(TierArgs) <= 4096);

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
__global__ void __launch_bounds__(kThreads, 2) transformInput(cuda::Stamps stamps, const TierArgs args) {
  const cuda::Timed timed(stamps);
  extern __shared__ Point shared[];
  const auto thread = static_cast<int>(threadIdx.x);
  const auto spectrum = static_cast<int>(blockIdx.x);

  // The first tier clears what the second kernel adds to.
  for (int index = spectrum * kThreads + thread;
       args.tier.firstBand == 0 && index < args.bandCount * max(args.binCount, 1);
       index += static_cast<int>(gridDim.x) * kThreads) {
    if (args.bins != nullptr) args.bins[index] = Bin();
    if (index < args.bandCount) args.cycles[index] = 0;
  }

  // Two real signals go in as one complex one. The taps are real, so they come out apart again.
  const std::int64_t first = std::int64_t{spectrum} * args.span.spectrumFrames + thread;
  const float* real = args.input[0] + first;
  const float* imaginary = args.input[1] + first;
  Point rows[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    // The frames before the block come last. The compiler decides the first test, and spares most rows the
    // second.
    const bool wraps = (row + 1) * kThreads > (kPoints + kLongHop) / 2 &&
                       row * kThreads + thread >= kPoints - args.tier.margin();
    const int frame = row * kThreads - (wraps ? kPoints : 0);
    rows[row] = {__ldg(real + frame), __ldg(imaginary + frame)};
  }
  transform(rows, args.twiddles, shared);

  Point* out = args.spectra + std::int64_t{spectrum} * kPoints + thread;
#pragma unroll
  for (int row = 0; row < kRows; ++row, out += kThreads) *out = rows[row];
}

/// A block reads each value of the input's spectra once. So these go past the first-level cache, and leave it
/// to the gains and the twiddle factors.
__device__ inline Point loadOnce(const Point* address) {
  const float2 value = __ldcg(reinterpret_cast<const float2*>(address));
  return {value.x, value.y};
}

__device__ inline Point conjugate(Point z) {
  return {z.re, -z.im};
}

__device__ inline void addProduct(Point& sum, float gain, Point value) {
  sum = {fmaf(gain, value.re, sum.re), fmaf(gain, value.im, sum.im)};
}

__device__ inline void addProduct(Point& sum, Point gain, Point value) {
  sum = {fmaf(gain.re, value.re, fmaf(-gain.im, value.im, sum.re)),
         fmaf(gain.re, value.im, fmaf(gain.im, value.re, sum.im))};
}

/// Sums the products of a band's narrow pieces in one bin, above or `Below` 0 Hz. They come in batches, whose
/// loads are all under way before the first is needed.
template <bool Below>
__device__ __forceinline__ Point sumNarrow(const TierArgs& args, const CardBand& band, const Point* centre,
                                           int bin) {
  constexpr int kBatch = 8;
  const Point* gain = args.narrowGains + band.firstNarrow * kNarrowStride + bin;
  const Point* value = centre + std::int64_t{band.narrowReach} * kPoints + (Below ? kPoints - bin : bin);
  Point sum{};
  KS_NO_UNROLL
  for (int left = 2 * band.narrowReach + 1; left > 0; left -= kBatch) {
    Point gains[kBatch]{};
    Point values[kBatch]{};
#pragma unroll
    for (int index = 0; index < kBatch; ++index, gain += kNarrowStride, value -= kPoints) {
      if (index >= left) continue;
      gains[index] = *gain;
      values[index] = loadOnce(value);
    }
#pragma unroll
    for (int index = 0; index < kBatch; ++index)
      addProduct(sum, Below ? conjugate(gains[index]) : gains[index], values[index]);
  }
  return sum;
}

/// Calls `add(row, gain)` for the rows of this thread's column. Each gain is fetched from the second-level
/// cache once, by the thread that reads it forwards or the one that reads it backwards.
template <class Gain, class Add>
__device__ __forceinline__ void forEachGain(const Gains<Gain>* all, int piece, const Add& add) {
  constexpr int kCount = Gains<Gain>::kCount;
  const Gains<Gain>* gains = all + piece * (kGainRows / kCount * kGainColumns);
#pragma unroll
  for (int first = 0; first < kGainRows; first += kCount, gains += kGainColumns) {
    const Gains<Gain> forwards = gains[threadIdx.x];
    const Gains<Gain> backwards = gains[kThreads - threadIdx.x];
#pragma unroll
    for (int index = 0; index < kCount; ++index) {
      add(first + index, forwards.inRow[index]);
      if constexpr (std::is_same_v<Gain, float>) {
        add(kRows - 1 - first - index, backwards.inRow[index]);
      } else {
        add(kRows - 1 - first - index, conjugate(backwards.inRow[index]));
      }
    }
  }
}

__device__ __forceinline__ void addWide(const TierArgs& args, WidePiece piece, const Point* centre,
                                        Point (&sum)[kRows]) {
  constexpr std::ptrdiff_t kStep = kThreads;
  const Point* before = centre - std::int64_t{piece.delay} * kPoints + threadIdx.x;
  const Point* after = centre + std::int64_t{piece.delay} * kPoints + threadIdx.x;
  const auto addOne = [&](int row, auto gain) { addProduct(sum[row], gain, loadOnce(before + row * kStep)); };
  if (piece.kind == WidePiece::Kind::Real) {
    forEachGain(args.realGains, piece.gains, addOne);
  } else if (piece.kind == WidePiece::Kind::Complex) {
    forEachGain(args.wideGains, piece.gains, addOne);
  } else {
    forEachGain(args.wideGains, piece.gains, [&](int row, Point gain) {
      // gain · earlier + conjugate(gain) · later
      const Point earlier = loadOnce(before + row * kStep);
      const Point later = loadOnce(after + row * kStep);
      addProduct(sum[row], gain.re, {earlier.re + later.re, earlier.im + later.im});
      addProduct(sum[row], gain.im, {later.im - earlier.im, earlier.re - later.re});
    });
  }
}

/// Sums the products of a band's pieces with the spectra around `centre`.
__device__ __forceinline__ void multiply(const TierArgs& args, const CardBand& band, const Point* centre,
                                         Point (&sum)[kRows]) {
  const auto thread = static_cast<int>(threadIdx.x);
  Point above{};
  Point below{};
  if (thread < band.narrowBins) above = sumNarrow<false>(args, band, centre, thread);
  if (kThreads - thread <= band.narrowBins) below = sumNarrow<true>(args, band, centre, kThreads - thread);
#pragma unroll
  for (int row = 0; row < kRows; ++row) sum[row] = row == 0 ? above : (row == kRows - 1 ? below : Point());

  // Outside a loop the compiler knows that the sums are zero. Their registers can then take the loads, so
  // that about twice as many are under way at once.
  if (band.wides == 1) return addWide(args, band.wide, centre, sum);
  for (int index = 0; index < band.wides; ++index)
    addWide(args, args.wides[band.firstWide + index], centre, sum);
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
__device__ __forceinline__ void trimRows(const TierArgs& args, const Point (&rows)[kRows], int band,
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
      if (row >= kLongHop / kThreads && row >= goodRows) break;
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
    if (row >= kLongHop / kThreads && row >= goodRows) break;  // as above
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
__device__ __forceinline__ void trim(const TierArgs& args, const Point (&rows)[kRows], int band, int first,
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

/// What one block of the second kernel does.
struct Task {
  int index;   ///< of the hop, in the span
  int member;  ///< of the tier's bands
};

/// Neighbouring blocks are the bands of one hop, so they find its spectra in the cache. The block's number is
/// read anew for each call. Otherwise the compiler would keep the result, and has no register to keep it in.
__device__ __forceinline__ Task findTask(const TierArgs& args) {
  unsigned block = 0;
  asm volatile("mov.u32 %0, %%ctaid.x;" : "=r"(block));
  const auto index = static_cast<int>(block * args.perBand >> 40);
  return {index, static_cast<int>(block) - index * args.tier.bands};
}

/// The blocks of a hop, between them, have the spectra that a later hop will be the first to need brought to
/// the second-level cache. They do not wait for them.
__device__ __forceinline__ void prefetchSpectra(const TierArgs& args, Task task, const Point* centre) {
  constexpr int kLinePoints = 128 / sizeof(Point);
  const Span& span = args.span;
  if (task.index + args.blocksAhead >= span.blocks) return;
  const Point* fresh =
      centre + std::int64_t{(args.blocksAhead - 1) * span.spectrumStep + args.tier.reach + 1} * kPoints;
  KS_NO_UNROLL
  for (int at = (task.member * kThreads + static_cast<int>(threadIdx.x)) * kLinePoints;
       at < span.spectrumStep * kPoints; at += args.tier.bands * kThreads * kLinePoints)
    asm volatile("prefetch.global.L2 [%0];" : : "l"(fresh + at));
}

//! @card "product, inverse FFT, levels" cuda
//! Each block takes one hop of one band through product, inverse transform, trimming and levels. Its 8,192
//! points stay in registers and shared memory throughout, and samples that nobody wants are never stored.
//! Neighbouring blocks read the same spectra, and find them in the cache. It gives up occupancy for
//! registers: each thread has 32 points to work on while it waits.
template <bool TwoChannels>
__global__ void __launch_bounds__(kThreads, 2) filterBlocks(cuda::Stamps stamps, const TierArgs args) {
  const cuda::Timed timed(stamps);
  extern __shared__ Point shared[];
  const auto started = static_cast<unsigned>(clock());

  const Task task = findTask(args);
  const Point* centre = args.spectra + std::int64_t{args.span.centre(args.tier, task.index)} * kPoints;
  prefetchSpectra(args, task, centre);

  Point rows[kRows];
  multiply(args, args.bands[task.member], centre, rows);
  swapParts(rows);
  transform(rows, args.twiddles, shared);
  swapParts(rows);

  const auto [index, member] = findTask(args);
  const int band = args.bands[member].band;
  const int first = args.firstFrame + index * args.span.step * args.tier.hop;

  // A lone channel has its next hop in the imaginary parts.
  auto* scratch = reinterpret_cast<float4*>(shared);
#pragma unroll 1
  for (int part = 0; part < (TwoChannels ? 1 : 2); ++part) {
    trim<TwoChannels>(args, rows, band, first + part * args.tier.hop, args.tier.hop, scratch);
    swapParts(rows);
  }
  if (threadIdx.x == 0) atomicAdd(&args.cycles[band], static_cast<unsigned>(clock()) - started);
}

}  // namespace ks::filter::fused
