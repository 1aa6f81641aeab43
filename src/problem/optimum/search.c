// Each attempt draws some points, solves for the linear coefficients at each, and descends from the
// lowest. Half of the attempts redraw only a part of the best fit so far, as a peak or a wave that
// it lacks.
#include "problem/optimum/search.h"

#include "base/random.h"
#include "problem/optimum/sample.h"

#include <math.h>

enum { RANK_DRAWS = 60 };
// Attempts: with a start, with none, and while the fit looks as if there could be a better one.
enum { FEW_ATTEMPTS = 12, USUAL_ATTEMPTS = 64, MOST_ATTEMPTS = 400 };
// Arithmetic operations after which no attempt begins: about half a second's worth.
static const double MOST_WORK = 3e9;
// Costs that differ by less than this share are those of one minimum, or of its mirror image.
static const double ALIKE = 1e-6;

typedef struct {
    Marquardt fit; // on the sample
    RowSample sample;
    const double *start;
    uint64_t random;
    size_t usual_rank;
    double flat_cost; // of the best constant prediction

    // The lowest with no fault, and with one. Their costs are those of row_sample_score.
    Landing minimum, limit;
    bool has_several; // another minimum has been seen
    int returns;      // attempts that came back to the minimum
    bool looks_poor, shows_pattern;
    int attempt, last_gain;
    bool is_tame; // see GuessRows
} FormulaSearch;

static double score_of(FormulaSearch *search, const double *point, double cost) {
    return row_sample_score(&search->sample, &search->fit, point, cost);
}

// Mirrors each value at its bounds until it lies within them, so that draws do not pile up there.
static void fold_into_bounds(const Bounds *bounds, double *coefficients) {
    for (size_t j = 0; j < bounds->size; j++) {
        const double low = bounds->low[j], high = bounds->high[j], value = coefficients[j];
        if (low < high && (value < low || value > high)) {
            const double end = value < low ? low : high;
            const double depth = fabs(remainder(value - end, 2 * (high - low)));
            coefficients[j] = value < low ? low + depth : high - depth;
        }
    }
}

// Draws the coefficients that are NaN, and solves for the linear ones.
static double draw(FormulaSearch *search, double *coefficients) {
    const Marquardt *fit = &search->fit;
    for (size_t k = 0; k < fit->linear.count; k++) {
        coefficients[fit->order[k]] = 1;
    }
    GuessRows rows = row_sample_draw(&search->sample, &search->random);
    rows.is_tame = search->is_tame;
    guesser_draw(fit->problem->hypothesis->guesser, &rows, &search->random, coefficients);
    fold_into_bounds(&fit->problem->bounds, coefficients);
    return score_of(search, coefficients, marquardt_solve_linear(&search->fit, coefficients));
}

static const Landing *lowest_of(const FormulaSearch *search) {
    return search->limit.cost < search->minimum.cost ? &search->limit : &search->minimum;
}

// Neighbours among the parameters tend to belong to one part of the formula.
static void forget_some(FormulaSearch *search, const double *kept, double *coefficients) {
    const Marquardt *fit = &search->fit;
    const uint32_t count = (uint32_t)(fit->all.count - fit->linear.count);
    const uint32_t first = random_below(&search->random, count);
    const uint32_t length = kept ? 1 + random_below(&search->random, MIN(count, 3)) : count;
    for (uint32_t i = 0; i < count; i++) {
        const size_t j = fit->order[fit->linear.count + (first + i) % count];
        coefficients[j] = kept && i >= length ? kept[j] : NAN;
    }
}

// A factor that the target has made 0 would hide the coefficients that it multiplies.
static void replace_zeros(const Problem *problem, double *coefficients) {
    for (size_t j = 0; j < problem->coefficient_count; j++) {
        coefficients[j] = coefficients[j] == 0 ? M_SQRT1_2 : coefficients[j];
    }
    fold_into_bounds(&problem->bounds, coefficients);
    bounds_project(&problem->bounds, coefficients);
}

