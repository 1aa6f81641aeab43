#include "problem/problem.h"

#include "base/random.h"
#include "problem/build.h"
#include "problem/evaluate/row_set.h"
#include "problem/loss/shape.h"
#include "problem/scale/scaling.h"
#include "problem/scale/term_summary.h"

#include <math.h>

// The seed's sequence for the hold-out; the epochs' shuffles count up from 0.
static const uint64_t HOLDOUT_SEQUENCE = UINT64_MAX;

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
        problem->held_out = g_new0(bool, rows);
        for (size_t i = 0; i < problem->holdout_rows; i++) {
            problem->held_out[order[i]] = true;
        }
    }
    return true;
}

static bool store_rows(Problem *problem, RowSet *set, const Job *job, GError **error) {
    enum { FEW_TERMS = 12 };
    const bool held_out = set == &problem->holdout, linear = problem_is_linear(problem);
    const double square = linear ? problem->loss_shape.square : 0;
    const RowSource source = {problem->task.design, problem->held_out, held_out, 0};
    if (!row_set_init(set, problem, held_out ? problem->holdout_rows : problem->rows, error) ||
        (linear && square == 0 && problem->dimension <= FEW_TERMS &&
         !row_set_keep_by_term(set, error)) ||
        !row_set_fill(set, problem, source, job, error)) {
        return false;
    }
    if (square > 0) {
        set->quadratic = held_out ? row_set_quadratic(set, square) : scaling_quadratic(problem);
    }
    return true;
}

bool problem_view(Problem *view, const Problem *problem, ScaleKind scale, const Job *job,
                  GError **error) {
    *view = *problem;
    view->start = NULL;
    view->training = view->holdout = (RowSet){0};
    if (!problem->task.design) {
        view->coordinates = scaling_identity(problem);
        view->training.count = 1;
        return true;
    }
    view->coordinates = scaling_coordinates(problem, scale);
    if (problem_is_linear(view) && view->loss_shape.square > 0) {
        view->training = (RowSet){.count = view->rows, .quadratic = scaling_quadratic(view)};
        return true;
    }
    return store_rows(view, &view->training, job, error);
}

void problem_view_clear(Problem *view) {
    coordinates_clear(&view->coordinates);
    row_set_clear(&view->training);
    row_set_clear(&view->holdout);
    g_clear_pointer(&view->start, free);
}

// Scales a formula where the search has put its start. Any penalty rests on that scaling.
static bool rescale_at_anchor(Problem *problem, const Job *job, GError **error) {
    if (problem_is_penalised(problem)) {
        reference_clear(&problem->reference->reference);
    }
    term_summary_free(problem->terms);
    problem->terms = g_new0(TermSummary, 1);
    problem->task.spreads = NULL;
    g_ptr_array_set_size(problem->notes, 0);
    return term_summary_make(problem, job, error) && loss_shape_find(problem, error);
}

// A formula's missing starts, and a size of the loss that is left to the data, need the optimum.
static bool find_what_is_left_open(Problem *problem, const Job *job, GError **error) {
    if (problem_lacks_start(problem)) {
        Problem plain = *problem;
        plain.options.l1 = plain.options.l2 = 0;
        plain.smooth = plain.loss_shape.smooth;
        if (!reference_work_out(&plain, &problem->loss_option, job, error) ||
            !rescale_at_anchor(problem, job, error)) {
            return false;
        }
    }
    return problem->reference->reference.notes || !loss_leaves_option(problem->task.loss) ||
           reference_work_out(problem, &problem->loss_option, job, error);
}

