// Atomics, and loads through the read-only cache.

// `As` is the type that the built-in takes.
#define KS_ATOMIC(name, T, As, builtin)                                                           \
  KS_DEVICE T name(T* address, T value) {                                                         \
    return __builtin_bit_cast(                                                                    \
        T, __nvvm_atom_##builtin(reinterpret_cast<As*>(address), __builtin_bit_cast(As, value))); \
  }

#define KS_BITWISE_ATOMIC(name, operation)          \
  KS_ATOMIC(name, int, int, operation##_gen_i)      \
  KS_ATOMIC(name, unsigned, int, operation##_gen_i) \
  KS_ATOMIC(name, unsigned long long, long long, operation##_gen_ll)

#define KS_ORDERED_ATOMIC(name, operation)                  \
  KS_ATOMIC(name, int, int, operation##_gen_i)              \
  KS_ATOMIC(name, unsigned, unsigned, operation##_gen_ui)   \
  KS_ATOMIC(name, long long, long long, operation##_gen_ll) \
  KS_ATOMIC(name, unsigned long long, unsigned long long, operation##_gen_ull)

#define KS_COMPARE_AND_SWAP(T, As, builtin)                                        \
  KS_DEVICE T atomicCAS(T* address, T expected, T value) {                         \
    return __nvvm_atom_##builtin(reinterpret_cast<As*>(address), expected, value); \
  }

KS_BITWISE_ATOMIC(atomicAdd, add)
KS_BITWISE_ATOMIC(atomicExch, xchg)
KS_BITWISE_ATOMIC(atomicAnd, and)
KS_BITWISE_ATOMIC(atomicOr, or)
KS_BITWISE_ATOMIC(atomicXor, xor)
KS_ORDERED_ATOMIC(atomicMin, min)
KS_ORDERED_ATOMIC(atomicMax, max)
KS_ATOMIC(atomicAdd, float, float, add_gen_f)
KS_ATOMIC(atomicAdd, double, double, add_gen_d)
KS_ATOMIC(atomicExch, float, int, xchg_gen_i)
KS_ATOMIC(atomicInc, unsigned, unsigned, inc_gen_ui)
KS_ATOMIC(atomicDec, unsigned, unsigned, dec_gen_ui)
KS_COMPARE_AND_SWAP(int, int, cas_gen_i)
KS_COMPARE_AND_SWAP(unsigned, int, cas_gen_i)
KS_COMPARE_AND_SWAP(unsigned long long, long long, cas_gen_ll)

KS_DEVICE int atomicSub(int* address, int value) {
  return atomicAdd(address, static_cast<int>(0U - value));
}
KS_DEVICE unsigned atomicSub(unsigned* address, unsigned value) {
  return atomicAdd(address, 0U - value);
}

#define atomicAdd_block atomicAdd
#define atomicAdd_system atomicAdd

#define KS_LDG(T, builtin)                \
  KS_DEVICE T __ldg(const T* address) {   \
    return __nvvm_ldg_##builtin(address); \
  }

#define KS_VECTOR_LDG(T, Element, count, builtin)                                                    \
  KS_DEVICE T __ldg(const T* address) {                                                              \
    T value;                                                                                         \
    reinterpret_cast<__ks::Packed<Element, count>&>(value) =                                         \
        __nvvm_ldg_##builtin##count(reinterpret_cast<const __ks::Packed<Element, count>*>(address)); \
    return value;                                                                                    \
  }

KS_LDG(char, c)
KS_LDG(unsigned char, uc)
KS_LDG(short, s)
KS_LDG(unsigned short, us)
KS_LDG(int, i)
KS_LDG(unsigned, ui)
KS_LDG(long, l)
KS_LDG(unsigned long, ul)
KS_LDG(long long, ll)
KS_LDG(unsigned long long, ull)
KS_LDG(float, f)
KS_LDG(double, d)
KS_VECTOR_LDG(char2, char, 2, c)
KS_VECTOR_LDG(char4, char, 4, c)
KS_VECTOR_LDG(uchar2, unsigned char, 2, uc)
KS_VECTOR_LDG(uchar4, unsigned char, 4, uc)
KS_VECTOR_LDG(short2, short, 2, s)
KS_VECTOR_LDG(short4, short, 4, s)
KS_VECTOR_LDG(ushort2, unsigned short, 2, us)
KS_VECTOR_LDG(ushort4, unsigned short, 4, us)
KS_VECTOR_LDG(int2, int, 2, i)
KS_VECTOR_LDG(int4, int, 4, i)
KS_VECTOR_LDG(uint2, unsigned, 2, ui)
KS_VECTOR_LDG(uint4, unsigned, 4, ui)
KS_VECTOR_LDG(float2, float, 2, f)
KS_VECTOR_LDG(float4, float, 4, f)
KS_VECTOR_LDG(longlong2, long long, 2, ll)
KS_VECTOR_LDG(ulonglong2, unsigned long long, 2, ull)
KS_VECTOR_LDG(double2, double, 2, d)

KS_DEVICE signed char __ldg(const signed char* address) {
  return __ldg(reinterpret_cast<const char*>(address));
}
