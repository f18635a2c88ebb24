// The gradient of the weights: for each layer, the sum over all slots of its inputs times the
// gradients of its outputs.
//
// The matrices are small and the slots many, so the slots are cut into shares to fill the chip. A
// second kernel adds the shares up.

#pragma once

#include "sum.cuh"

// A block computes a square of PATCH × PATCH weights, and each thread a square of 4 × 4 in it.
// This and STAGE are in pass.rs too.
constexpr int PATCH = 64;
static_assert(PATCH * PATCH == BLOCK * 4 * 4);

// The slots that pass through shared memory together.
constexpr int STAGE = 32;

// One column of an array with a row for each slot, or a constant if `start` is null.
struct Column {
    const float* start;
    int stride;
    float constant;

    __device__ float at(size_t slot) const { return start ? start[slot * stride] : constant; }
};

// A gate or the head. Its weights have a row for each of x, then for each of the state, and then
// the biases.
struct Layer {
    const float *x, *state, *d_outputs;
    int inputs, hidden, outputs;
    // The length of a row, in `d_outputs` and in the weights alike.
    int stride;
    int first_weight;

    __device__ int rows() const { return inputs + hidden + 1; }

    __device__ Column input(int row) const {
        if (row < inputs) return {x + row, inputs, 0};
        if (row < inputs + hidden) return {state + (row - inputs), hidden, 0};
        return {nullptr, 0, 1};
    }

    __device__ Column d_output(int column) const {
        return {column < outputs ? d_outputs + column : nullptr, stride, 0};
    }
};

// The grid is (patches, the three gates and the head, shares). `shares` has a row for each share.
extern "C" __global__ void __launch_bounds__(BLOCK) gru_gradient_shares(
    Sizes sizes, const float* x, const float* states, const float* gates, const float* d_logits,
    const float* d_sums, float* shares) {
    alignas(float4) __shared__ float inputs[STAGE][PATCH];
    alignas(float4) __shared__ float d_outputs[STAGE][PATCH];

    const int hidden = sizes.hidden;
    const int gate = blockIdx.y;
    Layer layer;
    if (gate < GATES) {
        const float* state = gate == CANDIDATE ? gates + sizes.gate_start(RESET_STATE) : states;
        layer = {.x = x, .state = state, .d_outputs = d_sums + gate * hidden,
                 .inputs = sizes.inputs, .hidden = hidden, .outputs = hidden,
                 .stride = GATES * hidden, .first_weight = gate * hidden};
    } else {
        layer = {.x = nullptr, .state = states + sizes.slot(1, 0) * hidden, .d_outputs = d_logits,
                 .inputs = 0, .hidden = hidden, .outputs = sizes.classes,
                 .stride = sizes.classes, .first_weight = sizes.head()};
    }
    const int across = divide_up(layer.outputs, PATCH);
    const int top = blockIdx.x / across * PATCH;
    const int left = blockIdx.x % across * PATCH;
    if (top >= layer.rows()) return;

    const int fetched = threadIdx.x % PATCH;
    const Column input = layer.input(top + fetched);
    const Column d_output = layer.d_output(left + fetched);
    const int row = threadIdx.x / (PATCH / 4) * 4;
    const int column = threadIdx.x % (PATCH / 4) * 4;

    float sums[4][4] = {};
    for (size_t first = blockIdx.z * STAGE; first < sizes.slots(); first += gridDim.z * STAGE) {
        UNROLL for (int turn = 0; turn < STAGE * PATCH / BLOCK; ++turn) {
            const int k = turn * (BLOCK / PATCH) + threadIdx.x / PATCH;
            const bool exists = first + k < sizes.slots();
            inputs[k][fetched] = exists ? input.at(first + k) : 0.0f;
            d_outputs[k][fetched] = exists ? d_output.at(first + k) : 0.0f;
        }
        __syncthreads();
        UNROLL for (int k = 0; k < STAGE; ++k) {
            UNROLL for (int i = 0; i < 4; ++i) UNROLL for (int j = 0; j < 4; ++j) {
                sums[i][j] += inputs[k][row + i] * d_outputs[k][column + j];
            }
        }
        __syncthreads();
    }

    float* const share = shares + size_t(blockIdx.z) * sizes.parameters() + layer.first_weight;
    UNROLL for (int i = 0; i < 4; ++i) UNROLL for (int j = 0; j < 4; ++j) {
        if (top + row + i < layer.rows() && left + column + j < layer.outputs) {
            share[(top + row + i) * layer.stride + left + column + j] = sums[i][j];
        }
    }
}

// Adds up `count` shares. `squares` gets each block's part of the gradient's squared length.
extern "C" __global__ void gru_gradient(
    Sizes sizes, int count, const float* shares, float* gradient, float* squares) {
    const size_t parameters = sizes.parameters();
    const size_t index = element_index();
    float sum = 0;
    if (index < parameters) {
        _Pragma("unroll 16") for (int i = 0; i < count; ++i) sum += shares[i * parameters + index];
        gradient[index] = sum;
    }
    const float square = sum_block(sum * sum);
    if (threadIdx.x == 0) squares[blockIdx.x] = square;
}
