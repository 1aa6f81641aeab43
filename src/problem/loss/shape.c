#include "problem/loss/shape.h"

#include "base/number.h"
#include "problem/build.h"
#include "problem/evaluate/evaluate.h"
#include "problem/evaluate/row_set.h"
#include "problem/scale/term_summary.h"

#include <math.h>

// One lay-out spans 4.5 decades. An outlier can put the spread far above the loss's own scale.
static const double REACHES[] = {8, 8e-4, 8e-8, 8e4};
enum { PROBES = PROGRAM_BLOCK, MOST_ROWS_PROBED = 8, HALVINGS = 44 };

typedef struct {
    Evaluator *evaluator;
    uint32_t rows[PROBES]; // all the same
    double spread, reach;
} Probe;

// Leaves costs and slopes at these residuals in the evaluator.
static void probe_at(Probe *probe, const double *residuals, size_t count) {
    Evaluator *evaluator = probe->evaluator;
    const RowSet *set = &evaluator->problem->training;
    for (size_t i = 0; i < count; i++) {
        evaluator->predictions[i] = set->target[probe->rows[0]] + residuals[i];
    }
    evaluator->kernels->score(evaluator, (Batch){set, probe->rows, 0, count});
    // The slope of log(h) has a value where log(h) has none.
    for (size_t i = 0; i < count; i++) {
        evaluator->slopes[i] = isfinite(evaluator->costs[i]) ? evaluator->slopes[i] : NAN;
    }
}

// Rising, from `reach` below the target to as far above, and closest together near it.
static void lay_out(const Probe *probe, double *residuals) {
    double reach = probe->reach;
    for (size_t i = 0; i < PROBES / 2; i++) {
        residuals[i] = -reach;
        residuals[PROBES - 1 - i] = 1.01 * reach;
        reach *= 0.85;
    }
}

static bool ignores_shifts(Problem *problem, Probe *probe) {
    double residuals[PROBES], costs[PROBES];
    lay_out(probe, residuals);
    probe_at(probe, residuals, PROBES);
    vector_copy(costs, probe->evaluator->costs, PROBES);
    problem->coordinates.target_centre = probe->spread;
    probe_at(probe, residuals, PROBES);
    problem->coordinates.target_centre = 0;
    vector_add(costs, -1, probe->evaluator->costs, PROBES);
    return vector_norm(costs, PROBES) <= 1e-6 * vector_norm(probe->evaluator->costs, PROBES);
}

// The power at which the cost grows from a residual of zero.
static int find_degree(Probe *probe) {
    const double small = 1e-4 * probe->spread;
    probe_at(probe, (double[]){0, small, -small, 2 * small, -2 * small}, 5);
    const double *cost = probe->evaluator->costs;
    const double power =
        log2((cost[3] + cost[4] - 2 * cost[0]) / (cost[1] + cost[2] - 2 * cost[0]));
    return power > 0.5 && power < 4.5 ? (int)lround(power) : 2;
}

// Between two probes, a convex cost rises by no less than the first slope says, and by no more than
// the second does. A jump breaks that.
static bool cost_jumps(const Evaluator *evaluator, size_t i, double gap, double range) {
    const double *costs = evaluator->costs, *slopes = evaluator->slopes;
    const double rise = costs[i] - costs[i - 1], rounding = 1e-9 * range + 1e-13 * fabs(costs[i]);
    return rise < slopes[i - 1] * gap - rounding || rise > slopes[i] * gap + rounding;
}

// The residual nearest to zero at which the slope falls or the cost jumps, or NaN.
static double find_falling_slope(Probe *probe, bool minds_jumps) {
    double residuals[PROBES], nearest = NAN;
    lay_out(probe, residuals);
    probe_at(probe, residuals, PROBES);
    const double *slopes = probe->evaluator->slopes, *costs = probe->evaluator->costs;
    double range = 0;
    for (size_t i = 0; i < PROBES; i++) {
        range = isfinite(costs[i]) ? fmax(range, fabs(costs[i] - costs[PROBES / 2])) : range;
    }
    for (size_t i = 1; i < PROBES; i++) {
        const double rounding = 1e-9 * (fabs(slopes[i]) + fabs(slopes[i - 1])) + 1e-14;
        const bool bends_down = slopes[i] < slopes[i - 1] - rounding ||
                                (minds_jumps && cost_jumps(probe->evaluator, i,
                                                           residuals[i] - residuals[i - 1], range));
        if (bends_down && !(fabs(nearest) < fabs(residuals[i]))) {
            nearest = residuals[i];
        }
    }
    return nearest;
}

