// A warp for each tour. Its lanes read neighbouring stops, so
// only the cities' coordinates are still scattered.
// kernelscope: exercise tour-lengths, block 128
// kernelscope: grid (32 * n + block - 1) / block

__global__ void kernel(const float* x, const float* y,
                       const int* tours, float* out, int n,
                       int cityCount) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const int lane = threadIdx.x % 32;
  if (i >= n) return;
  const int* tour = tours + i * cityCount;
  float length = 0;
  for (int k = lane; k < cityCount; k += 32) {
    const int from = tour[k];
    const int to = tour[(k + 1) % cityCount];
    const float dx = x[from] - x[to];
    const float dy = y[from] - y[to];
    length += sqrtf(dx * dx + dy * dy);
  }
  for (int step = 16; step > 0; step /= 2) {
    length += __shfl_down_sync(0xffffffff, length, step);
  }
  if (lane == 0) out[i] = length;
}
