// The GRU over a whole sequence, forward and backward, with the time loop inside the kernel.
//
// A block keeps the weights in shared memory and takes a tile of sequences through every step.
// Thread (j, g) owns hidden unit j of the ROWS sequences in group g, in registers.
//
// `weights` is laid out as jamscope-kernel's `Weights`. Every other array is row-major:
//   x (steps, batch, inputs)    logits (steps, batch, classes)    first, last (batch, hidden)
//   states (steps + 1, batch, hidden)    gates (3, steps, batch, hidden), which are r, z and c
//   d_sums (steps, batch, 3 hidden), the gradients of the sums inside the three gates
// `Launch` in mod.rs sizes the shared memory, and must agree with how it is divided here.

constexpr int ROWS = 8;

// One value for each sequence of a group, aligned so that two loads fetch it.
struct alignas(16) Rows {
    float v[ROWS];
};

#ifndef SHARED_MEMORY
extern __shared__ Rows shared_memory[];
#define SHARED_MEMORY shared_memory
#endif

#define EACH_ROW(i) _Pragma("unroll") for (int i = 0; i < ROWS; ++i)

struct Sizes {
    int steps, batch, inputs, hidden, classes;

    // The first sequence of this thread's group. Those past the batch are computed, never stored.
    __device__ int group_start() const { return (blockIdx.x * blockDim.y + threadIdx.y) * ROWS; }
    __device__ bool has(int row) const { return group_start() + row < batch; }

    // Where a row of this group starts, in an array of (steps, batch, width).
    __device__ size_t at(int step, int row, int width) const {
        return (size_t(step) * batch + group_start() + row) * width;
    }
};

// Copies one step of a group's rows into shared memory, a `Rows` for each column.
__device__ static void load_step(Rows* to, const float* from, Sizes s, int step, int width) {
    for (int i = threadIdx.x; i < ROWS * width; i += blockDim.x) {
        const int row = i / width, column = i % width;
        to[column].v[row] = s.has(row) ? from[s.at(step, row, width) + column] : 0.0f;
    }
}

// Copies a matrix into shared memory, with all the block's threads.
__device__ static void load_matrix(float* to, const float* from, int rows, int columns, bool transpose) {
    const int threads = blockDim.x * blockDim.y;
    for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < rows * columns; i += threads) {
        to[transpose ? i % columns * rows + i / columns : i] = from[i];
    }
}

// sums[g] += a · (column g * gap of w), for N columns at once, so that `a` is read only once.
template <int N>
__device__ static void multiply_add(Rows* sums, const Rows* a, int depth, const float* w, int stride, int gap) {
    for (int k = 0; k < depth; ++k) {
        const Rows values = a[k];
#pragma unroll
        for (int g = 0; g < N; ++g) {
            const float weight = w[k * stride + g * gap];
            EACH_ROW(i) sums[g].v[i] += values.v[i] * weight;
        }
    }
}

__device__ static float sigmoid(float x) { return 1.0f / (1.0f + expf(-x)); }

