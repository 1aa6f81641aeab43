// Counts the arithmetic of one row of a design.
#include "model/design/plan.h"

Arithmetic design_row_arithmetic(const Design *design) {
    Arithmetic sum = {0};
    if (design->plan->program) {
        arithmetic_add(&sum, 1, program_arithmetic(design->plan->program));
    }
    if (design->shape) {
        // The point less the origin, its squares and their sum; then one operation a higher term.
        const double axes = design->plan->shape_axes;
        const double higher = (double)design->coefficient_count - axes - 1;
        sum.adds += 2 * axes - 1 + MIN(higher, axes - 1);
        sum.multiplies += axes + higher - MIN(higher, axes - 1);
    }
    if (design->hypothesis.gradient) {
        arithmetic_add(&sum, 1, program_arithmetic(design->hypothesis.gradient));
    } else {
        // Each term is centred, then multiplied into the prediction.
        const double terms = (double)design->coefficient_count;
        sum.adds += design->has_intercept ? 2 * terms : terms;
        sum.multiplies += terms;
    }
    return sum;
}
