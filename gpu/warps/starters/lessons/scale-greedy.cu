// The lanes still lie side by side. But each block asks for 48 KB
// of shared memory, and never uses it.
// kernelscope: exercise scale, block 32x8, shared 48 * 1024

__global__ void kernel(const float* in, float* out, int rows,
                       int columns) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  const int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r >= rows || c >= columns) return;
  const float value = in[r * columns + c];
  out[r * columns + c] = 2 * value;
}
