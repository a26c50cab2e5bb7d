// Each thread sums the taps for one output.
// This kernel has a mistake.
// kernelscope: exercise fir, grid (n + 127) / 128, block 128

__global__ void kernel(const float* in, const float* taps,
                       float* out, int n, int tapCount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k <= tapCount; ++k) {
    sum += taps[k] * in[i + k];
  }
  out[i] = sum;
}
