// A block is 32 columns wide, so a warp's lanes lie side by side
// in one row, and use every byte that is fetched.
// kernelscope: exercise scale, block 32x8

__global__ void kernel(const float* in, float* out, int rows,
                       int columns) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  const int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r >= rows || c >= columns) return;
  const float value = in[r * columns + c];
  out[r * columns + c] = 2 * value;
}
