// Runs gru.cu on the host, with a thread for each of a block's and a barrier between them.
//
// Usage: host steps batch inputs hidden classes blocks groups forward_bytes backward_bytes
// Reads x, weights, first and d_logits as floats; writes logits, last, states, gates and d_sums.

#include <barrier>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <thread>
#include <vector>

struct Index {
    int x, y;
};
static thread_local Index threadIdx;
static Index blockIdx, blockDim;
static std::barrier<>* block_barrier;
static void* block_memory;

#define __global__
#define __device__
#define __syncthreads() block_barrier->arrive_and_wait()
#define SHARED_MEMORY static_cast<Rows*>(block_memory)
#include "gru.cu"

template <class Kernel>
static void launch(int blocks, size_t shared_bytes, Kernel kernel) {
    for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
        // Exactly the size asked for, and full of NaNs, so that a stray read shows.
        block_memory = std::memset(::operator new(shared_bytes), 0xff, shared_bytes);
        std::barrier barrier(blockDim.x * blockDim.y);
        block_barrier = &barrier;
        std::vector<std::jthread> threads;
        for (int i = 0; i < blockDim.x * blockDim.y; ++i) {
            threads.emplace_back([=] { threadIdx = {i % blockDim.x, i / blockDim.x}, kernel(); });
        }
        threads.clear();
        ::operator delete(block_memory);
    }
}

static std::vector<float> read(size_t count) {
    std::vector<float> values(count);
    if (std::fread(values.data(), sizeof(float), count, stdin) != count) std::abort();
    return values;
}

int main(int, char** argv) {
    const auto arg = [&](int i) { return std::atoi(argv[i]); };
    const int steps = arg(1), batch = arg(2), inputs = arg(3), n = arg(4), classes = arg(5);
    const int rows = steps * batch;
    const auto x = read(rows * inputs), weights = read((inputs + n + 1) * 3 * n + (n + 1) * classes);
    const auto first = read(batch * n), d_logits = read(rows * classes);
    std::vector<float> logits(rows * classes, NAN), last(batch * n, NAN), states((rows + batch) * n, NAN);
    std::vector<float> gates(3 * rows * n, NAN), d_sums(3 * rows * n, NAN);

    blockDim = {n, arg(7)};
    launch(arg(6), arg(8), [&] {
        gru_forward(x.data(), weights.data(), first.data(), logits.data(), last.data(), states.data(),
                    gates.data(), 1, steps, batch, inputs, n, classes);
    });
    launch(arg(6), arg(9), [&] {
        gru_backward(d_logits.data(), weights.data(), states.data(), gates.data(), d_sums.data(),
                     steps, batch, inputs, n, classes);
    });
    for (const auto* out : {&logits, &last, &states, &gates, &d_sums}) {
        std::fwrite(out->data(), sizeof(float), out->size(), stdout);
    }
}
