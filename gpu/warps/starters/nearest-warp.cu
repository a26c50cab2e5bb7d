// A warp for each sample. Its lanes read neighbouring floats of
// one row, and add up their parts by shuffles.
// kernelscope: exercise nearest, block 128
// kernelscope: grid (32 * n + block - 1) / block

__global__ void kernel(const float* samples,
                       const float* prototypes, int* out, int n,
                       int prototypeCount, int dimensions) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const int lane = threadIdx.x % 32;
  if (i >= n) return;
  float least = INFINITY;
  int nearest = 0;
  for (int p = 0; p < prototypeCount; ++p) {
    float sum = 0;
    for (int k = lane; k < dimensions; k += 32) {
      const float mine = samples[i * dimensions + k];
      const float d = mine - prototypes[p * dimensions + k];
      sum += d * d;
    }
    for (int step = 16; step > 0; step /= 2) {
      sum += __shfl_xor_sync(0xffffffff, sum, step);
    }
    if (sum < least) {
      least = sum;
      nearest = p;
    }
  }
  if (lane == 0) out[i] = nearest;
}
