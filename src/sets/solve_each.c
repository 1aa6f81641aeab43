// Searching for a formula's start takes a thousand times as long as descending from a good one. So
// a few scouts are solved in full, and the other sets begin at their solutions. A set that then
// fits clearly worse than the scouts did, or leaves a plainer pattern, is solved in full too. So
// are all the sets, if the scouts cannot find their own solutions from one another's.
#include "sets/solve_each.h"

#include "base/parallel.h"
#include "linalg/matrix.h"
#include "sets/pattern.h"
#include "sets/quick_fit.h"

#include <math.h>

enum { MOST_SCOUTS = 5, LARGEST_LOT = 64, FEWEST_LOTS = 256 };

// A fit is as good as the scouts' if its misfit is within this factor of their median. Above
// NOISY, a wrong minimum would not fit much worse than the right one, so no start is trusted.
static const double MISFIT_FACTOR = 2, NOISY = 0.45, EXACT = 1e-7;
// Noise passes this many of its deviations in about one set of 5,000. Two fits are at one minimum
// if their misfits differ by less than the share ALIKE.
static const double PATTERN_DEVIATIONS = 3.5, ALIKE = 1e-3;

typedef struct {
    const DataSets *sets;
    const SolveRequest *request;
    const Job *job;
    Design *design; // that all share; or NULL
    Fits *fits;
    size_t count, lot_size, scout_count;
    FitExtras extras;
    const double *starts[MOST_SCOUTS];
    size_t start_count;
    bool has_constant_target;
    double most_misfit, usual_pattern;
    atomic_size_t done;
} Solving;

// One thread's working memory. Either may be NULL.
typedef struct {
    QuickFitter *fitter;
    PatternMeter *meter;
} Tools;

static Tools tools_new(const Solving *solving) {
    const Task task = {.design = solving->design, .loss = solving->request->loss};
    return (Tools){
        task.design ? quick_fitter_new(&task, solving->request->settings, &solving->extras) : NULL,
        solving->start_count > 0 ? pattern_meter_new(task.design) : NULL};
}

