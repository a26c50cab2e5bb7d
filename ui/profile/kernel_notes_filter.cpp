#include "ui/profile/kernel_notes.h"

namespace ks::ui {
namespace {

using enum KernelNote::Side;

constexpr Counting kInDouble{.ceiling = Counting::Ceiling::Double};

constexpr KernelNote kFilterNotes[]{
    // Set-up
    {"weight the bands", Cpu, "gpu/filter/weighting.cpp", "Band weigh(",
     "Makes a second copy of each band with the A or C weighting in its taps, so that weighted levels need "
     "no separate filter on the audio."},
    {"transform taps", Cpu, "gpu/filter/overlap_save.cpp", "spectralGains(",
     "Transforms each band's taps once, in double precision, to get the gains by which every block's "
     "spectrum is multiplied.",
     kInDouble},
    {"cut and transform taps", Cpu, "gpu/filter/fused_plan.cpp", "void addBand(",
     "Cuts long bands into pieces that fit a transform of 8,192 points, and transforms each once. Of a piece "
     "with no high frequencies, only a sixteenth of the spectrum is kept.",
     kInDouble},
    {"cuFFT planning", Cpu, "gpu/runtime/cuda/fft_plan.cpp", "FftPlan::FftPlan(",
     "cuFFT chooses and prepares its kernels for this size of transform. It happens once, on the CPU, and "
     "for a short signal it can take longer than all the filtering."},
    {"upload filters", Cuda, "gpu/filter/cuda/device_engine.h", "auto uploadConstants(",
     "Copies the bands' taps or spectra to the card, once for the whole run."},

    // Audio in and results out
    {"decode audio", Cpu, "gpu/filter/feeder.cpp", "void Feeder::decode(",
     "Reads and decodes the next chunk of the file on a thread of its own, while earlier chunks are "
     "filtered. The file is read in order, by one core, so a fast engine may end up waiting for it."},
    {"pad with silence", Cuda, "gpu/filter/cuda/device_engine.cu", "void DeviceEngine::send(",
     "Fills the input window with zeros where it reaches beyond the audio, so that no filter kernel has to "
     "check its bounds."},
    {"upload audio", Cuda, "gpu/filter/cuda/device_engine.cu", "void DeviceEngine::send(",
     "Copies the next chunk to the card on a second stream, so that it can travel while the chunk before is "
     "filtered. Audio that is decoded as it goes comes from pinned memory. Other audio is first copied to a "
     "pinned buffer by the driver, which is slower."},
    {"summarise input", Cpu, "gpu/filter/tally.cpp", "summariseInput(",
     "Finds the lowest sample, the highest and the energy in each bin of the input, for its waveform and "
     "level. It reads each sample once and does little with it."},
    {"summarise bands", Cuda, "gpu/filter/cuda/device_engine.cu", "void summariseBins(",
     "Each warp reduces one bin of one band to its lowest sample, highest sample and energy. Its lanes read "
     "neighbouring samples, and combine their results by shuffles. Each sample is read once for four "
     "operations, and only the bins have to leave the card."},
    {"summarise bands", Cpu, "gpu/filter/cpu/host_engine.cpp", "HostEngine::summarise(",
     "Reduces each bin of each band to its lowest sample, highest sample and energy, with a task for each "
     "band. Each sample is read once for four operations, so much depends on whether the bands are still in "
     "the cache."},
    {"download summaries", Cuda, "gpu/filter/cuda/device_engine.cu", "DeviceEngine::downloadBins(",
     "Fetches the bins from which levels and waveforms are drawn. The bands' samples, which are far larger, "
     "stay on the card."},
    {"download band", Cuda, "gpu/filter/cuda/device_engine.cu", "void DeviceEngine::read(",
     "Fetches a band's samples, which only an export and the check against the reference need."},
    {"mix bands", Cpu, "gpu/filter/mixer.cpp", R"("mix bands")",
     "Multiplies a band by its gain and puts it among the other channels for writing. That is at most one "
     "multiply-add for each sample that it moves."},
    {"write mix", Cpu, "gpu/filter/mixer.cpp", R"("write mix")",
     "Encodes a chunk of the mix and writes it to the file, on one thread."},
    {"write band", Cpu, "gpu/filter/mixer.cpp", R"("write band")",
     "Encodes a chunk of one band and writes it to that band's file, on one thread."},
    {"input spectrum", Cpu, "gpu/filter/spectrum.cpp", "> welchPower(",
     "Averages the power spectra of windowed segments of the input (Welch's method), in double precision on "
     "one thread.",
     kInDouble},

    // The direct sum
    {"reference (double)", Cpu, "gpu/filter/reference.cpp", "void convolve(",
     "The definition of the filter: each output is the sum of every tap times a sample, in double precision. "
     "It works on 32 neighbouring outputs at once, in vector instructions and on all cores. It uses the "
     "processor well and is still slow, because the work grows with the number of taps.",
     kInDouble},
    {"convolve scalar", Cpu, "gpu/filter/cpu/direct.cpp", "void convolveScalar(",
     "Sums every tap times a sample, for one output at a time, on one core. Each addition needs the result "
     "of the one before, so the core waits some cycles for every tap. The vector units and the other cores "
     "do nothing."},
    {"convolve vector", Cpu, "gpu/filter/cpu/direct.cpp", "void convolveVector(",
     "The scalar sum with its two loops exchanged: each tap is applied to 128 neighbouring outputs. Those "
     "sums do not depend on each other, so one instruction serves up to sixteen, and the next need not wait "
     "for it. It still runs on one core, and loads a vector of samples for every multiply-add."},
    {"convolve threaded", Cpu, "gpu/filter/cpu/direct.cpp", "void convolveVector(",
     "The vector sum, with groups of 128 outputs shared among all cores. The tasks only read the same taps "
     "and write different outputs, so none waits for another. The work still grows with the number of taps, "
     "which is what the FFT methods avoid."},
    {"convolve direct", Cuda, "gpu/filter/cuda/direct.cu", "void convolveDirect(",
     "Each thread sums every tap times a sample for one output. Neighbouring threads read neighbouring "
     "samples, and nearly all reads are served by the cache. But every multiply-add needs two loads, so the "
     "cache sets the speed and the arithmetic units mostly wait."},
    {"convolve tiled", Cuda, "gpu/filter/cuda/tiled.cu", "convolveTiled(cuda::Stamps",
     "The direct sum, arranged so that each load feeds many multiplications. A block stages 352 taps and the "
     "samples that they touch in shared memory, and each thread keeps 11 outputs in registers. Where taps "
     "are symmetric, the two samples that share one are added first, which halves the multiplications. The "
     "work still grows with the number of taps."},

    // fft
    {"pack blocks", Cuda, "gpu/filter/cuda/fft.cu", "void packPairs(",
     "Copies two overlapping blocks of audio into the real and imaginary parts of one, so that a complex "
     "transform does both. It only moves data."},
    {"forward FFT",
     Cuda,
     "gpu/runtime/cuda/fft_plan.cpp",
     "void FftPlan::run(",
     "cuFFT transforms all blocks of the chunk in one call, once for all bands. Its kernels are NVIDIA's "
     "own, so the source here is only the call. A transform too long for shared memory takes several passes "
     "over device memory, of which the bytes here count one.",
     {},
     "fft"},
    {"multiply spectra", Cuda, "gpu/filter/cuda/fft.cu", "void multiplySpectra(",
     "Multiplies the input's spectrum by one band's gains, which stands for the whole convolution, however "
     "many taps there are. With real gains that is two multiplications for 16 bytes read and written, so "
     "memory sets the speed. Each thread takes four points, to keep several loads in flight."},
    {"inverse FFT", Cuda, "gpu/runtime/cuda/fft_plan.cpp", "void FftPlan::run(",
     "cuFFT turns one band's products back into samples, in one call for each band. Its kernels are NVIDIA's "
     "own, so the source here is only the call. It has to read what the product just wrote, and write what "
     "the trimming will read again: the traffic that the fused method saves."},
    {"trim blocks", Cuda, "gpu/filter/cuda/fft.cu", "void trimPairs(",
     "Drops the ends of each block, which the circular convolution spoiled, and lays the rest end to end. It "
     "does no arithmetic: it is one more pass over memory for every band."},
    {"forward FFT",
     Cpu,
     "gpu/filter/cpu/fft.cpp",
     "void transformPair(",
     "FFTW transforms two blocks of audio at once, as the real and imaginary parts of one. Bands of like "
     "length share a block size, and so share this transform. Long filters need long blocks, which cost more "
     "for each point once they outgrow the cache.",
     {},
     "fft"},
    {"multiply, inverse FFT, trim", Cpu, "gpu/filter/cpu/fft.cpp", "void filterPair(",
     "Each task multiplies a spectrum by one band's gains, has FFTW transform it back, and keeps the part "
     "that the circular convolution did not spoil. The cost of a sample grows only with the logarithm of the "
     "block's length. Blocks are several times as long as the filter, so those of the low bands may not fit "
     "the cache."},

    // fused
    {"forward FFT",
     Cuda,
     "gpu/filter/cuda/fused_kernels.cuh",
     "transformInput(cuda::Stamps",
     "Each block transforms 8,192 points of the input, with two channels or two hops as the real and "
     "imaginary parts. A thread holds 32 points in registers, and the three passes exchange them through 64 "
     "KB of shared memory. Device memory is read once and written once, and many bands share the result.",
     {},
     "fused"},
    {"product, inverse FFT, levels", Cuda, "gpu/filter/cuda/fused_kernels.cuh", "filterBlocks(cuda::Stamps",
     "Each block takes one hop of one band through product, inverse transform, trimming and levels. Its "
     "8,192 points stay in registers and shared memory throughout, and samples that nobody wants are never "
     "stored. Neighbouring blocks read the same spectra, and find them in the cache. It gives up occupancy "
     "for registers: each thread has 32 points to work on while it waits."},
    {"forward FFT",
     Cpu,
     "gpu/filter/cpu/vector_fft.cpp",
     "void radix32Pass(",
     "Each task transforms 8,192 points of the input in three passes, of radix 32, 16 and 16. These are the "
     "card's butterflies, with vector lanes in place of threads. Real and imaginary parts lie in separate "
     "arrays, so a butterfly needs no shuffling within a vector, and a whole block fits a core's cache.",
     {},
     "fused"},
    {"product, inverse FFT, levels", Cpu, "gpu/filter/cpu/fused.cpp", "void filterSlab(",
     "Each task takes one block of one band through product, inverse transform, trimming and levels, while "
     "its 8,192 points are in the core's cache. A long filter is a sum of short pieces, so the transform "
     "never grows. Most pieces of a low band have only low frequencies, and only that sixteenth of their "
     "spectrum is multiplied."},
};

}  // namespace

std::span<const KernelNote> filterNotes() {
  return kFilterNotes;
}

}  // namespace ks::ui
