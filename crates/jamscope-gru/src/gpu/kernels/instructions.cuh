// The GPU's own instructions, which host/cuda.hpp imitates.

#pragma once

#include <cuda_fp16.h>

// The shared memory whose size the launch gives.
__device__ inline void* dynamic_shared_memory() {
    extern __shared__ uint4 memory[];
    return memory;
}

// Rounds two floats to half precision, in one word.
__device__ inline unsigned to_halves(float2 pair) {
    const __half2_raw halves = __float22half2_rn(pair);
    return halves.x | unsigned(halves.y) << 16;
}

__device__ inline float2 from_halves(unsigned word) {
    return __half22float2(__half2_raw{static_cast<unsigned short>(word),
                                      static_cast<unsigned short>(word >> 16)});
}

// 2^x and 1/x, each in one instruction and right to about two units in the last place.
__device__ inline float fast_exp2(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

__device__ inline float fast_reciprocal(float x) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

// c (16 × 8) += a (16 × 16) · b (16 × 8) on the tensor cores, by a whole warp. Each lane passes its
// share of the matrices, as PTX's `mma.m16n8k16` divides them.
__device__ inline void mma(float& c0, float& c1, float& c2, float& c3, uint4 a, uint2 b) {
#if __CUDA_ARCH__ >= 800
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(c0), "+f"(c1), "+f"(c2), "+f"(c3)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#else
    // Turing's instruction is half as deep.
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
        : "+f"(c0), "+f"(c1), "+f"(c2), "+f"(c3)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#endif
}
