#include "problem/evaluate/precision_lanes.h"

static size_t round_values(const Precision *precision, double *values, size_t count) {
    const Precision format = *precision;
    real *vectors = (real *)values;
    const size_t whole = count / LANES;
    mask overflows = (mask)real_of(0);
    for (size_t i = 0; i < whole; i++) {
        vectors[i] = round_lanes(&format, vectors[i], &overflows);
    }
    if (count % LANES) {
        const size_t rest = count % LANES;
        const real last = round_lanes(&format, real_first(vectors[whole], rest), &overflows);
        vectors[whole] = real_select(real_first(real_of(1), rest) > 0, last, vectors[whole]);
    }
    return lanes_counted(overflows);
}

const PrecisionKernel ISA_NAME(precision_kernel) = {round_values};
