// All lanes want the same tap at the same time, which is what
// constant memory is made for. The host fills constantTaps.
// kernelscope: exercise fir, grid (n + 127) / 128, block 128

__constant__ float constantTaps[1024];

__global__ void kernel(const float* in, const float* taps,
                       float* out, int n, int tapCount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < tapCount; ++k) {
    sum += constantTaps[k] * in[i + k];
  }
  out[i] = sum;
}
