// A stray pulls a least-squares shape onto itself, and a robust loss does no better, since its
// terms are as wild as its residual. So suspects are set aside, the rest are fitted, and every
// suspect that agrees with them is taken back.
#include "model/shapes/strays.h"

#include "linalg/matrix.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

// A stray is at least this share of the radius off, and noise would put it there this seldom.
static const double LEAST_ERROR = 0.05, CHANCE = 1e-7;
// The shares of the points that are set aside in turn. The smaller serve a log in which the sensor
// mostly lay still, so that a few points hold all of the shape.
static const double SUSPECT_SHARES[] = {0.25, 0.08, 0.02, 0};
enum { LEAST_TIES = 3, LEAST_SPARE_ROWS = 3, TRIMMING_STEPS = 3, MOST_ROUNDS = 20 };

typedef struct {
    const Cloud *whole;
    Cloud cloud; // with weights of its own
    int terms;
    CloudFit fit;
    double *errors, *distances, *scratch;
} StraySearch;

bool strays_are_possible(const CloudFit *fit) {
    const CloudErrors *errors = &fit->errors;
    double mean_square = 0;
    for (int i = 1; i <= fit->axes; i++) {
        mean_square += fit->sums[DIAGONAL(i)] / fit->sums[0];
    }
    const bool is_few = fit->extent.rows < 4 * (size_t)fit->terms;
    return fit->extent.most_ties >= LEAST_TIES || errors->farthest > 4 * mean_square ||
           errors->rms > LEAST_ERROR / 2 ||
           (errors->largest > LEAST_ERROR / 4 &&
            (is_few || errors->largest > 5.5 * errors->mean_size));
}

static bool refit(StraySearch *search) {
    cloud_fit(&search->cloud, search->terms, &search->fit, search->errors);
    return search->fit.is_closed;
}

static void take_all(StraySearch *search) {
    vector_copy(search->cloud.weights, search->whole->weights, search->cloud.count);
}

// The size that only `suspects` of the points in play exceed.
static double size_but_for(StraySearch *search, const double *sizes, size_t suspects) {
    size_t count = 0;
    for (size_t row = 0; row < search->cloud.count; row++) {
        if (search->whole->weights[row] > 0) {
            search->scratch[count++] = isnan(sizes[row]) ? INFINITY : fabs(sizes[row]);
        }
    }
    return gsl_stats_select(search->scratch, 1, count, count - 1 - suspects);
}

static void keep_within(StraySearch *search, const double *sizes, double most) {
    for (size_t row = 0; row < search->cloud.count; row++) {
        search->cloud.weights[row] = fabs(sizes[row]) <= most ? search->whole->weights[row] : 0;
    }
}

// From the median, which no stray can move far.
static void find_distances(StraySearch *search) {
    const Cloud *cloud = &search->cloud;
    for (int i = 0; i < cloud->axes; i++) {
        vector_copy(search->scratch, cloud->at[i], cloud->count);
        const double median = gsl_stats_median(search->scratch, 1, cloud->count);
        for (size_t row = 0; row < cloud->count; row++) {
            const double step = cloud->at[i][row] - median;
            search->distances[row] += step * step;
        }
    }
}

static double noise_of(const CloudFit *fit) {
    const double rows = (double)fit->extent.rows;
    return fit->errors.rms * sqrt(rows / (rows - fit->terms));
}

// The variance of a point's error if it belongs, over that of the noise: the shape itself is
// unsure where the point should have been.
static double inflation(const StraySearch *search, size_t row) {
    const CloudFit *fit = &search->fit;
    const double *offset = fit->calibration.offset, length = 1 + search->errors[row];
    double point[SHAPE_MOST_AXES] = {0}, terms[SHAPE_MOST_TERMS + 1] = {0}, leverage = 0;
    for (int i = 0; i < fit->axes; i++) {
        point[i] =
            offset[i] + (search->cloud.at[i][row] - fit->extent.mean[i] - offset[i]) / length;
    }
    shape_terms(fit->axes, fit->terms, point, terms);
    ldl_forward(fit->factor, fit->terms, terms);
    for (int j = 0; j < fit->terms; j++) {
        leverage += terms[j] * terms[j] / fit->factor[DIAGONAL(j)];
    }
    return fit->sums[0] / (double)fit->extent.rows * (leverage + 1 / search->whole->weights[row]);
}

// Returns whether the points that are then in the fit fix a shape.
static bool take_back(StraySearch *search) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const double spare = (double)search->fit.extent.rows - search->terms;
        const double most = noise_of(&search->fit) * gsl_cdf_tdist_Qinv(CHANCE / 2, spare);
        size_t taken = 0;
        for (size_t row = 0; row < search->cloud.count; row++) {
            const double size = fabs(search->errors[row]), weight = search->whole->weights[row];
            if (search->cloud.weights[row] < weight &&
                (size < LEAST_ERROR || size < most * sqrt(inflation(search, row)))) {
                search->cloud.weights[row] = weight;
                taken++;
            }
        }
        if (taken == 0 || !refit(search)) {
            break;
        }
    }
    return cloud_fit_is_sound(&search->fit);
}

// Least trimmed squares, from the points that have weight now.
static bool fit_without(StraySearch *search, size_t suspects) {
    for (int step = 0; step < TRIMMING_STEPS; step++) {
        if (!refit(search)) {
            return false;
        }
        keep_within(search, search->errors, size_but_for(search, search->errors, suspects));
    }
    return refit(search) && take_back(search);
}