// Halves every gap towards its larger change of slope. Only a jump survives that.
static bool slope_jumps(Probe *probe) {
    enum { GAPS = PROBES - 1 };
    double ends[2][PROBES], slopes[2][PROBES], middles[PROBES], changes[PROBES];
    const double *found = probe->evaluator->slopes;
    lay_out(probe, middles);
    probe_at(probe, middles, PROBES);
    for (size_t side = 0; side < 2; side++) {
        vector_copy(ends[side], middles + side, GAPS);
        vector_copy(slopes[side], found + side, GAPS);
    }
    for (size_t i = 0; i < GAPS; i++) {
        changes[i] = fabs(slopes[0][i]) + fabs(slopes[1][i]);
    }
    for (int halving = 0; halving < HALVINGS; halving++) {
        for (size_t i = 0; i < GAPS; i++) {
            middles[i] = (ends[0][i] + ends[1][i]) / 2;
        }
        probe_at(probe, middles, GAPS);
        for (size_t i = 0; i < GAPS; i++) {
            const size_t side = fabs(found[i] - slopes[0][i]) > fabs(found[i] - slopes[1][i]);
            ends[side][i] = middles[i];
            slopes[side][i] = found[i];
        }
    }
    for (size_t i = 0; i < GAPS; i++) {
        if (fabs(slopes[1][i] - slopes[0][i]) > 1e-4 * changes[i] + 1e-14) {
            return true;
        }
    }
    return false;
}

static void probe_typed_loss(Problem *problem) {
    g_autoptr(Evaluator) evaluator = evaluator_new(problem);
    Probe probe = {evaluator, {0}, problem->terms->standard.sizes[problem->coefficient_count], 0};
    const size_t probed = MIN(problem->rows, (size_t)MOST_ROWS_PROBED);
    bool of_residual = true;
    double falls_at = NAN;
    problem->loss_shape = (LossShape){.degree = 4, .smooth = true, .work = 30};
    for (size_t k = 0; k < probed; k++) {
        for (size_t i = 0; i < PROBES; i++) {
            probe.rows[i] = (uint32_t)(k * problem->rows / probed);
        }
        probe.reach = REACHES[0] * probe.spread;
        of_residual &= !problem->task.loss->uses_h_or_y || ignores_shifts(problem, &probe);
        const int degree = find_degree(&probe);
        problem->loss_shape.degree = MIN(problem->loss_shape.degree, degree);
        problem->loss_shape.smooth &= !slope_jumps(&probe);
        for (size_t i = 0; i < G_N_ELEMENTS(REACHES) && isnan(falls_at); i++) {
            probe.reach = REACHES[i] * probe.spread;
            // Close in, rounding in the cost would pass for a jump.
            falls_at = find_falling_slope(&probe, i == 0);
        }
    }
    problem->loss_shape.degree *= of_residual;
    if (!isnan(falls_at)) {
        problem->convex = false;
        add_note(
            problem->notes,
            "this loss is not convex over the data (it jumps or bends down near r = %s), so it "
            "may have several minima and `best` is only the lowest found",
            number_brief(falls_at, 2).text);
    }
}

bool loss_shape_find(Problem *problem, GError **error) {
    const Design *design = problem->task.design;
    if (problem->task.loss->kind) {
        problem->loss_shape = problem->task.loss->kind->shape;
        return true;
    }
    const bool has_room = row_set_init(&problem->training, problem, problem->rows, error);
    if (has_room) {
        g_clear_pointer(&problem->training.weights, free);
        row_set_fill_columns(&problem->training, (RowSource){design, problem->held_out, false, 0});
        probe_typed_loss(problem);
    }
    row_set_clear(&problem->training);
    return has_room;
}
