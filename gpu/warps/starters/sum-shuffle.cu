// Each thread first adds many elements by itself. A warp then
// adds by shuffles, with no shared memory and no barrier.
// kernelscope: exercise sum, grid (n + 1279) / 1280, block 128

__global__ void kernel(const float* in, float* out, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = first; i < n; i += gridDim.x * blockDim.x) {
    sum += in[i];
  }
  for (int step = 16; step > 0; step /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, step);
  }
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}
