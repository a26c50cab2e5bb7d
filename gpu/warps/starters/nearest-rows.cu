// A thread for each sample. Neighbouring lanes read rows that
// lie far apart, so each lane's load takes a sector of its own.
// kernelscope: exercise nearest, grid (n + 127) / 128, block 128

__global__ void kernel(const float* samples,
                       const float* prototypes, int* out, int n,
                       int prototypeCount, int dimensions) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float least = INFINITY;
  int nearest = 0;
  for (int p = 0; p < prototypeCount; ++p) {
    float sum = 0;
    for (int k = 0; k < dimensions; ++k) {
      const float mine = samples[i * dimensions + k];
      const float d = mine - prototypes[p * dimensions + k];
      sum += d * d;
    }
    if (sum < least) {
      least = sum;
      nearest = p;
    }
  }
  out[i] = nearest;
}
