// A block is four columns wide, so a warp's lanes lie in eight
// rows, and use half of a sector in each.
// kernelscope: exercise scale, block 4x64

__global__ void kernel(const float* in, float* out, int rows,
                       int columns) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  const int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r >= rows || c >= columns) return;
  const float value = in[r * columns + c];
  out[r * columns + c] = 2 * value;
}
