// The same tree, with the upper half added to the lower. The
// threads at work stay together, and whole warps can rest.
// kernelscope: exercise sum, grid (n + 255) / 256, block 256
// kernelscope: shared block * sizeof(float)

__global__ void kernel(const float* in, float* out, int n) {
  extern __shared__ float sums[];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) {
      sums[t] += sums[t + half];
    }
    __syncthreads();
  }
  if (t == 0) atomicAdd(out, sums[0]);
}
