// The part of the gradient that must go back step by step: that of the sums inside the gates.
//
// A block takes one sequence, so a small batch still fills the chip. Gradients span too wide a
// range for half precision, so these products are in plain floats.

#pragma once

#include "sum.cuh"

// The lanes that share one hidden unit, and divide its row of recurrent weights; also in pass.rs.
constexpr int TEAM = 4;

// The steps that are fetched together. At the widest, they take 40 of a block's 48 KiB.
constexpr int SPAN = 16;

// What one step needs to know of one unit.
struct Saved {
    float h, r, z, c;
    // The gradient of the new state through the head alone.
    float d_head;
};

// One lane's part of a unit's row in one gate's recurrent matrix: every TEAMth run of four columns.
template <int WIDTH>
struct RowPart {
    static constexpr int RUNS = WIDTH / 4 / TEAM;
    float weights[RUNS][4];

    __device__ static int column(int run) { return (run * TEAM + threadIdx.x % TEAM) * 4; }

    __device__ void load(const float* row, int columns) {
        UNROLL for (int run = 0; run < RUNS; ++run) UNROLL for (int j = 0; j < 4; ++j) {
            weights[run][j] = column(run) + j < columns ? row[column(run) + j] : 0.0f;
        }
    }

    __device__ float dot(const float* values) const {
        float sums[4] = {};
        UNROLL for (int run = 0; run < RUNS; ++run) UNROLL for (int j = 0; j < 4; ++j) {
            sums[j] += weights[run][j] * values[column(run) + j];
        }
        return (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
};

template <int WIDTH>
__device__ inline void backward(
    Sizes sizes, const float* __restrict__ weights, const float* __restrict__ states,
    const float* __restrict__ gates, const float* __restrict__ d_logits, float* d_sums) {
    __shared__ Saved saved[SPAN][WIDTH];
    alignas(float4) __shared__ float shared_d[GATES][WIDTH];

    const int hidden = sizes.hidden;
    const int member = threadIdx.x % TEAM;
    // A place that only pads the width reads the last unit's gates, but its weights are zero.
    const int place = threadIdx.x / TEAM;
    const bool is_real = place < hidden;
    const int unit = min(place, hidden - 1);

    RowPart<WIDTH> recurrent[GATES];
    UNROLL for (int gate = 0; gate < GATES; ++gate) {
        const float* row = weights + sizes.recurrent() + (unit * GATES + gate) * hidden;
        recurrent[gate].load(row, is_real ? hidden : 0);
    }

    // Fetches the SPAN steps that end at `top`, latest first.
    const auto fetch = [&](int top) {
        Saved fetched[SPAN / TEAM] = {};
        size_t slots[SPAN / TEAM];
        UNROLL for (int i = 0; i < SPAN / TEAM; ++i) {
            slots[i] = sizes.slot(max(top - i * TEAM - member, 0), blockIdx.x);
            const size_t at = slots[i] * hidden + unit;
            fetched[i].h = states[at];
            fetched[i].r = gates[sizes.gate_start(RESET) + at];
            fetched[i].z = gates[sizes.gate_start(UPDATE) + at];
            fetched[i].c = gates[sizes.gate_start(CANDIDATE) + at];
        }
        for (int k = 0; k < (is_real ? sizes.classes : 0); ++k) {
            const float weight = weights[sizes.head() + unit * sizes.classes + k];
            UNROLL for (int i = 0; i < SPAN / TEAM; ++i) {
                fetched[i].d_head += weight * d_logits[slots[i] * sizes.classes + k];
            }
        }
        UNROLL for (int i = 0; i < SPAN / TEAM; ++i) saved[i * TEAM + member][place] = fetched[i];
    };

    float d_h = 0;
    for (int step = sizes.steps - 1; step >= 0; --step) {
        const int age = (sizes.steps - 1 - step) % SPAN;
        if (age == 0) {
            fetch(step);
            __syncthreads();
        }
        const auto [h, r, z, c, d_head] = saved[age][place];
        float* const d_slot = d_sums + sizes.slot(step, blockIdx.x) * GATES * hidden;
        const auto publish = [&](Gate gate, float d_sum) {
            if (member != 0) return;
            shared_d[gate][place] = d_sum;
            if (is_real) d_slot[gate * hidden + unit] = d_sum;
        };

        // Through h' = z ⊗ h + (1 − z) ⊗ c.
        d_h += d_head;
        const float d_c = d_h * (1 - z);
        publish(UPDATE, d_c * z * (h - c));
        publish(CANDIDATE, d_c * (1 - c * c));
        __syncthreads();

        // Through (r ⊗ h)·Whc and h·Whz.
        const float d_rh = sum_lanes<TEAM>(recurrent[CANDIDATE].dot(shared_d[CANDIDATE]));
        const float through_z = recurrent[UPDATE].dot(shared_d[UPDATE]);
        publish(RESET, d_rh * h * r * (1 - r));
        __syncthreads();

        // Through h·Whr.
        const float through_r = recurrent[RESET].dot(shared_d[RESET]);
        d_h = d_h * z + d_rh * r + sum_lanes<TEAM>(through_z + through_r);
    }
}