static void raise_usual_rank(FormulaSearch *search, bool is_shaken) {
    const size_t count = search->fit.all.count;
    g_auto(Doubles) point = doubles_new(count);
    g_autofree bool *is_redundant = g_new(bool, count);
    for (int i = 0; i < RANK_DRAWS && search->usual_rank < count; i++) {
        for (size_t j = 0; j < count; j++) {
            point[j] = i == 0 && search->start ? search->start[j] : NAN;
        }
        if (isfinite(draw(search, point))) {
            if (is_shaken) {
                replace_zeros(search->fit.problem, point);
            }
            const size_t rank = check_rank(&search->fit, point, is_redundant);
            search->usual_rank = MAX(search->usual_rank, rank);
        }
    }
}

// Only the formula's own form may lower it, and not rows that repeat or a constant column or
// target.
static void find_usual_rank(FormulaSearch *search) {
    raise_usual_rank(search, false);
    if (search->usual_rank < search->fit.all.count) {
        Matrix *columns = &search->sample.problem.training.columns;
        const Matrix original = row_sample_shake(&search->sample, &search->random);
        raise_usual_rank(search, true);
        matrix_clear(columns);
        *columns = original;
    }
}

static double tolerance_at(const FormulaSearch *search, double cost) {
    const double rounding =
        pow(1e-12 * search->fit.magnitude, MAX(search->fit.problem->loss_shape.degree, 1));
    return isfinite(cost) ? ALIKE * fabs(cost) + rounding : 0;
}

// Of points that fit alike, the one nearest to the start; with none, that with the fewest negative
// values and then the smallest, which is the slowest of a wave's aliases.
static double plainness(const FormulaSearch *search, const double *a, const double *b) {
    double advantage = 0;
    for (size_t j = 0; j < search->fit.all.count; j++) {
        const double start = search->start[j], size = fabs(a[j]) + fabs(b[j]);
        const double origin = isnan(start) ? 0 : start;
        const double nearer = fabs(b[j] - origin) - fabs(a[j] - origin);
        // Squared ratios keep like parts in the order of their starts, even where all lie beyond.
        const double by_ratio = pow(log(b[j] / origin), 2) - pow(log(a[j] / origin), 2);
        advantage += isfinite(by_ratio) ? by_ratio : size > 0 ? nearer / (size + fabs(origin)) : 0;
        const double weight = search->fit.problem->hypothesis->is_linear[j] ? 1 : 2;
        advantage += weight * ((b[j] < 0) - (a[j] < 0)) * (origin < 0 ? -1 : 1);
    }
    return advantage;
}

static void keep(FormulaSearch *search, Landing *landing) {
    landing->cost = score_of(search, landing->coefficients, landing->cost);
    Landing *kept = landing->fault ? &search->limit : &search->minimum;
    const double gain = kept->cost - landing->cost, tolerance = tolerance_at(search, kept->cost);
    if (gain > tolerance || (gain >= -tolerance &&
                             plainness(search, landing->coefficients, kept->coefficients) > 0.01)) {
        const Landing replaced = *kept;
        *kept = *landing;
        *landing = replaced;
    }
    if (gain > tolerance && !kept->fault) {
        search->has_several |= isfinite(gain);
        search->returns = 0;
        search->last_gain = search->attempt;
    }
    if (gain > tolerance && kept == lowest_of(search)) {
        const double pattern =
            row_sample_pattern(&search->sample, &search->fit, kept->coefficients);
        const double noise = 1 / sqrt((double)search->sample.problem.rows);
        const double unexplained = search->flat_cost > 0 ? kept->cost / search->flat_cost : 0;
        search->looks_poor = unexplained > 0.3 ||
                             (pattern > 2 * noise && kept->cost > 1e3 * tolerance_at(search, 0));
        // Noise alone gives a search about this much to fit.
        const bool is_like_noise = unexplained > 0.8 && 1 - unexplained < 25 * noise * noise;
        search->shows_pattern =
            is_like_noise || (pattern > fmax(0.5, 4 * noise) && unexplained > 1e-4);
    }
}

