// The coordinates move to shared memory, where a scattered read
// costs a few bank conflicts in place of many sectors.
// kernelscope: exercise tour-lengths, block 256
// kernelscope: grid (32 * n + block - 1) / block
// kernelscope: shared cityCount * sizeof(float2)

__global__ void kernel(const float* x, const float* y,
                       const int* tours, float* out, int n,
                       int cityCount) {
  extern __shared__ float2 cities[];
  for (int c = threadIdx.x; c < cityCount; c += blockDim.x) {
    cities[c] = make_float2(x[c], y[c]);
  }
  __syncthreads();

  const int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const int lane = threadIdx.x % 32;
  if (i >= n) return;
  const int* tour = tours + i * cityCount;
  float length = 0;
  for (int k = lane; k < cityCount; k += 32) {
    const float2 from = cities[tour[k]];
    const float2 to = cities[tour[(k + 1) % cityCount]];
    const float dx = from.x - to.x;
    const float dy = from.y - to.y;
    length += sqrtf(dx * dx + dy * dy);
  }
  for (int step = 16; step > 0; step /= 2) {
    length += __shfl_down_sync(0xffffffff, length, step);
  }
  if (lane == 0) out[i] = length;
}