// Minus the log likelihood, if strays fall anywhere within reach and the rest are normal.
static double cost_of_fit(const StraySearch *search, size_t rows, double reach) {
    const CloudFit *fit = &search->fit;
    const double noise = fmax(noise_of(fit) * fit->calibration.radius, 1e-9 * reach);
    return (double)fit->extent.rows * log(sqrt(2 * G_PI * G_E) * noise) +
           (double)(rows - fit->extent.rows) * log(2 * reach);
}

// Tries as suspects the farthest points, then the worst fitted, and fewer and fewer of them.
// Gives the weights of the likeliest fit that is sound, if there is one.
static bool search_weights(StraySearch *search, size_t rows, size_t most_suspects,
                           double *weights) {
    const double reach = sqrt(size_but_for(search, search->distances, 0));
    double least = INFINITY;
    size_t tried = 0;
    bool is_clean = false; // even a fit without the farthest points takes them all back
    for (size_t k = 0; k < G_N_ELEMENTS(SUSPECT_SHARES) && !is_clean; k++) {
        const size_t wanted = (size_t)(SUSPECT_SHARES[k] * (double)rows);
        const size_t suspects = CLAMP(wanted, 1, most_suspects);
        for (int by_distance = 1; suspects != tried && by_distance >= 0; by_distance--) {
            keep_within(search, search->distances,
                        size_but_for(search, search->distances, by_distance ? suspects : 0));
            if (fit_without(search, suspects) && cost_of_fit(search, rows, reach) < least) {
                least = cost_of_fit(search, rows, reach);
                is_clean = (by_distance || is_clean) && search->fit.extent.rows == rows;
                vector_copy(weights, search->cloud.weights, search->cloud.count);
            }
        }
        tried = suspects;
    }
    return isfinite(least);
}

// Sets aside the points that share an axis's lowest or highest value, if several do.
static void set_ends_aside(StraySearch *search, const CloudExtent *extent) {
    const Cloud *cloud = &search->cloud;
    for (int end = 0; end < 2 * cloud->axes; end++) {
        const double *at = cloud->at[end / 2];
        const double value = end % 2 ? extent->high[end / 2] : extent->low[end / 2];
        size_t ties = 0;
        for (size_t row = 0; row < cloud->count; row++) {
            ties += at[row] == value;
        }
        for (size_t row = 0; ties >= LEAST_TIES && row < cloud->count; row++) {
            cloud->weights[row] = at[row] == value ? 0 : cloud->weights[row];
        }
    }
}

// An axis that clips flattens one side of the shape. Its points are off by anything from nothing
// up, so they are judged together.
static void unweight_clipped(StraySearch *search, const CloudExtent *extent) {
    take_all(search);
    set_ends_aside(search, extent);
    if (!refit(search) || search->fit.extent.rows < (size_t)search->terms + LEAST_SPARE_ROWS ||
        !cloud_fit_is_sound(&search->fit)) {
        return;
    }
    const double noise = noise_of(&search->fit);
    double squares = 0, count = 0;
    for (size_t row = 0; row < search->cloud.count; row++) {
        if (search->cloud.weights[row] == 0) {
            const double error = search->errors[row];
            squares += error < 0 ? error * error / inflation(search, row) : 0;
            count++;
        }
    }
    if (sqrt(squares / count) > fmax(3 * noise, LEAST_ERROR / 10)) {
        vector_copy(search->whole->weights, search->cloud.weights, search->cloud.count);
    }
}

static size_t rows_in_play(const Cloud *cloud) {
    size_t rows = 0;
    for (size_t row = 0; row < cloud->count; row++) {
        rows += cloud->weights[row] > 0;
    }
    return rows;
}

static void unweight_strays(StraySearch *search) {
    const Cloud *whole = search->whole;
    const size_t rows = rows_in_play(whole), needed = (size_t)search->terms + LEAST_SPARE_ROWS;
    if (rows <= needed) {
        return;
    }
    g_auto(Doubles) weights = doubles_new(whole->count);
    if (search_weights(search, rows, rows - needed, weights)) {
        vector_copy(whole->weights, weights, whole->count);
        return;
    }
    // With no shape to go by, a point far beyond all the rest must still not hide the reason.
    take_all(search);
    refit(search);
    if (!cloud_fit_is_sound(&search->fit)) {
        const double reach = size_but_for(search, search->distances, rows / 50 + 1);
        keep_within(search, search->distances, reach > 0 ? 16 * reach : INFINITY);
        vector_copy(whole->weights, search->cloud.weights, whole->count);
    }
}

void strays_unweight(Cloud *cloud, int terms) {
    g_auto(Doubles) weights = doubles_new(cloud->count), errors = doubles_new(cloud->count),
                    distances = doubles_new(cloud->count), scratch = doubles_new(cloud->count);
    StraySearch search = {
        cloud, *cloud, terms, .errors = errors, .distances = distances, .scratch = scratch};
    search.cloud.weights = weights;
    CloudExtent extent;
    ISA_PICK(cloud_kernels)->extent(cloud, &extent);
    if (extent.most_ties >= LEAST_TIES) {
        unweight_clipped(&search, &extent);
    }
    find_distances(&search);
    unweight_strays(&search);
}