static void descend_from(FormulaSearch *search, double *point) {
    bool is_at_rest = false;
    const double cost = score_of(
        search, point, marquardt_descend(&search->fit, point, GLANCE_ITERATIONS, &is_at_rest));
    const Landing *minimum = &search->minimum;
    // A first look by reweighting comes only this near.
    const double roughness = search->fit.problem->loss_shape.square > 0 ? 0 : 2e-3;
    const double above = cost - minimum->cost, exact = tolerance_at(search, minimum->cost);
    const double tolerance = fmax(exact, isfinite(above) ? roughness * fabs(minimum->cost) : 0);
    search->returns += fabs(above) <= tolerance;
    search->has_several |=
        is_at_rest && above > 1e3 * exact + 10 * tolerance && cost < 0.999 * search->flat_cost;
    const bool is_plainer =
        fabs(above) <= tolerance && plainness(search, point, minimum->coefficients) > 0.01;
    // One that is still on its way down may yet go lower.
    const bool may_gain =
        !is_at_rest && above > tolerance && above < fabs(minimum->cost) && search->attempt % 3 == 0;
    if (isfinite(cost) && (above < -exact || is_plainer || may_gain)) {
        g_auto(Landing) landing =
            landing_below(&search->fit, point, SEARCH_ITERATIONS, search->usual_rank);
        keep(search, &landing);
    }
}

static void attempt(FormulaSearch *search) {
    static const int draws[] = {32, 8, 128, 2};
    const size_t count = search->fit.all.count;
    const double *kept = search->attempt % 2 ? lowest_of(search)->coefficients : NULL;
    // Values that were given are worth keeping while the others are looked for.
    kept = search->attempt % 6 == 2 ? search->start : kept;
    g_auto(Doubles) point = doubles_new(count);
    g_auto(Doubles) chosen = doubles_new(count);
    double lowest = INFINITY;
    // Where the cost falls away to a limit, the lowest draws are the worst ones to descend from.
    search->is_tame = !kept && search->attempt % 4 == 0 &&
                      (search->attempt == 0 || !search->minimum.coefficients);
    for (int i = 0; i < (search->is_tame ? 1 : draws[search->attempt / 2 % 4]); i++) {
        forget_some(search, kept, point);
        const double cost = draw(search, point);
        if (cost < lowest) {
            lowest = cost;
            vector_copy(chosen, point, count);
        }
    }
    if (isfinite(lowest)) {
        descend_from(search, chosen);
    }
}

static void try_image(FormulaSearch *search, double *point) {
    const double lowest = search->minimum.cost;
    bounds_project(&search->fit.problem->bounds, point);
    const double cost = score_of(search, point, marquardt_solve_linear(&search->fit, point));
    if (cost < lowest + 0.1 * fabs(lowest) + 1e6 * tolerance_at(search, 0)) {
        descend_from(search, point);
    }
}

// A sign or a phase can often be changed, or two like parts swapped, with no change in the fit.
static void seek_plainer(FormulaSearch *search) {
    enum { WAYS = 4, LONGEST_PART = 3, MOST_SWAPPED = 12 };
    const size_t count = search->fit.all.count, first = search->fit.linear.count,
                 *order = search->fit.order;
    g_auto(Doubles) point = doubles_new(count);
    for (size_t k = first; k < MIN(count, first + MOST_SWAPPED) && search->minimum.coefficients;
         k++) {
        for (int way = 0; way < WAYS; way++) {
            vector_copy(point, search->minimum.coefficients, count);
            const double value = point[order[k]], phase = remainder(value, 2 * M_PI);
            const double images[WAYS] = {-value, phase, remainder(value + M_PI, 2 * M_PI),
                                         phase + 2 * M_PI};
            point[order[k]] = images[way];
            try_image(search, point);
        }
        for (size_t other = k + 1; other < MIN(count, first + MOST_SWAPPED); other++) {
            for (size_t length = 1;
                 length <= MIN(MIN(other - k, count - other), (size_t)LONGEST_PART); length++) {
                vector_copy(point, search->minimum.coefficients, count);
                for (size_t i = 0; i < length; i++) {
                    point[order[k + i]] = search->minimum.coefficients[order[other + i]];
                    point[order[other + i]] = search->minimum.coefficients[order[k + i]];
                }
                try_image(search, point);
            }
        }
    }
}

