// A warp runs one instruction at a time. Where its lanes part,
// it takes both ways in turn, and the other lanes wait.
// kernelscope: exercise free, n 256, grid 2, block 128

// So many neighbours take the same way.
constexpr int kGroup = 4;  // kernelscope: knob 1, 2, 4, 8, 16, 32

__global__ void kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = in[i];
  if (i / kGroup % 2 == 0) {
    while (value >= 1) value = value / 2;
  } else {
    while (value < 100) value = 2 * value + 1;
  }
  out[i] = value;
}
