#include "problem/scale/term_summary.h"

#include "base/number.h"
#include "problem/build.h"
#include "problem/evaluate/row_set.h"
#include "problem/scale/dependence.h"
#include "problem/scale/term_scan.h"

#include <float.h>
#include <math.h>

typedef struct {
    double count, mean, low, high; // `count` is the sum of the weights
    double deviation; // the root of the sum of squares about the mean, which cannot overflow
} Moments;

static void moments_merge(Moments *whole, const Moments *part) {
    if (whole->count == 0 || part->count == 0) {
        *whole = whole->count == 0 ? *part : *whole;
        return;
    }
    const double count = whole->count + part->count, shift = part->mean - whole->mean;
    whole->deviation = hypot(hypot(whole->deviation, part->deviation),
                             shift * sqrt(whole->count * part->count / count));
    whole->mean += shift * part->count / count;
    whole->low = fmin(whole->low, part->low);
    whole->high = fmax(whole->high, part->high);
    whole->count = count;
}

// `weights` may be NULL.
static Moments column_moments(const Matrix *block, size_t column, const double *weights) {
    const double first = block->values[column];
    Moments moments = {.low = first, .high = first};
    double sum = 0, squares = 0;
    for (size_t i = 0; i < block->rows; i++) {
        const double value = matrix_row(block, i)[column];
        const double weight = weights ? weights[i] : 1;
        moments.count += weight;
        sum += weight * (value - first);
        moments.low = MIN(moments.low, value);
        moments.high = MAX(moments.high, value);
    }
    moments.mean = first + sum / moments.count;
    const double range = MAX(moments.high - moments.low, DBL_MIN), factor = 1 / range;
    for (size_t i = 0; i < block->rows; i++) {
        const double deviation = (matrix_row(block, i)[column] - moments.mean) * factor;
        squares += (weights ? weights[i] : 1) * deviation * deviation;
    }
    moments.deviation = sqrt(squares) * range;
    return moments;
}

// What a scan adds up, for each of its parts.
typedef struct {
    const double *weights;
    Moments *moments; // [part][column]
    Matrix *factors;
} ScanSums;

static void add_moments(size_t part, size_t position, Matrix *block, void *data) {
    const ScanSums *sums = data;
    Moments *moments = sums->moments + part * block->columns;
    for (size_t j = 0; j < block->columns; j++) {
        const Moments more =
            column_moments(block, j, sums->weights ? sums->weights + position : NULL);
        moments_merge(&moments[j], &more);
    }
}

static bool standardise(Problem *problem, const Moments *moments, size_t j, GError **error) {
    const Design *design = problem->task.design;
    TermSummary *summary = problem->terms;
    const double spread = moments->deviation / sqrt(moments->count);
    const bool is_target = j == design->coefficient_count;
    // The target's squares must be doubles too, down to those of a nearly exact fit.
    const double reach = hypot(moments->mean, spread), limit = is_target ? 1e130 : 1e280;
    if (!(reach < limit) ||
        (reach > 0 && reach < 1 / limit && (is_target || problem_is_linear(problem)))) {
        return fail(error, "%s is too %s to fit, at about %s; give it in other units",
                    is_target ? design->target_name : design->names[j],
                    reach < 1 ? "small" : "large", number_brief(reach, 2).text);
    }
    const bool centred = design->has_intercept && j > 0;
    const double size = centred ? spread : hypot(moments->mean, spread);
    summary->low[j] = moments->low;
    summary->high[j] = moments->high;
    summary->standard.centres[j] = centred ? moments->mean : 0;
    // A term that varies only in its last bits is a constant that was rounded.
    const bool varies = size > 2 * DBL_EPSILON * fabs(moments->mean) && size > 1e-290;
    const double later = !is_target && summary->spreads ? summary->spreads[j] : 0;
    summary->standard.sizes[j] = varies ? size : is_target ? 1 : later > 0 ? later : INFINITY;
    summary->target_mean = moments->mean;
    summary->target_spread = spread;
    return true;
}

static const double *known_anchor(const Problem *problem) {
    return problem_lacks_start(problem) ? NULL : problem->anchor;
}

static bool find_moments(Problem *problem, const Job *job, GError **error) {
    const Design *design = problem->task.design;
    const size_t columns = design->coefficient_count + 1, parts = term_scan_parts(design);
    g_autofree Moments *moments = g_new0(Moments, parts * columns);
    const TermScan scan = {design,
                           problem->held_out,
                           false,
                           NULL,
                           add_moments,
                           &(ScanSums){problem->terms->weights, .moments = moments},
                           known_anchor(problem)};
    if (!term_scan(&scan, job, error)) {
        return false;
    }
    for (size_t j = 0; j < columns; j++) {
        for (size_t part = 1; part < parts; part++) {
            moments_merge(&moments[j], &moments[part * columns + j]);
        }
        if (!standardise(problem, &moments[j], j, error)) {
            return false;
        }
    }
    return true;
}

static void add_to_factor(size_t part, size_t position, Matrix *block, void *data) {
    const ScanSums *sums = data;
    block_weigh(block, sums->weights, position);
    triangle_absorb(&sums->factors[part], block);
}

static bool find_factor(Problem *problem, const Job *job, GError **error) {
    const Design *design = problem->task.design;
    TermSummary *summary = problem->terms;
    const size_t columns = design->coefficient_count + 1, parts = term_scan_parts(design);
    Matrix factors[SCAN_PARTS] = {0};
    for (size_t part = 0; part < parts; part++) {
        factors[part] = matrix_new(columns, columns);
    }
    const TermScan scan = {design,
                           problem->held_out,
                           false,
                           &summary->standard,
                           add_to_factor,
                           &(ScanSums){summary->weights, .factors = factors},
                           known_anchor(problem)};
    const bool done = term_scan(&scan, job, error);
    summary->factor = triangles_join(factors, parts);
    matrix_scale(&summary->factor, 1 / sqrt((double)problem->rows));
    if (summary->spreads) {
        g_auto(Matrix) departures = matrix_new(columns - 1, columns);
        for (size_t j = 0; j < departures.rows; j++) {
            matrix_row(&departures, j)[j] = summary->spreads[j] / summary->standard.sizes[j];
        }
        triangle_absorb(&summary->factor, &departures);
    }
    return done;
}

bool term_summary_make(Problem *problem, const Job *job, GError **error) {
    TermSummary *summary = problem->terms;
    const size_t count = problem->coefficient_count;
    problem->dimension = 0;
    if (problem->task.design->weights) {
        const RowSource source = {problem->task.design, problem->held_out, false, 0};
        problem->mean_weight = row_source_mean_weight(source);
        summary->weights = doubles_new(problem->rows);
        row_source_weights(source, problem->mean_weight, summary->weights);
    }
    summary->standard = frame_new(count);
    summary->low = doubles_new(count + 1);
    summary->high = doubles_new(count + 1);
    const bool needs_factor = problem_is_linear(problem) ||
                              (problem->options.scale == SCALE_WHITEN && known_anchor(problem));
    return find_moments(problem, job, error) &&
           (!needs_factor || find_factor(problem, job, error)) &&
           dependence_resolve(problem, error);
}

void term_summary_free(TermSummary *summary) {
    frame_clear(&summary->standard);
    free(summary->weights);
    g_free(summary->spreads);
    free(summary->low);
    free(summary->high);
    matrix_clear(&summary->factor);
    g_clear_pointer(&summary->left_out, g_array_unref);
    g_free(summary);
}
