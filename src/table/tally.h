// The statistics of a column's numbers so far, and whether another number is one of them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count;
    double origin, sum, squares; // of the distances from the first number, which keeps digits
    double low, high;
    size_t lows, highs; // numbers that equal these
    double last, before_last;
} Tally;

typedef enum {
    STATISTIC_SUM,
    STATISTIC_MEAN,
    STATISTIC_SUM_OR_MEAN, // as a row may total some columns and average others
    STATISTIC_MEDIAN,
    STATISTIC_DEVIATION,
    STATISTIC_POPULATION_DEVIATION,
    STATISTIC_VARIANCE,
    STATISTIC_STANDARD_ERROR,
    STATISTIC_MINIMUM, // from here on they are never rounded
    STATISTIC_MAXIMUM,
    STATISTIC_COUNT,
    STATISTICS
} SummaryKind;

static inline void tally_add(Tally *tally, double value) {
    if (tally->count++ == 0) {
        tally->origin = tally->low = tally->high = value;
    }
    const double distance = value - tally->origin;
    tally->sum += distance;
    tally->squares += distance * distance;
    if (value <= tally->low) {
        tally->lows = value < tally->low ? 1 : tally->lows + 1;
        tally->low = value;
    }
    if (value >= tally->high) {
        tally->highs = value > tally->high ? 1 : tally->highs + 1;
        tally->high = value;
    }
    tally->before_last = tally->last;
    tally->last = value;
}

static inline double tally_total(const Tally *tally) {
    return tally->origin * (double)tally->count + tally->sum;
}

Tally tally_join(Tally earlier, Tally later);

// For each statistic, -1 if `value` is not it, even when rounded. Otherwise how unlikely it is that
// an ordinary number of the column would match so well, in decimal digits. `median` may be NaN.
// False if it is none of them.
bool tally_compare(const Tally *tally, double median, double value, double surprise[STATISTICS]);
