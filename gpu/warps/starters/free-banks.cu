// Shared memory has 32 banks, and word w lies in bank w % 32.
// Lanes that want different words of one bank take turns.
// kernelscope: exercise free, n 256, grid 4, block 64

constexpr int kStride = 4;  // kernelscope: knob 1..8, 16, 32, 33

__global__ void kernel(const float* in, float* out, int n) {
  __shared__ float row[64 * kStride];
  const int t = threadIdx.x;
  const int i = blockIdx.x * 64 + t;
  row[t * kStride] = in[i];
  __syncthreads();
  out[i] = row[(63 - t) * kStride];
}