// `states` and `gates` are written only if `save` is set.
extern "C" __global__ void gru_forward(
    const float* x, const float* weights, const float* first, float* logits, float* last,
    float* states, float* gates, int save, int steps, int batch, int inputs, int n, int classes
) {
    const Sizes s{steps, batch, inputs, n, classes};
    const int j = threadIdx.x, per_group = inputs + 2 * n;
    const float* bias = weights + (inputs + n) * 3 * n;
    const float* head_bias = bias + 3 * n + n * classes;

    Rows* xs = SHARED_MEMORY + threadIdx.y * per_group;
    Rows *hs = xs + inputs, *rhs = hs + n;
    float* w_x = reinterpret_cast<float*>(SHARED_MEMORY + blockDim.y * per_group);
    float *w_h = w_x + inputs * 3 * n, *w_y = w_h + n * 3 * n;
    load_matrix(w_x, weights, inputs + n, 3 * n, false);
    load_matrix(w_y, bias + 3 * n, n, classes, false);
    load_step(xs, x, s, 0, inputs);
    load_step(hs, first, s, 0, n);
    __syncthreads();

    const float b[3] = {bias[j], bias[n + j], bias[2 * n + j]};
    Rows h = hs[j];
    EACH_ROW(i) if (save && s.has(i)) states[s.at(0, i, n) + j] = h.v[i];
    for (int t = 0; t < steps; ++t) {
        Rows sums[3], rh;
        Rows &r = sums[0], &z = sums[1], &c = sums[2];
        EACH_ROW(i) r.v[i] = b[0], z.v[i] = b[1], c.v[i] = b[2];
        multiply_add<3>(sums, xs, inputs, w_x + j, 3 * n, n);

        // r = σ(x·Wxr + h·Whr + br),  z = σ(x·Wxz + h·Whz + bz)
        multiply_add<2>(sums, hs, n, w_h + j, 3 * n, n);
        EACH_ROW(i) r.v[i] = sigmoid(r.v[i]), z.v[i] = sigmoid(z.v[i]), rh.v[i] = r.v[i] * h.v[i];
        rhs[j] = rh;
        __syncthreads();

        // c = tanh(x·Wxc + (r ⊗ h)·Whc + bc),  h' = z ⊗ h + (1 − z) ⊗ c
        multiply_add<1>(&c, rhs, n, w_h + 2 * n + j, 3 * n, 0);
        EACH_ROW(i) c.v[i] = tanhf(c.v[i]), h.v[i] = z.v[i] * (h.v[i] - c.v[i]) + c.v[i];
        hs[j] = h;
        if (t + 1 < steps) load_step(xs, x, s, t + 1, inputs);
        EACH_ROW(i) if (save && s.has(i)) {
            states[s.at(t + 1, i, n) + j] = h.v[i];
#pragma unroll
            for (int g = 0; g < 3; ++g) gates[s.at(g * steps + t, i, n) + j] = sums[g].v[i];
        }
        __syncthreads();

        for (int i = j; i < ROWS * classes; i += n) {
            const int row = i / classes, column = i % classes;
            float logit = head_bias[column];
            for (int k = 0; k < n; ++k) logit += hs[k].v[row] * w_y[k * classes + column];
            if (s.has(row)) logits[s.at(t, row, classes) + column] = logit;
        }
    }
    EACH_ROW(i) if (s.has(i)) last[s.at(0, i, n) + j] = h.v[i];
}

// Only what must go step by step. The weights' gradients are then a few large products.
extern "C" __global__ void gru_backward(
    const float* d_logits, const float* weights, const float* states, const float* gates,
    float* d_sums, int steps, int batch, int inputs, int n, int classes
) {
    const Sizes s{steps, batch, inputs, n, classes};
    const int j = threadIdx.x, per_group = classes + 3 * n;

    Rows* dls = SHARED_MEMORY + threadIdx.y * per_group;
    Rows* ds = dls + classes;
    float* w_h = reinterpret_cast<float*>(SHARED_MEMORY + blockDim.y * per_group);
    float* w_y = w_h + 3 * n * n;
    load_matrix(w_h, weights + inputs * 3 * n, n, 3 * n, true);
    load_matrix(w_y, weights + (inputs + n + 1) * 3 * n, n, classes, true);

    Rows dh{};
    for (int t = steps - 1; t >= 0; --t) {
        load_step(dls, d_logits, s, t, classes);
        __syncthreads();
        multiply_add<1>(&dh, dls, classes, w_y + j, n, 0);

        // Through h' = z ⊗ h + (1 − z) ⊗ c.
        Rows h, r, d[3], d_rh{};
        EACH_ROW(i) {
            const auto gate = [&](int g) { return s.has(i) ? gates[s.at(g * steps + t, i, n) + j] : 0.0f; };
            const float z = gate(1), c = gate(2), moved = dh.v[i] * (1.0f - z);
            h.v[i] = s.has(i) ? states[s.at(t, i, n) + j] : 0.0f;
            r.v[i] = gate(0);
            d[1].v[i] = moved * z * (h.v[i] - c);
            d[2].v[i] = moved * (1.0f - c * c);
            dh.v[i] *= z;
        }
        ds[n + j] = d[1], ds[2 * n + j] = d[2];
        __syncthreads();

        // Through (r ⊗ h)·Whc.
        multiply_add<1>(&d_rh, ds + 2 * n, n, w_h + 2 * n * n + j, n, 0);
        EACH_ROW(i) {
            d[0].v[i] = d_rh.v[i] * h.v[i] * r.v[i] * (1.0f - r.v[i]);
            dh.v[i] += d_rh.v[i] * r.v[i];
#pragma unroll
            for (int g = 0; g < 3; ++g) if (s.has(i)) d_sums[s.at(t, i, 3 * n) + g * n + j] = d[g].v[i];
        }
        ds[j] = d[0];
        __syncthreads();

        // Through h·Whr and h·Whz.
        multiply_add<1>(&dh, ds, 2 * n, w_h + j, n, 0);
    }
}