static bool goes_on(const FormulaSearch *search, bool has_start) {
    const Marquardt *fit = &search->fit;
    const double count = (double)fit->all.count;
    const double loss_work = fit->problem->loss_shape.square > 0 ? 0 : 400;
    const double pass_work = (double)fit->problem->rows * (count * (20 + count) + loss_work) + 4000;
    if (fit->linear.count == fit->all.count || (fit->passes + 200) * pass_work > MOST_WORK ||
        search->attempt == MOST_ATTEMPTS || job_cancelled(fit->job)) {
        return false;
    }
    const bool is_settled = !search->has_several && search->returns >= 10;
    const bool is_open = search->limit.cost < fmin(search->minimum.cost, search->flat_cost) ||
                         !search->minimum.coefficients;
    return search->attempt < (has_start ? FEW_ATTEMPTS : USUAL_ATTEMPTS) + 2 * search->last_gain ||
           (search->looks_poor && !is_settled) || (is_open && search->attempt < 2 * USUAL_ATTEMPTS);
}

static void search_init(FormulaSearch *search, const Problem *problem, const double *start) {
    *search = (FormulaSearch){
        .start = start, .random = 1, .minimum.cost = INFINITY, .limit.cost = INFINITY};
    row_sample_init(&search->sample, problem);
    search->fit = marquardt_new(&search->sample.problem);
    find_usual_rank(search);
}

static void search_clear(FormulaSearch *search) {
    marquardt_clear(&search->fit);
    row_sample_clear(&search->sample);
    landing_clear(&search->minimum);
    landing_clear(&search->limit);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FormulaSearch, search_clear)

Landing search_below(Marquardt *fit, const double *coefficients) {
    Landing landing = landing_below(fit, coefficients, MOST_ITERATIONS, fit->all.count);
    if (landing.fault) {
        g_auto(FormulaSearch) search;
        search_init(&search, fit->problem, NULL);
        g_auto(Landing) first = landing;
        landing = landing_below(fit, first.coefficients, GLANCE_ITERATIONS, search.usual_rank);
    }
    return landing;
}

Findings search_formula(const Problem *problem, const double *start, const Job *job) {
    g_auto(Marquardt) whole = marquardt_new(problem);
    whole.job = job;
    if (problem->task.is_near_anchor) {
        return (Findings){search_below(&whole, start), false};
    }
    g_auto(FormulaSearch) search;
    search_init(&search, problem, start);
    search.fit.job = job;
    search.flat_cost = row_sample_flat_score(&search.sample, &search.fit);
    const bool has_start = !isnan(vector_dot(start, start, problem->coefficient_count));
    g_auto(Doubles) first = vector_duplicate(start, problem->coefficient_count);
    if (has_start || isfinite(draw(&search, first))) {
        g_auto(Landing) landing =
            landing_below(&search.fit, first, SEARCH_ITERATIONS, search.usual_rank);
        keep(&search, &landing);
    }
    for (; goes_on(&search, has_start); search.attempt++) {
        job_progress(job, "searching for the optimum", (double)search.attempt / MOST_ATTEMPTS);
        attempt(&search);
    }
    seek_plainer(&search);
    // A limit is never the best, but where it explains the data far better, nor is the minimum.
    const bool limit_explains = search.limit.cost + 1e3 * tolerance_at(&search, 0) <
                                0.5 * fmin(search.minimum.cost, search.flat_cost);
    const Landing *chosen =
        limit_explains || !search.minimum.coefficients ? &search.limit : &search.minimum;
    const Landing lowest =
        landing_below(&whole, chosen->coefficients ? chosen->coefficients : first,
                      chosen->fault ? SEARCH_ITERATIONS : MOST_ITERATIONS, search.usual_rank);
    // A bound that holds the fit back explains any pattern.
    bool is_held = false;
    for (size_t j = 0; j < problem->coefficient_count; j++) {
        is_held |= bounds_block(&problem->bounds, j, lowest.coefficients[j], 0);
    }
    return (Findings){lowest, search.has_several && search.shows_pattern && !is_held};
}
