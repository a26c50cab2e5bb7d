// Memory comes in sectors of 32 bytes. The farther apart the
// lanes read, the more of each sector is fetched in vain.
// kernelscope: exercise free, n 8224, grid 2, block 128

constexpr int kStride = 3;  // kernelscope: knob 0..8, 16, 32
constexpr int kOffset = 0;  // kernelscope: knob 0..8

__global__ void kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float value = in[i * kStride + kOffset];
  out[i] = 2 * value;
}
