// A thread's place, barriers, and what the lanes of a warp exchange.

#define KS_AXIS(special, axis)                        \
  static KS_DEVICE unsigned read_##axis() {           \
    return __nvvm_read_ptx_sreg_##special##_##axis(); \
  }                                                   \
  __declspec(property(get = read_##axis)) unsigned axis;

// Variables and not macros, since host code often has a `blockDim` of its own.
#define KS_PLACE(name, special)                            \
  struct __ks_##name {                                     \
    KS_AXIS(special, x)                                    \
    KS_AXIS(special, y)                                    \
    KS_AXIS(special, z)                                    \
    KS_DEVICE operator uint3() const { return {x, y, z}; } \
    KS_DEVICE operator dim3() const { return {x, y, z}; }  \
  };                                                       \
  static constexpr __ks_##name name{};

KS_PLACE(threadIdx, tid)
KS_PLACE(blockIdx, ctaid)
KS_PLACE(blockDim, ntid)
KS_PLACE(gridDim, nctaid)

constexpr int warpSize = 32;

// The optimiser would merge the barriers in the two arms of an `if`, and so hide the mistake. Numbered
// comments round clang's own barrier keep each apart.
template <int kNumber>
KS_DEVICE void __ks_barrier() {
  asm volatile("// before barrier %0" : : "n"(kNumber));
  __syncthreads();
  asm volatile("// after barrier %0" : : "n"(kNumber));
}
#define __syncthreads() __ks_barrier<__COUNTER__>()

KS_DEVICE int __syncthreads_count(int vote) {
  return __nvvm_bar0_popc(vote);
}
KS_DEVICE int __syncthreads_and(int vote) {
  return __nvvm_bar0_and(vote);
}
KS_DEVICE int __syncthreads_or(int vote) {
  return __nvvm_bar0_or(vote);
}
KS_DEVICE void __syncwarp(unsigned mask = ~0U) {
  __nvvm_bar_warp_sync(mask);
}
KS_DEVICE void __threadfence_block() {
  __nvvm_membar_cta();
}
KS_DEVICE void __threadfence() {
  __nvvm_membar_gl();
}
KS_DEVICE void __threadfence_system() {
  __nvvm_membar_sys();
}
KS_DEVICE void __trap() {
  asm volatile("trap;");
}

KS_DEVICE unsigned __activemask() {
  unsigned mask;
  asm volatile("activemask.b32 %0;" : "=r"(mask));
  return mask;
}

KS_DEVICE int __all_sync(unsigned mask, int vote) {
  return __nvvm_vote_all_sync(mask, vote);
}
KS_DEVICE int __any_sync(unsigned mask, int vote) {
  return __nvvm_vote_any_sync(mask, vote);
}
KS_DEVICE int __uni_sync(unsigned mask, int vote) {
  return __nvvm_vote_uni_sync(mask, vote);
}
KS_DEVICE unsigned __ballot_sync(unsigned mask, int vote) {
  return __nvvm_vote_ballot_sync(mask, vote);
}

// PTX wants the lanes' shared high bits and the last lane of a segment in one operand. A wide value goes in
// halves.
#define KS_SHUFFLE(name, mode, last)                                                              \
  template <class T>                                                                              \
  KS_DEVICE auto name(unsigned mask, T value, int lane, int width = warpSize)->decltype(+value) { \
    static_assert(__is_arithmetic(decltype(+value)), "a shuffle takes one number");               \
    const int segment = (warpSize - width) << 8 | last;                                           \
    if constexpr (__is_same(T, float)) {                                                          \
      return __nvvm_shfl_sync_##mode##_f32(mask, value, lane, segment);                           \
    } else if constexpr (sizeof(T) <= 4) {                                                        \
      return __nvvm_shfl_sync_##mode##_i32(mask, value, lane, segment);                           \
    } else {                                                                                      \
      const uint64_t bits = __builtin_bit_cast(uint64_t, value);                                  \
      const unsigned low = __nvvm_shfl_sync_##mode##_i32(mask, bits, lane, segment);              \
      const unsigned high = __nvvm_shfl_sync_##mode##_i32(mask, bits >> 32, lane, segment);       \
      return __builtin_bit_cast(T, uint64_t{high} << 32 | low);                                   \
    }                                                                                             \
  }

// Older courses still teach these.
#define KS_RETIRED(name)            \
  template <class... Arguments>     \
  __device__ int name(Arguments...) \
      __attribute__((unavailable("today's cards need " #name "_sync, with a mask of lanes")));

KS_RETIRED(__shfl)
KS_RETIRED(__shfl_up)
KS_RETIRED(__shfl_down)
KS_RETIRED(__shfl_xor)
KS_RETIRED(__any)
KS_RETIRED(__all)
KS_RETIRED(__ballot)

KS_SHUFFLE(__shfl_sync, idx, 31)
KS_SHUFFLE(__shfl_up_sync, up, 0)
KS_SHUFFLE(__shfl_down_sync, down, 31)
KS_SHUFFLE(__shfl_xor_sync, bfly, 31)

template <class T>
KS_DEVICE unsigned __match_any_sync(unsigned mask, T value) {
  unsigned same;  // clang 14's built-in gives the wide form a wide result, which PTX does not have
  if constexpr (sizeof(T) <= 4)
    same = __nvvm_match_any_sync_i32(mask, __builtin_bit_cast(unsigned, +value));
  else
    asm volatile("match.any.sync.b64 %0, %1, %2;"
                 : "=r"(same)
                 : "l"(__builtin_bit_cast(uint64_t, value)), "r"(mask));
  return same;
}

template <class T>
KS_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all) {
  const unsigned same = __match_any_sync(mask, value);
  *all = same == __ballot_sync(mask, 1);
  return *all ? mask : 0;
}
