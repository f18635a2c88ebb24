// As much of CUDA as the kernels use, on the CPU. Each CUDA thread is a real thread, and the blocks
// run one after another.

#pragma once

#include <algorithm>
#include <barrier>
#include <bit>
#include <cmath>
#include <cstring>
#include <deque>
#include <functional>
#include <thread>
#include <vector>

using std::isfinite, std::max, std::min;

#define __global__
#define __device__
#define __launch_bounds__(...)
#define __shared__ static

struct dim3 {
    unsigned x, y, z;
};
struct uint2 {
    unsigned x, y;
};
struct alignas(16) uint4 {
    unsigned x, y, z, w;
};
struct float2 {
    float x, y;
};
struct alignas(16) float4 {
    float x, y, z, w;
};

inline thread_local dim3 threadIdx, blockIdx;
inline dim3 gridDim;

namespace host {

constexpr unsigned LANES = 32;

// What a lane shows to the rest of its warp.
struct Offer {
    float value;
    uint4 a;
    uint2 b;
};

struct Warp {
    std::barrier<> barrier{LANES};
    // The two sets are used in turn, so a lane can make its next offer while others read the last.
    Offer offers[2][LANES];
};

inline thread_local Warp* warp;
inline std::barrier<>* block;
inline uint4* shared_memory;

// Waits for the whole warp, and returns every lane's offer.
inline const Offer* exchange(Offer offer) {
    thread_local unsigned turn;
    Offer* const offers = warp->offers[turn++ % 2];
    offers[threadIdx.x % LANES] = offer;
    warp->barrier.arrive_and_wait();
    return offers;
}

inline void launch(dim3 grid, unsigned threads, size_t shared_bytes, std::function<void()> kernel) {
    // Shared memory has exactly the size asked for and starts as NaNs, so that a stray read shows.
    std::vector<uint4> memory(shared_bytes / sizeof(uint4));
    const auto poison = [&]() noexcept { std::ranges::fill(memory, uint4{~0u, ~0u, ~0u, ~0u}); };
    std::barrier between_blocks(threads, poison);
    std::barrier<> within_block(threads);
    std::deque<Warp> warps(threads / LANES);
    gridDim = grid;
    block = &within_block;
    shared_memory = memory.data();

    std::vector<std::jthread> running;
    for (unsigned thread = 0; thread < threads; ++thread) {
        running.emplace_back([&, thread] {
            threadIdx = {thread, 0, 0};
            warp = &warps[thread / LANES];
            for (unsigned index = 0; index < grid.x * grid.y * grid.z; ++index) {
                blockIdx = {index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y};
                between_blocks.arrive_and_wait();
                kernel();
            }
        });
    }
}

}  // namespace host

inline void __syncthreads() { host::block->arrive_and_wait(); }

inline float __shfl_xor_sync(unsigned, float value, int gap) {
    return host::exchange({value, {}, {}})[(threadIdx.x % host::LANES) ^ gap].value;
}

// The rest stands in for kernels/instructions.cuh.

inline void* dynamic_shared_memory() { return host::shared_memory; }

inline unsigned to_halves(float2 pair) {
    const _Float16 halves[2] = {_Float16(pair.x), _Float16(pair.y)};
    return std::bit_cast<unsigned>(halves);
}

inline float2 from_halves(unsigned word) {
    _Float16 halves[2];
    std::memcpy(halves, &word, sizeof word);
    return {float(halves[0]), float(halves[1])};
}

inline float fast_exp2(float x) { return std::exp2(x); }

inline float fast_reciprocal(float x) { return 1 / x; }

// Lanes 4g to 4g + 3 hold rows g and g + 8 of `a` and `c`, and column g of `b`.
inline void mma(float& c0, float& c1, float& c2, float& c3, uint4 a, uint2 b) {
    const host::Offer* const lanes = host::exchange({0, a, b});
    const auto dot = [](unsigned left, unsigned right) {
        const float2 u = from_halves(left), v = from_halves(right);
        return u.x * v.x + u.y * v.y;
    };
    const unsigned row = threadIdx.x % host::LANES / 4;
    const unsigned column = threadIdx.x % 4 * 2;
    for (unsigned k = 0; k < 4; ++k) {
        const uint4 left = lanes[4 * row + k].a;
        const uint2 even = lanes[4 * column + k].b, odd = lanes[4 * (column + 1) + k].b;
        c0 += dot(left.x, even.x) + dot(left.z, even.y);
        c1 += dot(left.x, odd.x) + dot(left.z, odd.y);
        c2 += dot(left.y, even.x) + dot(left.w, even.y);
        c3 += dot(left.y, odd.x) + dot(left.w, odd.y);
    }
}
