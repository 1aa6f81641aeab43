#include "run/history.h"

#include "linalg/matrix.h"

#include <math.h>
#include <string.h>

// A history holds about this many numbers of its path, within these counts of samples.
enum { PATH_NUMBERS = 500000, FEWEST_SAMPLES = 1024, MOST_SAMPLES = 8192 };

History *history_new(size_t dimension) {
    History *history = g_new0(History, 1);
    history->dimension = dimension;
    return history;
}

History *history_copy(const History *history) {
    const size_t count = history->count, dimension = history->dimension;
    History *copy = g_new(History, 1);
    *copy = (History){count, count, dimension, g_memdup2(history->samples, count * sizeof(Sample)),
                      g_memdup2(history->thetas, count * dimension * sizeof(double))};
    return copy;
}

void history_free(History *history) {
    g_free(history->samples);
    g_free(history->thetas);
    g_free(history);
}

static void put(History *history, size_t index, const Sample *sample, const double *theta) {
    history->samples[index] = *sample;
    vector_copy(history->thetas + index * history->dimension, theta, history->dimension);
}

static Sample merged(const Sample *earlier, Sample later) {
    later.lowest = fmin(later.lowest, earlier->lowest);
    later.highest = fmax(later.highest, earlier->highest);
    return later;
}

// Keeps the first sample and every second one after it.
static void thin(History *history) {
    size_t kept = 1;
    for (size_t i = 1; i < history->count; i += 2) {
        const size_t later = MIN(i + 1, history->count - 1);
        const Sample sample = merged(&history->samples[i], history->samples[later]);
        history->samples[kept] = sample;
        memmove(history->thetas + kept++ * history->dimension,
                history->thetas + later * history->dimension, history->dimension * sizeof(double));
    }
    history->count = kept;
}

void history_add(History *history, const Sample *sample, const double *theta) {
    if (history->count > 0 && history->samples[history->count - 1].step == sample->step) {
        const Sample both = merged(&history->samples[history->count - 1], *sample);
        put(history, history->count - 1, &both, theta);
        return;
    }
    if (history->count >= CLAMP(PATH_NUMBERS / history->dimension, FEWEST_SAMPLES, MOST_SAMPLES)) {
        thin(history);
    }
    if (history->count == history->capacity) {
        history->capacity = MAX(64, 2 * history->capacity);
        history->samples = g_renew(Sample, history->samples, history->capacity);
        history->thetas = g_renew(double, history->thetas, history->capacity * history->dimension);
    }
    put(history, history->count++, sample, theta);
}

void history_forget_after(History *history, uint64_t step) {
    while (history->count > 0 && history->samples[history->count - 1].step > step) {
        history->count--;
    }
}

void history_convert(History *history, const Problem *from, const Problem *to) {
    g_auto(Doubles) coefficients = doubles_new(from->coefficient_count);
    double *thetas = g_new(double, history->capacity * to->dimension);
    for (size_t i = 0; i < history->count; i++) {
        problem_to_coefficients(from, history->thetas + i * from->dimension, coefficients);
        problem_to_theta(to, coefficients, thetas + i * to->dimension);
    }
    g_free(history->thetas);
    history->thetas = thetas;
    history->dimension = to->dimension;
}
