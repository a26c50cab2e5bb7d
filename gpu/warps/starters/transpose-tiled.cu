// A tile turns in shared memory, so that loads and stores both
// run along rows. But each column of the tile lies in one bank.
// kernelscope: exercise transpose, block 32 x kRows
// kernelscope: grid (columns + 31) / 32 x (rows + 31) / 32

constexpr int kPad = 0;   // kernelscope: knob 0..4
constexpr int kRows = 8;  // kernelscope: knob 1, 2, 4, 8, 16, 32

__global__ void kernel(const float* in, float* out, int rows,
                       int columns) {
  __shared__ float tile[32][32 + kPad];
  const int x = threadIdx.x;
  const int left = blockIdx.x * 32;
  const int top = blockIdx.y * 32;

  for (int y = threadIdx.y; y < 32; y += kRows) {
    if (top + y < rows && left + x < columns) {
      tile[y][x] = in[(top + y) * columns + left + x];
    }
  }
  __syncthreads();

  for (int y = threadIdx.y; y < 32; y += kRows) {
    if (left + y < columns && top + x < rows) {
      out[(left + y) * rows + top + x] = tile[x][y];
    }
  }
}
