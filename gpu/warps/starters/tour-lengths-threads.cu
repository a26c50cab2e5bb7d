// A thread for each tour. The lanes walk rows that lie far
// apart, and look up cities that have nothing in common.
// kernelscope: exercise tour-lengths
// kernelscope: grid (n + 127) / 128, block 128

__global__ void kernel(const float* x, const float* y,
                       const int* tours, float* out, int n,
                       int cityCount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int* tour = tours + i * cityCount;
  float length = 0;
  for (int k = 0; k < cityCount; ++k) {
    const int from = tour[k];
    const int to = tour[(k + 1) % cityCount];
    const float dx = x[from] - x[to];
    const float dy = y[from] - y[to];
    length += sqrtf(dx * dx + dy * dy);
  }
  out[i] = length;
}
