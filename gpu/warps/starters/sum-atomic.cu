// Every thread adds its element to the one result. The atomic
// keeps that right, but the additions take turns.
// kernelscope: exercise sum, grid (n + 255) / 256, block 256

__global__ void kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(out, in[i]);
}
