// A block loads its samples once into shared memory.
// This kernel has a mistake.
// kernelscope: exercise fir, grid (n + 127) / 128, block 128
// kernelscope: shared (block + tapCount - 1) * sizeof(float)

__constant__ float constantTaps[1024];

__global__ void kernel(const float* in, const float* taps,
                       float* out, int n, int tapCount) {
  extern __shared__ float tile[];
  const int t = threadIdx.x;
  const int first = blockIdx.x * blockDim.x;
  const int outputs = min((int)blockDim.x, n - first);

  for (int j = t; j < outputs + tapCount - 1; j += blockDim.x) {
    tile[j] = in[first + j];
  }

  if (t >= outputs) return;
  float sum = 0;
  for (int k = 0; k < tapCount; ++k) {
    sum += constantTaps[k] * tile[t + k];
  }
  out[first + t] = sum;
}
