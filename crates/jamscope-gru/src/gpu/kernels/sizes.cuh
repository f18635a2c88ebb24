// The sizes of a pass, and where things lie in its arrays.
//
//   x (steps, batch, inputs)            logits, d_logits (steps, batch, classes)
//   first, last (batch, hidden)         states (steps + 1, batch, hidden)
//   gates (4, steps, batch, hidden)     d_sums (steps, batch, 3 hidden)
//
// `d_sums` holds the gradients of the sums inside the three gates. `weights` and its gradient are
// laid out as jamscope's `Weights`.

#pragma once

#define UNROLL _Pragma("unroll")
// For a loop of few turns, whose copies would only cost registers.
#define NO_UNROLL _Pragma("unroll 1")

// The gates, in the order of the weights' columns. `gates` also keeps r ⊗ h, after them.
enum Gate { RESET, UPDATE, CANDIDATE, RESET_STATE };
constexpr int GATES = 3;

struct Sizes {
    int steps, batch, inputs, hidden, classes;

    __device__ size_t slots() const { return size_t(steps) * batch; }
    __device__ size_t slot(int step, int sequence) const { return size_t(step) * batch + sequence; }
    __device__ size_t gate_start(int gate) const { return gate * slots() * hidden; }

    // Where each matrix starts in `weights`. The inputs' matrix is the first.
    __device__ int recurrent() const { return inputs * GATES * hidden; }
    __device__ int bias() const { return recurrent() + hidden * GATES * hidden; }
    __device__ int head() const { return bias() + GATES * hidden; }
    __device__ int head_bias() const { return head() + hidden * classes; }
    __device__ int parameters() const { return head_bias() + classes; }
};

__device__ inline int divide_up(int count, int size) { return (count + size - 1) / size; }
