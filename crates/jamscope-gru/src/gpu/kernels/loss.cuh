// Cross-entropy and its gradient, with a thread for each slot.

#pragma once

#include "sum.cuh"

// A label that is no class marks a slot that does not count, and each other slot counts `weight`.
// `losses` gets each block's part of the loss.
extern "C" __global__ void gru_loss(
    Sizes sizes, float weight, const float* __restrict__ logits, const unsigned* labels,
    float* __restrict__ d_logits, float* losses) {
    const size_t slot = element_index();
    const unsigned classes = sizes.classes;
    float loss = 0;
    if (slot < sizes.slots()) {
        const float* row = logits + slot * classes;
        const unsigned label = labels[slot];
        float largest = row[0];
        for (unsigned k = 1; k < classes; ++k) largest = fmaxf(largest, row[k]);
        float sum = 0;
        for (unsigned k = 0; k < classes; ++k) sum += expf(row[k] - largest);
        for (unsigned k = 0; k < classes; ++k) {
            const float error = expf(row[k] - largest) / sum - (k == label);
            d_logits[slot * classes + k] = label < classes ? weight * error : 0.0f;
        }
        if (label < classes) loss = weight * (logf(sum) + largest - row[label]);
    }
    loss = sum_block(loss);
    if (threadIdx.x == 0) losses[blockIdx.x] = loss;
}
