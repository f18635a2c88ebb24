// Matrices of 16 × 16 that a warp holds in registers, and their products on the tensor cores.
//
// The tensor cores multiply half-precision numbers, whose 11 bits are too few here. So each factor
// is split into its nearest half and the remainder, which together keep 22 bits, and one product
// becomes three. A factor beyond a half's range of ±65,504 gives NaN.

#pragma once

#include "sum.cuh"

constexpr int TILE = 16;

#define EACH_VALUE(i, j) UNROLL for (int i = 0; i < 2; ++i) UNROLL for (int j = 0; j < 4; ++j)

__device__ inline int lane() { return threadIdx.x % WARP; }

// One lane's share of a tile: four neighbouring columns of two rows. A product's result has the
// layout of its left factor, so a state passes from step to step without changing lanes.
struct Tile {
    float at[2][4];

    __device__ static int row(int i) { return lane() / 4 + 8 * i; }
    __device__ static int column(int j) { return lane() % 4 * 4 + j; }
};

// One lane's share of a factor, whose value is high + low.
struct Split {
    uint4 high, low;
};

// A whole factor in memory, where a warp reads each half in one contiguous access.
struct SplitTile {
    uint4 high[WARP], low[WARP];

    __device__ Split read() const { return {high[lane()], low[lane()]}; }
    __device__ void write(Split split) { high[lane()] = split.high, low[lane()] = split.low; }
};

__device__ inline void split_pair(const float* pair, unsigned& high, unsigned& low) {
    high = to_halves({pair[0], pair[1]});
    const float2 rounded = from_halves(high);
    low = to_halves({pair[0] - rounded.x, pair[1] - rounded.y});
}

__device__ inline Split split(const Tile& tile) {
    Split parts;
    split_pair(&tile.at[0][0], parts.high.x, parts.low.x);
    split_pair(&tile.at[1][0], parts.high.y, parts.low.y);
    split_pair(&tile.at[0][2], parts.high.z, parts.low.z);
    split_pair(&tile.at[1][2], parts.high.w, parts.low.w);
    return parts;
}

__device__ inline void multiply_add(Tile& sum, uint4 left, uint4 right) {
    mma(sum.at[0][0], sum.at[0][1], sum.at[1][0], sum.at[1][1], left, {right.x, right.y});
    mma(sum.at[0][2], sum.at[0][3], sum.at[1][2], sum.at[1][3], left, {right.z, right.w});
}

// sum += left · right. The product of the two remainders is below a float's precision.
__device__ inline void multiply_add(Tile& sum, const Split& left, const Split& right) {
    multiply_add(sum, left.low, right.high);
    multiply_add(sum, left.high, right.low);
    multiply_add(sum, left.high, right.high);
}

// The first `rows` and `columns` of a matrix in global memory. Beyond them it reads as zero, and
// writes are dropped.
template <class Float>
struct Matrix {
    Float* start;
    int rows, columns, stride;

    // The tile that starts at `first_column` of the first row.
    __device__ Tile load(int first_column) const {
        Tile tile{};
        const int column = first_column + Tile::column(0);
        UNROLL for (int i = 0; i < 2; ++i) {
            if (Tile::row(i) >= rows || column >= columns) continue;
            const float* from = start + Tile::row(i) * stride + column;
            float* to = tile.at[i];
            if (has_whole_vectors()) {
                const float4 vector = *reinterpret_cast<const float4*>(from);
                to[0] = vector.x, to[1] = vector.y, to[2] = vector.z, to[3] = vector.w;
            } else {
                UNROLL for (int j = 0; j < 4; ++j) if (column + j < columns) to[j] = from[j];
            }
        }
        return tile;
    }

    __device__ void store(int first_column, const Tile& tile) const {
        const int column = first_column + Tile::column(0);
        UNROLL for (int i = 0; i < 2; ++i) {
            if (Tile::row(i) >= rows || column >= columns) continue;
            const float* from = tile.at[i];
            float* to = start + Tile::row(i) * stride + column;
            if (has_whole_vectors()) {
                *reinterpret_cast<float4*>(to) = {from[0], from[1], from[2], from[3]};
            } else {
                UNROLL for (int j = 0; j < 4; ++j) if (column + j < columns) to[j] = from[j];
            }
        }
    }

    // A tile in the order that `mma` wants of a right factor, given `Tile`'s order of columns.
    __device__ Tile load_right_factor(int first_row, int first_column) const {
        Tile tile;
        EACH_VALUE(i, j) {
            const int row = first_row + lane() % 4 * 4 + 2 * i + j % 2;
            const int column = first_column + lane() / 8 * 4 + j / 2 * 2 + lane() / 4 % 2;
            tile.at[i][j] = row < rows && column < columns ? start[row * stride + column] : 0.0f;
        }
        return tile;
    }

    __device__ bool has_whole_vectors() const {
        return (columns | stride) % 4 == 0 && reinterpret_cast<size_t>(start) % sizeof(float4) == 0;
    }
};
