// Each thread keeps a run of outputs in registers, so that one
// load feeds kRun multiply-adds. An odd run spreads the lanes
// over all banks.
// kernelscope: exercise fir, block 64
// kernelscope: grid (n + block * kRun - 1) / (block * kRun)
// kernelscope: shared (block * kRun + tapCount) * sizeof(float)

constexpr int kRun = 5;  // kernelscope: knob 1..8, 11

__constant__ float constantTaps[1024];

__global__ void kernel(const float* in, const float* taps,
                       float* out, int n, int tapCount) {
  extern __shared__ float tile[];
  const int t = threadIdx.x;
  const int size = blockDim.x * kRun;
  const int first = blockIdx.x * size;
  const int mine = t * kRun;

  // Stage the samples, with zeros past their end.
  for (int j = t; j < size + tapCount - 1; j += blockDim.x) {
    tile[j] = first + j < n + tapCount - 1 ? in[first + j] : 0;
  }
  __syncthreads();

  // Slide a window of registers along them.
  float sums[kRun] = {};
  float window[kRun];
  for (int r = 1; r < kRun; ++r) window[r] = tile[mine + r - 1];
  for (int k = 0; k < tapCount; ++k) {
    for (int r = 1; r < kRun; ++r) window[r - 1] = window[r];
    window[kRun - 1] = tile[mine + kRun - 1 + k];
    const float tap = constantTaps[k];
    for (int r = 0; r < kRun; ++r) sums[r] += tap * window[r];
  }
  __syncthreads();

  // Go back through the tile, so that the stores coalesce.
  for (int r = 0; r < kRun; ++r) tile[mine + r] = sums[r];
  __syncthreads();
  for (int j = t; j < size && first + j < n; j += blockDim.x) {
    out[first + j] = tile[j];
  }
}
