// A warp reads along a row and writes down a column, so each
// lane's store takes a sector of its own.
// kernelscope: exercise transpose, block 32x8
// kernelscope: grid (columns + 31) / 32 x (rows + 7) / 8

__global__ void kernel(const float* in, float* out, int rows,
                       int columns) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  const int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r >= rows || c >= columns) return;
  const float value = in[r * columns + c];
  out[c * rows + r] = value;
}
