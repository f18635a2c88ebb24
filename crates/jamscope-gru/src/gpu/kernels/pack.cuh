// The weight matrices as split tiles, made once for each pass so that no step has to split them.

#pragma once

#include "tile.cuh"

// Where each tile lies in `packed`. The gates' matrix comes first, with the inputs' rows above the
// state's, and then the head. Each part is padded with zeros to whole tiles.
struct Packing {
    int input_tiles, hidden_tiles, class_tiles;

    __device__ Packing(Sizes sizes, int hidden_tiles)
        : input_tiles(divide_up(sizes.inputs, TILE)),
          hidden_tiles(hidden_tiles),
          class_tiles(divide_up(sizes.classes, TILE)) {}

    __device__ int input(int row, int gate, int column) const {
        return (row * GATES + gate) * hidden_tiles + column;
    }
    __device__ int recurrent(int row, int gate, int column) const {
        return input(input_tiles + row, gate, column);
    }
    __device__ int head(int row, int column) const {
        return recurrent(hidden_tiles, 0, 0) + column * hidden_tiles + row;
    }
};

// A block is one warp, and packs the tile whose index it has.
extern "C" __global__ void gru_pack(
    Sizes sizes, int hidden_tiles, const float* weights, SplitTile* packed) {
    const Packing packing(sizes, hidden_tiles);
    const int index = blockIdx.x;
    Matrix<const float> matrix;
    int row, column;
    if (index >= packing.head(0, 0)) {
        matrix = {weights + sizes.head(), sizes.hidden, sizes.classes, sizes.classes};
        row = index % hidden_tiles;
        column = (index - packing.head(0, 0)) / hidden_tiles;
    } else {
        const int gate = index / hidden_tiles % GATES;
        matrix = {weights + gate * sizes.hidden, sizes.inputs, sizes.hidden, GATES * sizes.hidden};
        row = index / hidden_tiles / GATES;
        column = index % hidden_tiles;
        if (row >= packing.input_tiles) {
            matrix.start += sizes.recurrent();
            matrix.rows = sizes.hidden;
            row -= packing.input_tiles;
        }
    }
    packed[index].write(split(matrix.load_right_factor(row * TILE, column * TILE)));
}
