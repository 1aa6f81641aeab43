#include "problem/optimum/round_start.h"

#include "base/number.h"
#include "problem/optimum/landing.h"
#include "problem/optimum/sample.h"
#include "problem/scale/term_summary.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

// The coarsest rounding of each value that moves the predictions by about `effect` at most.
// With `shies`, it keeps about half as far away.
static void round_values(Marquardt *fit, const double *minimum, const double *given, double effect,
                         bool shies, double *start) {
    marquardt_linearise(fit, minimum, &fit->all, WEIGH_EVENLY);
    for (size_t k = 0; k < fit->all.count; k++) {
        const size_t j = fit->order[k];
        const double move =
            effect * sqrt((double)fit->problem->rows) / linearisation_length(&fit->all, k);
        const double value =
            minimum[j] - (shies ? copysign(fmin(move / 2, fabs(minimum[j]) / 4), minimum[j]) : 0);
        const double digits = floor(log10(fabs(minimum[j]))) - floor(log10(2 * move)) + 1;
        start[j] = isnan(given[j]) ? number_rounded(value, digits > 1 ? (int)fmin(digits, 17) : 1)
                                   : minimum[j];
    }
}

// How much the fit varies, which unlike the target's own spread no outlier can swell.
static double bulk_spread(Marquardt *fit, const double *point) {
    const RowSet *rows = &fit->problem->training;
    g_auto(Doubles) predictions = doubles_new(2 * rows->count);
    marquardt_rows(fit, point, predictions, predictions + rows->count);
    vector_add(predictions, 1, rows->target, rows->count);
    return fmin(gsl_stats_sd(predictions, 1, rows->count), fit->problem->terms->target_spread);
}

void round_start(const Problem *problem, const double *point, bool is_minimum, double *start) {
    const size_t count = problem->coefficient_count;
    RowSample sample;
    row_sample_init(&sample, problem);
    g_auto(Marquardt) fit = marquardt_new(&sample.problem);
    g_auto(Doubles) rounded = doubles_new(count);
    g_auto(Doubles) reached = vector_duplicate(point, count);
    bool is_at_rest = false;
    const double lowest = marquardt_descend(&fit, reached, GLANCE_ITERATIONS, &is_at_rest);
    const double spread = problem->loss_shape.degree > 0 ? bulk_spread(&fit, point) : 1;
    double effect = 0.5 * (spread > 0 ? spread : 0.1 * fit.magnitude), cost = INFINITY;
    for (int i = 0;
         i < 16 && !(cost <= lowest + 1e-3 * fabs(lowest) + pow(1e-9 * fit.magnitude, 2)); i++) {
        round_values(&fit, point, start, effect, false, rounded);
        // Round numbers can be the optimum itself, and would leave nothing to watch.
        if (marquardt_cost(&fit, rounded) - lowest < 0.1 * fabs(lowest)) {
            round_values(&fit, point, start, effect, true, rounded);
        }
        vector_copy(reached, rounded, count);
        cost = marquardt_descend(&fit, reached, SEARCH_ITERATIONS, &is_at_rest);
        cost = !is_minimum && isfinite(cost) ? lowest : cost;
        effect /= 5;
    }
    for (size_t j = 0; j < count; j++) {
        start[j] = isnan(start[j]) ? rounded[j] : start[j];
    }
    row_sample_clear(&sample);
}
