// Lanes can read each other's registers. Five shuffles give
// each lane the sum of the values up to its own.
// kernelscope: exercise free, n 256, grid 2, block 128

__global__ void kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % 32;
  float sum = in[i];
  for (int step = 1; step < 32; step *= 2) {
    const float below = __shfl_up_sync(0xffffffff, sum, step);
    if (lane >= step) sum += below;
  }
  out[i] = sum;
}
