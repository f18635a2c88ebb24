// The GRU and its head over whole sequences, with the loop over time inside the kernel.
//
// A block takes up to 16 sequences, the rows of a tile, through every step. Each warp owns 16
// hidden units, and keeps their recurrent weights in registers. The other weights come through the
// cache, so shared memory holds only the left factors: x, h and r ⊗ h.

#pragma once

#include "pack.cuh"

constexpr float LOG2_E = 1.44269504f;

__device__ inline float sigmoid(float x) { return fast_reciprocal(1 + fast_exp2(-LOG2_E * x)); }

__device__ inline float fast_tanh(float x) {
    return 1 - 2 * fast_reciprocal(1 + fast_exp2(2 * LOG2_E * x));
}

// The sequences that one block takes.
struct Sequences {
    Sizes sizes;
    int first, count;

    __device__ Sequences(Sizes sizes, int per_block)
        : sizes(sizes), first(blockIdx.x * per_block), count(min(per_block, sizes.batch - first)) {}

    // Their rows at one step of an array (steps, batch, width).
    template <class Float>
    __device__ Matrix<Float> rows(Float* array, int step, int width) const {
        return {array + sizes.slot(step, first) * width, count, width, width};
    }
};

// A tile with the same biases in every row.
__device__ inline Tile load_bias(const float* bias, int count, int first_column) {
    Tile tile;
    EACH_VALUE(i, j) {
        const int column = first_column + Tile::column(j);
        tile.at[i][j] = column < count ? bias[column] : 0.0f;
    }
    return tile;
}

// Three arrays may be null: `first` for zero states; `kept` (batch), which scales each first state,
// for ones; and `states` with `gates`, when no backward pass will follow.
template <int WARPS>
__device__ inline void forward(
    Sizes sizes, int per_block, const float* __restrict__ x, const float* __restrict__ weights,
    const SplitTile* __restrict__ packed, const float* first, const float* kept, float* logits,
    float* last, float* states, float* gates) {
    const Sequences sequences(sizes, per_block);
    const Packing packing(sizes, WARPS);
    const int hidden = sizes.hidden;
    const int warp = threadIdx.x / WARP;
    const int unit = warp * TILE;

    SplitTile* const shared_h = static_cast<SplitTile*>(dynamic_shared_memory());
    SplitTile* const shared_rh = shared_h + WARPS;
    SplitTile* const shared_x = shared_rh + WARPS;

    Tile bias[GATES];
    Split recurrent[GATES][WARPS];
    UNROLL for (int gate = 0; gate < GATES; ++gate) {
        bias[gate] = load_bias(weights + sizes.bias() + gate * hidden, hidden, unit);
        UNROLL for (int k = 0; k < WARPS; ++k) {
            recurrent[gate][k] = packed[packing.recurrent(k, gate, warp)].read();
        }
    }

    // The warps take the tiles of x in turn. Each fetches its first one early, to hide the wait.
    const auto fetch_x = [&](int step, int tile) {
        return sequences.rows(x, step, sizes.inputs).load(tile * TILE);
    };
    const auto share_x = [&](int step, const Tile& fetched) {
        if (warp < packing.input_tiles) shared_x[warp].write(split(fetched));
        NO_UNROLL for (int k = warp + WARPS; k < packing.input_tiles; k += WARPS) {
            shared_x[k].write(split(fetch_x(step, k)));
        }
    };

    Tile h = first ? sequences.rows(first, 0, hidden).load(unit) : Tile{};
    if (kept) {
        EACH_VALUE(i, j) {
            if (Tile::row(i) < sequences.count) h.at[i][j] *= kept[sequences.first + Tile::row(i)];
        }
    }
    if (states) sequences.rows(states, 0, hidden).store(unit, h);
    shared_h[warp].write(split(h));
    share_x(0, fetch_x(0, warp));
    __syncthreads();

    for (int step = 0; step < sizes.steps; ++step) {
        const bool has_next = step + 1 < sizes.steps;
        const Tile next_x = has_next ? fetch_x(step + 1, warp) : Tile{};
        const auto save = [&](Gate gate, const Tile& tile) {
            if (!gates) return;
            sequences.rows(gates + sizes.gate_start(gate), step, hidden).store(unit, tile);
        };

        Tile r = bias[RESET], z = bias[UPDATE], c = bias[CANDIDATE];
        NO_UNROLL for (int k = 0; k < packing.input_tiles; ++k) {
            const Split left = shared_x[k].read();
            multiply_add(r, left, packed[packing.input(k, RESET, warp)].read());
            multiply_add(z, left, packed[packing.input(k, UPDATE, warp)].read());
            multiply_add(c, left, packed[packing.input(k, CANDIDATE, warp)].read());
        }

        // r = σ(x·Wxr + h·Whr + br),  z = σ(x·Wxz + h·Whz + bz)
        UNROLL for (int k = 0; k < WARPS; ++k) {
            const Split left = shared_h[k].read();
            multiply_add(r, left, recurrent[RESET][k]);
            multiply_add(z, left, recurrent[UPDATE][k]);
        }
        Tile rh;
        EACH_VALUE(i, j) {
            r.at[i][j] = sigmoid(r.at[i][j]);
            rh.at[i][j] = r.at[i][j] * h.at[i][j];
        }
        shared_rh[warp].write(split(rh));
        save(RESET, r);
        save(RESET_STATE, rh);
        __syncthreads();

        // c = tanh(x·Wxc + (r ⊗ h)·Whc + bc),  h' = z ⊗ h + (1 − z) ⊗ c
        UNROLL for (int k = 0; k < WARPS; ++k) {
            multiply_add(c, shared_rh[k].read(), recurrent[CANDIDATE][k]);
        }
        EACH_VALUE(i, j) {
            z.at[i][j] = sigmoid(z.at[i][j]);
            c.at[i][j] = fast_tanh(c.at[i][j]);
            h.at[i][j] = z.at[i][j] * (h.at[i][j] - c.at[i][j]) + c.at[i][j];
        }
        shared_h[warp].write(split(h));
        if (has_next) share_x(step + 1, next_x);
        save(UPDATE, z);
        save(CANDIDATE, c);
        if (states) sequences.rows(states, step + 1, hidden).store(unit, h);
        __syncthreads();

        // logits = h'·Wy + by. The last warps take it, since the first ones have x to fetch.
        NO_UNROLL for (int tile = WARPS - 1 - warp; tile < packing.class_tiles; tile += WARPS) {
            Tile y = load_bias(weights + sizes.head_bias(), sizes.classes, tile * TILE);
            UNROLL for (int k = 0; k < WARPS; ++k) {
                multiply_add(y, shared_h[k].read(), packed[packing.head(k, tile)].read());
            }
            sequences.rows(logits, step, sizes.classes).store(tile * TILE, y);
        }
    }
    sequences.rows(last, 0, hidden).store(unit, h);
}
