// Every kernel, as the one module that build.rs compiles. All arrays are row-major.
//
// host/main.cpp compiles the same source for the CPU, with its own version of the instructions.

#ifdef __CUDACC__
#include "instructions.cuh"
#endif

#include "backward.cuh"
#include "forward.cuh"
#include "gradient.cuh"
#include "loss.cuh"
#include "update.cuh"

// The recurrent weights stay in registers, so their number must be known when compiling. A network
// runs at the least of these widths that holds its hidden units. They are `WIDTHS` in pass.rs.
#define DEFINE_RECURRENCE(WIDTH)                                                                   \
    extern "C" __global__ void __launch_bounds__(WIDTH / TILE * WARP) gru_forward_##WIDTH(         \
        Sizes sizes, int per_block, const float* x, const float* weights,                          \
        const SplitTile* packed, const float* first, const float* kept, float* logits,             \
        float* last, float* states, float* gates) {                                                \
        forward<WIDTH / TILE>(                                                                     \
            sizes, per_block, x, weights, packed, first, kept, logits, last, states, gates);       \
    }                                                                                              \
    extern "C" __global__ void __launch_bounds__(WIDTH * TEAM) gru_backward_##WIDTH(               \
        Sizes sizes, const float* weights, const float* states, const float* gates,                \
        const float* d_logits, float* d_sums) {                                                    \
        backward<WIDTH>(sizes, weights, states, gates, d_logits, d_sums);                          \
    }

DEFINE_RECURRENCE(32)
DEFINE_RECURRENCE(64)
DEFINE_RECURRENCE(128)
