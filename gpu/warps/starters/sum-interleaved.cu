// A block adds in pairs, as a tree. The threads at work lie ever
// farther apart, so most lanes of each warp are idle.
// kernelscope: exercise sum, grid (n + 255) / 256, block 256
// kernelscope: shared block * sizeof(float)

__global__ void kernel(const float* in, float* out, int n) {
  extern __shared__ float sums[];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (int step = 1; step < blockDim.x; step *= 2) {
    if (t % (2 * step) == 0) {
      sums[t] += sums[t + step];
    }
    __syncthreads();
  }
  if (t == 0) atomicAdd(out, sums[0]);
}
