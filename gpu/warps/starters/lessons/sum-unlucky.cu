// The launch has a thread for each of the n elements.
// This kernel has a mistake.
// kernelscope: exercise sum, n 8192, grid n / 64, block 64

__global__ void kernel(const float* in, float* out, int n) {
  const unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;
  const unsigned count = gridDim.x * gridDim.x;
  float sum = 0;
  for (unsigned i = first; i < count; i += threads) {
    sum += in[i];
  }
  atomicAdd(out, sum);
}