static void tools_clear(Tools *tools) {
    g_clear_pointer(&tools->fitter, quick_fitter_free);
    g_clear_pointer(&tools->meter, pattern_meter_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tools, tools_clear)

// The residuals as a share of the target's spread; or themselves, if the target is constant. Under
// a loss that bears outliers, those must not decide it.
static double misfit_of(const Solving *solving, const Fit *fit) {
    const FitQuality *quality = &fit->quality;
    const LossKind *kind = solving->request->loss->kind;
    const double size = kind && kind->shape.square > 0 ? quality->rmse : quality->mae;
    return solving->has_constant_target || size == 0
               ? size
               : size / quality->rmse * sqrt(1 - quality->r_squared);
}

// With a `start`, it only descends from there.
static bool solve_problem(const Solving *solving, Design *design, const double *start, Fit *fit,
                          GError **error) {
    const SolveRequest *request = solving->request;
    const Task task = {design, request->loss, .anchor = start, .is_near_anchor = start != NULL};
    g_autoptr(Problem) problem =
        settings_problem(request->settings, &task, NULL, solving->job, error);
    if (!problem || !fit_solve(problem, NULL, &solving->extras, solving->job, fit, error)) {
        return false;
    }
    fit_add_notes(fit, problem->notes);
    return true;
}

static bool descends_well(const Solving *solving, const Tools *tools, Design *design,
                          const double *start, Fit *fit) {
    return (tools->fitter ? quick_fit(tools->fitter, design, start, fit)
                          : solve_problem(solving, design, start, fit, NULL)) &&
           fit->state == FIT_CONVERGED && misfit_of(solving, fit) <= solving->most_misfit;
}

// A quiet set at a wrong minimum can fit as well as noisy scouts do, but what it leaves is no
// noise.
static bool leaves_pattern(const Solving *solving, const Tools *tools, const Design *design,
                           const Fit *fit) {
    return misfit_of(solving, fit) > EXACT &&
           pattern_measure(tools->meter, design, fit->coefficients) >
               solving->usual_pattern + PATTERN_DEVIATIONS / sqrt((double)design->rows);
}

// The last start to be tried is the model's own, which may come from this set's rows.
static bool follow_scouts(const Solving *solving, const Tools *tools, Design *design, Fit *fit) {
    for (size_t i = 0; solving->start_count > 0 && i <= solving->start_count; i++) {
        const double *start = i < solving->start_count ? solving->starts[i] : design->start;
        if (!isnan(vector_norm(start, design->coefficient_count)) &&
            descends_well(solving, tools, design, start, fit) &&
            !leaves_pattern(solving, tools, design, fit)) {
            return true;
        }
        fit_clear(fit);
    }
    return false;
}

static bool solve_design(const Solving *solving, const Tools *tools, Design *design, Fit *fit,
                         GError **error) {
    const bool has_shortcut = design->hypothesis.kind->linear
                                  ? tools->fitter && quick_fit(tools->fitter, design, NULL, fit)
                                  : follow_scouts(solving, tools, design, fit);
    return has_shortcut || solve_problem(solving, design, NULL, fit, error);
}

static Design *design_on(const Solving *solving, Table *rows, GError **error) {
    const SolveRequest *request = solving->request;
    Design *design = solving->design ? design_rebind(solving->design, rows, true, error)
                                     : design_new(request->model, rows, loss_needs(request->loss),
                                                  solving->job, error);
    if (design && !design_has_rows(design, error)) {
        g_clear_pointer(&design, design_unref);
    }
    return design;
}

static void solve_set(const Solving *solving, const Tools *tools, size_t index) {
    Fit *fit = &fits_set(solving->fits, index)->fit;
    g_autoptr(GError) error = NULL;
    g_autoptr(Table) rows = data_set_rows(solving->sets, index, solving->job, &error);
    g_autoptr(Design) design = rows ? design_on(solving, rows, &error) : NULL;
    if (!design || !solve_design(solving, tools, design, fit, &error)) {
        *fit = fit_new(FIT_ERROR, error->message);
    }
    // Left among the working memory of later sets, small arrays would fragment the heap.
    if (solving->design) {
        const size_t count = solving->design->coefficient_count;
        fit_pack(fit, count, &solving->extras,
                 solving->fits->values + index * fit_room(count, &solving->extras));
    }
    fit_add_notes(fit, rows ? rows->warnings : NULL);
    fit_add_notes(fit, design ? design->notes : NULL);
}

// They are spread over all the sets.
static size_t scout_place(const Solving *solving, size_t scout) {
    return scout * solving->count / solving->scout_count;
}

static void solve_scout(size_t scout, void *solving) {
    solve_set(solving, &(Tools){0}, scout_place(solving, scout));
}

static int by_misfit(const void *a, const void *b, void *solving) {
    const double first = misfit_of(solving, *(const Fit *const *)a);
    const double second = misfit_of(solving, *(const Fit *const *)b);
    return (first > second) - (first < second);
}

static bool is_guide(const Solving *solving, const Fit *fit) {
    return fit->state == FIT_CONVERGED && fit->coefficients && !isnan(misfit_of(solving, fit));
}

// Where a scout ends from the others' solutions; the later of these outweighs the earlier.
typedef enum { NEVER_ARRIVES, ARRIVES, IS_MISLED } Rehearsal;

static Rehearsal rehearse(const Solving *solving, const Tools *tools, Design *design,
                          const Fit *known) {
    const double most = (1 + ALIKE) * misfit_of(solving, known) + EXACT;
    Rehearsal outcome = NEVER_ARRIVES;
    for (size_t i = 0; i < solving->start_count && outcome != IS_MISLED; i++) {
        g_auto(Fit) fit = {0};
        if (solving->starts[i] != known->coefficients &&
            descends_well(solving, tools, design, solving->starts[i], &fit)) {
            outcome = misfit_of(solving, &fit) <= most ? ARRIVES : IS_MISLED;
        }
    }
    return outcome;
}

// In a noisy set nothing need betray a wrong minimum. But the scouts' right ones are known, so
// they show whether borrowed starts serve this model and these sets.
static void test_starts(Solving *solving) {
    g_auto(Tools) tools = tools_new(solving);
    size_t outcomes[IS_MISLED + 1] = {0};
    double faintest = 1;
    for (size_t scout = 0; scout < solving->scout_count; scout++) {
        const size_t index = scout_place(solving, scout);
        const Fit *fit = &fits_set(solving->fits, index)->fit;
        g_autoptr(Table) rows =
            is_guide(solving, fit) ? data_set_rows(solving->sets, index, solving->job, NULL) : NULL;
        g_autoptr(Design) design = rows ? design_on(solving, rows, NULL) : NULL;
        if (design) {
            outcomes[rehearse(solving, &tools, design, fit)]++;
            faintest = fmin(faintest, pattern_measure(tools.meter, design, fit->coefficients));
        }
    }
    solving->usual_pattern = faintest;
    if (outcomes[IS_MISLED] > 0 || outcomes[NEVER_ARRIVES] > outcomes[ARRIVES]) {
        solving->start_count = 0;
    }
}

static void send_scouts(Solving *solving) {
    solving->has_constant_target = solving->design->constant_target;
    solving->scout_count = MIN(solving->count, MOST_SCOUTS);
    parallel_for(solving->scout_count, solve_scout, solving);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (size_t scout = 0; scout < solving->scout_count; scout++) {
        Fit *fit = &fits_set(solving->fits, scout_place(solving, scout))->fit;
        if (is_guide(solving, fit)) {
            g_ptr_array_add(found, fit);
        }
    }
    g_ptr_array_sort_with_data(found, by_misfit, solving);
    for (guint i = 0; i < found->len; i++) {
        solving->starts[solving->start_count++] = ((const Fit *)found->pdata[i])->coefficients;
    }
    if (found->len > 0) {
        const double usual = misfit_of(solving, found->pdata[(found->len - 1) / 2]);
        solving->most_misfit =
            fmin(MISFIT_FACTOR * usual + EXACT, solving->has_constant_target ? INFINITY : NOISY);
        test_starts(solving);
    }
}

// A scout that failed gets the same chance as any other set to follow those that did not.
static bool is_settled(const Solving *solving, size_t index) {
    for (size_t scout = 0; scout < solving->scout_count; scout++) {
        if (scout_place(solving, scout) == index) {
            return solving->start_count == 0 ||
                   fits_set(solving->fits, index)->fit.state == FIT_CONVERGED;
        }
    }
    return false;
}

static void solve_lot(size_t lot, void *data) {
    Solving *solving = data;
    g_auto(Tools) tools = tools_new(solving);
    const size_t first = lot * solving->lot_size;
    const size_t end = MIN(first + solving->lot_size, solving->count);
    for (size_t i = first; i < end && !job_cancelled(solving->job); i++) {
        if (!is_settled(solving, i)) {
            fit_clear(&fits_set(solving->fits, i)->fit);
            solve_set(solving, &tools, i);
        }
    }
    const size_t done = atomic_fetch_add(&solving->done, end - first) + end - first;
    job_progress(solving->job, "solving", (double)done / (double)solving->count);
}

// Terms that no set can tell apart are the model's own redundancy, and are just left out. But a set
// that fixes fewer coefficients than another lacks data, and its zeros must not pass for values.
static void mark_underdetermined(Fits *fits) {
    size_t most = 0;
    for (size_t i = 0; i < fits->sets->len; i++) {
        most = MAX(most, fits_set(fits, i)->fit.rank);
    }
    for (size_t i = 0; i < fits->sets->len; i++) {
        Fit *fit = &fits_set(fits, i)->fit;
        if (fit_has_values(fit) && fit->rank < most) {
            Fit lacking = fit_new(FIT_DEGENERATE, "its rows fix fewer of the coefficients than "
                                                  "those of other sets; add rows that vary more");
            lacking.rows = fit->rows;
            lacking.convex = fit->convex;
            lacking.notes = g_steal_pointer(&fit->notes);
            fit_clear(fit);
            *fit = lacking;
        }
    }
}

Fits *solve_each(const DataSets *sets, const SolveRequest *request, const Job *job,
                 GError **error) {
    g_autoptr(Fits) fits = fits_new();
    g_autoptr(Design) design =
        data_sets_design(sets, request->model, loss_needs(request->loss), job);
    g_autoptr(Derived) derived = derived_new(design, model_clauses(request->model));
    const size_t count = data_sets_count(sets);
    Solving solving = {sets,
                       request,
                       job,
                       design,
                       fits,
                       count,
                       .lot_size = CLAMP(count / FEWEST_LOTS, 1, LARGEST_LOT),
                       .extras = {derived, request->keeps_covariance}};
    for (size_t i = 0; i < count; i++) {
        fits_add(fits, data_set_file(sets, i), data_set_group(sets, i));
    }
    if (design) {
        const Task task = {.design = design, .loss = request->loss};
        fits->model = g_strdup(design->text);
        fits->doubt_fails = doubt_fails(design);
        fits->notes = g_ptr_array_ref(derived->notes);
        fits->names = fit_names_new((const char *const *)design->names, derived, &task);
        fits->values =
            g_try_new(double, count *fit_room(design->coefficient_count, &solving.extras));
        if (!fits->values) {
            (void)fail(error, "there is not enough memory for so many fits; solve them in shards");
            return NULL;
        }
    }
    // A formula's penalty rests on its scaling at the start, so another start is another cost.
    const ProblemOptions options = settings_problem_options(request->settings);
    if (design && !design->hypothesis.kind->linear && options.l1 == 0 && options.l2 == 0) {
        send_scouts(&solving);
    }
    parallel_for((count + solving.lot_size - 1) / solving.lot_size, solve_lot, &solving);
    if (!job_continues(job, error)) {
        return NULL;
    }
    mark_underdetermined(fits);
    fits_finish(fits);
    return g_steal_pointer(&fits);
}