static bool build_from_rows(Problem *problem, const Job *job, GError **error) {
    const Design *design = problem->task.design;
    const Loss *loss = problem->task.loss;
    problem->hypothesis = &design->hypothesis;
    problem->coefficient_count = design->coefficient_count;
    problem->names = (const char *const *)design->names;
    problem->bounds = design_bounds(design);
    if (problem->anchor) {
        bounds_project(&problem->bounds, problem->anchor);
    }
    problem->coefficient_of = g_new(size_t, design->coefficient_count);
    problem->loss_option = loss->option;
    problem->convex = problem_is_linear(problem);
    if (!choose_holdout(problem, error) || !term_summary_make(problem, job, error) ||
        !loss_shape_find(problem, error)) {
        return false;
    }
    problem->smooth = problem->loss_shape.smooth && problem->options.l1 == 0;
    problem->quadratic = problem->convex && problem->loss_shape.square > 0 && problem->smooth;
    if (!find_what_is_left_open(problem, job, error)) {
        return false;
    }
    problem->coordinates = scaling_coordinates(problem, problem->options.scale);
    return store_rows(problem, &problem->training, job, error) &&
           (problem->holdout_rows == 0 || store_rows(problem, &problem->holdout, job, error)) &&
           problem_choose_start(problem, error);
}

static void build_from_surface(Problem *problem) {
    const Surface *surface = problem->task.surface;
    problem->options = (ProblemOptions){.scale = SCALE_NONE};
    problem->hypothesis = &surface->hypothesis;
    problem->coefficient_count = problem->dimension = surface->hypothesis.coefficient_count;
    problem->names = surface->names;
    problem->bounds = surface->bounds;
    problem->coefficient_of = g_memdup2((size_t[]){0, 1}, 2 * sizeof(size_t));
    problem->rows = problem->training.count = 1;
    problem->loss_option = NAN;
    problem->loss_shape = (LossShape){.smooth = surface->smooth, .work = 4};
    problem->smooth = surface->smooth;
    problem->convex = surface->kind->convex;
    problem->anchor =
        g_memdup2(surface->kind->start + surface->first_axis, problem->dimension * sizeof(double));
    problem->coordinates = scaling_identity(problem);
    problem_choose_start(problem, NULL);
}

Problem *problem_new(const Task *task, const ProblemOptions *options, const Job *job,
                     GError **error) {
    g_autoptr(Problem) problem = g_atomic_rc_box_new0(Problem);
    problem->options = *options;
    problem->mean_weight = 1;
    problem->notes = g_ptr_array_new_with_free_func(g_free);
    problem->terms = g_new0(TermSummary, 1);
    problem->reference = g_new0(ReferenceSlot, 1);
    g_mutex_init(&problem->reference->lock);
    if (task->surface) {
        problem->task.surface = surface_ref(task->surface);
        build_from_surface(problem);
        return g_steal_pointer(&problem);
    }
    problem->terms->spreads =
        g_memdup2(task->spreads, task->design->coefficient_count * sizeof(double));
    const double *anchor = task->anchor ? task->anchor : task->design->start;
    problem->anchor = g_memdup2(anchor, task->design->coefficient_count * sizeof *anchor);
    problem->task = (Task){design_ref(task->design), loss_ref(task->loss),    NULL,
                           problem->anchor,          problem->terms->spreads, task->is_near_anchor};
    return build_from_rows(problem, job, error) ? g_steal_pointer(&problem) : NULL;
}

Problem *problem_ref(Problem *problem) {
    return g_atomic_rc_box_acquire(problem);
}

static void problem_clear(void *data) {
    Problem *problem = data;
    problem_view_clear(problem);
    term_summary_free(problem->terms);
    reference_clear(&problem->reference->reference);
    g_mutex_clear(&problem->reference->lock);
    g_free(problem->reference);
    g_free(problem->held_out);
    g_free(problem->anchor);
    g_free(problem->coefficient_of);
    g_ptr_array_unref(problem->notes);
    g_clear_pointer(&problem->task.design, design_unref);
    g_clear_pointer(&problem->task.loss, loss_unref);
    g_clear_pointer(&problem->task.surface, surface_unref);
}

void problem_unref(Problem *problem) {
    g_atomic_rc_box_release_full(problem, problem_clear);
}

char *problem_loss_text(const Problem *problem) {
    const Loss *loss = problem->task.loss;
    if (!loss) {
        return NULL;
    }
    return loss->kind ? loss_named_text(loss->kind, problem->loss_option) : g_strdup(loss->text);
}
