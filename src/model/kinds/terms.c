// A sum of terms, each with its coefficient.
#include "model/kinds/kinds.h"

#include <string.h>

static void predict(ModelPass *pass, const double *coefficients, const double *const *inputs,
                    G_GNUC_UNUSED size_t count, double *restrict sums,
                    G_GNUC_UNUSED bool differentiate) {
    memset(sums, 0, PROGRAM_BLOCK * sizeof *sums);
    for (size_t j = 0; j < pass->hypothesis->coefficient_count; j++) {
        const double *restrict term = inputs[j];
        const double coefficient = coefficients[j];
        for (size_t i = 0; i < PROGRAM_BLOCK; i++) {
            sums[i] += coefficient * term[i];
        }
    }
    pass->derivatives = inputs;
}

static const ModelKind terms = {
    .linear = true, .work = 1, .predict = predict, .backward = backward_by_derivatives};

Hypothesis hypothesis_of_terms(size_t count) {
    return (Hypothesis){&terms, count, count, .output_count = 1};
}
