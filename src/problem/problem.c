#include "problem/problem.h"

#include "base/random.h"
#include "problem/evaluate/evaluate.h"
#include "problem/evaluate/row_set.h"
#include "problem/loss/shape.h"
#include "problem/optimum/optimum.h"
#include "problem/scale/scaling.h"
#include "problem/scale/term_summary.h"

#include <math.h>

// The seed's sequence for the hold-out; the epochs' shuffles count up from 0.
static const uint64_t HOLDOUT_SEQUENCE = UINT64_MAX;

void problem_note(Problem *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(problem->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static bool choose_holdout(Problem *problem, GError **error) {
    const size_t rows = problem->task.design->rows;
    const double share = problem->options.holdout;
    problem->holdout_rows = share > 0 ? (size_t)fmax(1, round(share * (double)rows)) : 0;
    if (problem->holdout_rows >= rows) {
        return fail(error, "holdout leaves none of the %zu rows to train on; lower it", rows);
    }
    problem->rows = rows - problem->holdout_rows;
    if (problem->holdout_rows > 0) {
        g_autofree uint32_t *order = g_new(uint32_t, rows);
        random_order(random_sequence(problem->options.seed, HOLDOUT_SEQUENCE), order,
                     (uint32_t)rows);
        problem->core->held_out = g_new0(bool, rows);
        for (size_t i = 0; i < problem->holdout_rows; i++) {
            problem->core->held_out[order[i]] = true;
        }
    }
    return true;
}

static RowSource source_of(const Problem *problem, bool held_out) {
    return (RowSource){problem->task.design, problem->core->held_out, held_out, 0};
}

static bool store_columns(Problem *problem, RowSet *set, size_t count, GError **error) {
    enum { FEW_TERMS = 12 };
    const bool by_term = problem->core->kind == PROBLEM_LINEAR && problem->dimension <= FEW_TERMS &&
                         problem->core->loss_code > LOSS_mse;
    if (!row_set_init(set, problem, count, error) ||
        (by_term && !row_set_keep_by_term(set, error))) {
        return false;
    }
    if (count > 0 && (problem->core->loss_code == LOSS_TYPED || problem->task.design->predict)) {
        row_set_fill_columns(set, source_of(problem, set == &problem->core->holdout));
    }
    return true;
}

// Moves the problem to these coordinates, and its training rows too if they are needed.
static bool rescale(Problem *problem, ScaleKind scale, bool needs_rows, const Job *job,
                    GError **error) {
    ProblemCore *core = problem->core;
    scaling_choose(problem, scale);
    if (core->kind != PROBLEM_LINEAR) {
        return true;
    }
    if (core->loss_code <= LOSS_mse) {
        quadratic_clear(&core->training.quadratic);
        core->training.quadratic = scaling_quadratic(problem);
    }
    return !needs_rows ||
           row_set_fill_terms(&core->training, problem, source_of(problem, false), job, error);
}

static bool store_holdout_terms(Problem *problem, const Job *job, GError **error) {
    ProblemCore *core = problem->core;
    if (core->kind != PROBLEM_LINEAR || problem->holdout_rows == 0) {
        return true;
    }
    if (!row_set_fill_terms(&core->holdout, problem, source_of(problem, true), job, error)) {
        return false;
    }
    if (core->training.quadratic.target) {
        row_set_make_quadratic(&core->holdout, core->training.quadratic.weight);
    }
    return true;
}

static bool build_from_rows(Problem *problem, const Job *job, GError **error) {
    const Design *design = problem->task.design;
    const Loss *loss = problem->task.loss;
    ProblemCore *core = problem->core;
    core->kind = design->predict ? PROBLEM_FORMULA : PROBLEM_LINEAR;
    core->loss_code = loss->kind ? (LossCode)(loss->kind - loss_kinds) : LOSS_TYPED;
    problem->coefficient_count = design->coefficient_count;
    problem->names = (const char *const *)design->names;
    problem->coefficient_of = g_new(size_t, design->coefficient_count);
    problem->loss_option = loss->option;
    problem->convex = core->kind == PROBLEM_LINEAR;
    problem->quadratic = problem->convex && core->loss_code <= LOSS_mse && problem->options.l1 == 0;
    if (!choose_holdout(problem, error) || !term_summary_make(problem, job, error) ||
        !store_columns(problem, &core->training, problem->rows, error) ||
        !store_columns(problem, &core->holdout, problem->holdout_rows, error)) {
        return false;
    }
    loss_shape_find(problem);
    return rescale(problem, optimum_scale(problem), core->loss_code > LOSS_mse, job, error) &&
           optimum_of_rows(problem, job, error) &&
           rescale(problem, problem->options.scale, true, job, error) &&
           store_holdout_terms(problem, job, error) && optimum_choose_start(problem, error);
}

static void build_from_surface(Problem *problem) {
    static const char *const names[] = {"x", "y", NULL};
    const Surface *surface = problem->task.surface;
    problem->options = (ProblemOptions){.scale = SCALE_NONE};
    problem->core->kind = PROBLEM_SURFACE;
    problem->coefficient_count = problem->dimension = 2;
    problem->names = names;
    problem->coefficient_of = g_memdup2((size_t[]){0, 1}, 2 * sizeof(size_t));
    problem->rows = problem->core->training.count = 1;
    problem->loss_option = NAN;
    problem->smooth = problem->core->smooth_loss = surface->smooth;
    problem->convex = surface->kind->convex;
    problem->start = doubles_new(2);
    vector_copy(problem->start, surface->kind->start, 2);
    scaling_identity(problem);
    optimum_of_surface(problem);
}

Problem *problem_new(const Task *task, const ProblemOptions *options, const Job *job,
                     GError **error) {
    g_autoptr(Problem) problem = g_atomic_rc_box_new0(Problem);
    ProblemCore *core = problem->core = g_new0(ProblemCore, 1);
    core->bulk_share = 1;
    problem->options = *options;
    problem->notes = g_ptr_array_new_with_free_func(g_free);
    if (task->surface) {
        problem->task.surface = surface_ref(task->surface);
        build_from_surface(problem);
    } else {
        problem->task = (Task){design_ref(task->design), loss_ref(task->loss), NULL};
        if (!build_from_rows(problem, job, error)) {
            return NULL;
        }
    }
    if (core->best_coefficients) {
        problem->optimum = doubles_new(problem->dimension);
        problem_to_theta(problem, core->best_coefficients, problem->optimum);
    } else {
        problem_note(problem, "%s", core->no_optimum);
    }
    return g_steal_pointer(&problem);
}

Problem *problem_ref(Problem *problem) {
    return g_atomic_rc_box_acquire(problem);
}

static void problem_clear(void *data) {
    Problem *problem = data;
    ProblemCore *core = problem->core;
    scaling_clear(problem);
    term_summary_clear(&core->terms);
    row_set_clear(&core->training);
    row_set_clear(&core->holdout);
    g_free(core->held_out);
    free(core->best_coefficients);
    g_free(core);
    g_free(problem->coefficient_of);
    free(problem->start);
    free(problem->optimum);
    g_ptr_array_unref(problem->notes);
    g_clear_pointer(&problem->task.design, design_unref);
    g_clear_pointer(&problem->task.loss, loss_unref);
    g_clear_pointer(&problem->task.surface, surface_unref);
}

void problem_unref(Problem *problem) {
    g_atomic_rc_box_release_full(problem, problem_clear);
}

void problem_to_coefficients(const Problem *problem, const double *theta, double *coefficients) {
    for (size_t j = 0; j < problem->coefficient_count; j++) {
        const double *row = matrix_row(&problem->core->to_coefficients, j);
        coefficients[j] =
            problem->coordinates.offset[j] + vector_dot(row, theta, problem->dimension);
    }
}

void problem_to_theta(const Problem *problem, const double *coefficients, double *theta) {
    for (size_t k = 0; k < problem->dimension; k++) {
        const double *row = matrix_row(&problem->core->to_theta, k);
        theta[k] = 0;
        for (size_t j = 0; j < problem->coefficient_count; j++) {
            theta[k] += row[j] * (coefficients[j] - problem->coordinates.offset[j]);
        }
    }
}

void problem_start_theta(const Problem *problem, const double *chosen, double *theta) {
    if (chosen) {
        problem_to_theta(problem, chosen, theta);
    } else {
        vector_copy(theta, problem->start, problem->dimension);
    }
}

// Under a loss as steep as cosh(r) or r^10, a trillionth of the baseline is far from exact.
Yardstick problem_yardstick(const Problem *problem, double baseline) {
    const double near = problem->core->near_perfect;
    return (Yardstick){problem->perfect, fmin(1e-12 * baseline, near > 0 ? near : INFINITY)};
}

bool yardstick_finds_exact(Yardstick yardstick, double best) {
    return fabs(best - yardstick.perfect) <= yardstick.floor;
}

static double unit_of(Yardstick yardstick, double best) {
    return fmax(fabs(best - yardstick.perfect), yardstick.floor);
}

// A constant in the loss hides differences smaller than this.
static double rounding_of(Yardstick yardstick) {
    return 1e-14 * fabs(yardstick.perfect);
}

double excess_of(double loss, double best, Yardstick yardstick) {
    return fabs(loss - best) <= rounding_of(yardstick) ? 0
                                                       : (loss - best) / unit_of(yardstick, best);
}

double loss_at_excess(double excess, double best, Yardstick yardstick) {
    return best + fmax(excess * unit_of(yardstick, best), rounding_of(yardstick));
}

double problem_excess(const Problem *problem, double loss) {
    return excess_of(loss, problem->best, problem_yardstick(problem, problem->baseline));
}

double problem_baseline(const Problem *problem, double first_loss) {
    const bool has_target = problem->task.design && !problem->task.design->constant_target;
    return has_target ? problem->baseline : fabs(first_loss);
}

bool problem_holds_out(const Problem *problem, size_t row) {
    return problem->core->held_out && problem->core->held_out[row];
}

char *problem_loss_text(const Problem *problem) {
    const Loss *loss = problem->task.loss;
    if (!loss) {
        return NULL;
    }
    return loss->kind ? loss_named_text(loss->kind, problem->loss_option) : g_strdup(loss->text);
}
