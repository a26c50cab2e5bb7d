// A block is one column wide, so a warp's lanes lie in 32 rows,
// and each takes a sector of its own.
// kernelscope: exercise scale, block 1x256

__global__ void kernel(const float* in, float* out, int rows,
                       int columns) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  const int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r >= rows || c >= columns) return;
  const float value = in[r * columns + c];
  out[r * columns + c] = 2 * value;
}
