// Sums across threads. Each adds in a fixed order, so that training repeats itself exactly.

#pragma once

#include "sizes.cuh"

constexpr int WARP = 32;

// The threads in a block of a kernel that gives each thread one element; `BLOCK` in launch.rs.
constexpr int BLOCK = 256;

__device__ inline size_t element_index() { return size_t(blockIdx.x) * BLOCK + threadIdx.x; }

// The sum over each run of LANES lanes, in all of them.
template <int LANES>
__device__ inline float sum_lanes(float value) {
    UNROLL for (int gap = 1; gap < LANES; gap *= 2) value += __shfl_xor_sync(~0u, value, gap);
    return value;
}

// The sum over a block of BLOCK threads, in all of them.
__device__ inline float sum_block(float value) {
    __shared__ float by_warp[BLOCK / WARP];
    value = sum_lanes<WARP>(value);
    if (threadIdx.x % WARP == 0) by_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    float sum = 0;
    for (const float part : by_warp) sum += part;
    // The next call writes `by_warp` again.
    __syncthreads();
    return sum;
}

// The sum of an array, in all threads of a block of BLOCK.
__device__ inline float sum_array(const float* values, int count) {
    float sum = 0;
    for (int i = threadIdx.x; i < count; i += BLOCK) sum += values[i];
    return sum_block(sum);
}
