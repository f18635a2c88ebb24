// Clipping and AdamW, with a thread for each weight.

#pragma once

#include "sum.cuh"

// One update's settings, in the order in which learner.rs passes them.
struct Settings {
    float clip, rate;
    // What weight decay leaves of a weight.
    float retention;
    // 1 − β1 and 1 − β2: how far each moment moves towards the new gradient.
    float mean_gain, square_gain;
    // The factors that undo the moments' start from zero.
    float mean_scale, square_scale;
    float epsilon;
};

// `moments` is (2, parameters), and `squares` has a value for each block of this grid. `outcome`
// gets the loss and the gradient's length. If either is not finite, nothing else is changed.
extern "C" __global__ void gru_update(
    Sizes sizes, Settings settings, const float* losses, const float* squares,
    const float* gradient, float* weights, float* moments, float* outcome) {
    const float loss = sum_array(losses, (sizes.slots() + BLOCK - 1) / BLOCK);
    const float length = sqrtf(sum_array(squares, gridDim.x));
    const size_t index = element_index();
    if (index == 0) outcome[0] = loss, outcome[1] = length;
    if (index >= size_t(sizes.parameters()) || !isfinite(loss) || !isfinite(length)) return;

    const float clipped = gradient[index] * (length > settings.clip ? settings.clip / length : 1);
    float& mean = moments[index];
    float& square = moments[sizes.parameters() + index];
    mean += settings.mean_gain * (clipped - mean);
    square += settings.square_gain * (clipped * clipped - square);
    const float spread = sqrtf(square * settings.square_scale) + settings.epsilon;
    const float direction = mean * settings.mean_scale / spread;
    weights[index] = weights[index] * settings.retention - settings.rate * direction;
}
