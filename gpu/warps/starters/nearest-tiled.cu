// A block loads its samples once, side by side, into shared
// memory. Rows of an odd length begin in different banks.
// kernelscope: exercise nearest, grid (n + 63) / 64, block 64
// kernelscope: shared block * (dimensions + kPad) * sizeof(float)

constexpr int kPad = 1;  // kernelscope: knob 0..4

__constant__ float constantPrototypes[4096];

__global__ void kernel(const float* samples,
                       const float* prototypes, int* out, int n,
                       int prototypeCount, int dimensions) {
  extern __shared__ float tile[];
  const int t = threadIdx.x;
  const int first = blockIdx.x * blockDim.x;
  const int rows = min((int)blockDim.x, n - first);
  const int pitch = dimensions + kPad;

  for (int j = t; j < rows * dimensions; j += blockDim.x) {
    const float value = samples[first * dimensions + j];
    tile[j / dimensions * pitch + j % dimensions] = value;
  }
  __syncthreads();

  if (t >= rows) return;
  float least = INFINITY;
  int nearest = 0;
  for (int p = 0; p < prototypeCount; ++p) {
    float sum = 0;
    for (int k = 0; k < dimensions; ++k) {
      const float mine = tile[t * pitch + k];
      const float d = mine - constantPrototypes[p * dimensions + k];
      sum += d * d;
    }
    if (sum < least) {
      least = sum;
      nearest = p;
    }
  }
  out[first + t] = nearest;
}
