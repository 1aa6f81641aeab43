#include "table/tally.h"

#include <glib.h>
#include <math.h>

// A zero says next to nothing, nor does a number that carries on its column's steps, as 3 after 2.
static const double SLIGHT = 0.3, MOST_SURPRISE = 6, BY_RANK = 0.5, NEGLIGIBLE = 1e-9;
static const double LIKELY_WIDTH = 2.5; // of the values, in deviations

Tally tally_join(Tally earlier, Tally later) {
    if (earlier.count == 0 || later.count == 0) {
        return earlier.count > 0 ? earlier : later;
    }
    const double shift = later.origin - earlier.origin, count = (double)later.count;
    Tally both = later;
    both.count += earlier.count;
    both.origin = earlier.origin;
    both.sum += earlier.sum + count * shift;
    both.squares += earlier.squares + shift * (2 * later.sum + count * shift);
    both.low = MIN(earlier.low, later.low);
    both.high = MAX(earlier.high, later.high);
    both.lows =
        (earlier.low == both.low ? earlier.lows : 0) + (later.low == both.low ? later.lows : 0);
    both.highs = (earlier.high == both.high ? earlier.highs : 0) +
                 (later.high == both.high ? later.highs : 0);
    return both;
}

static double mean_of(const Tally *tally) {
    return tally->origin + tally->sum / (double)tally->count;
}

static double scatter_of(const Tally *tally) {
    const double scatter = tally->squares - tally->sum * tally->sum / (double)tally->count;
    return scatter < 0 ? 0 : scatter;
}

// The size of the last place of `value` as it was written, from 1 down.
static double last_place(double value) {
    double scale = 1;
    for (int places = 0; places < 12; places++, scale *= 10) {
        const double scaled = fabs(value) * scale;
        if (scaled > 1e9 || fabs(scaled - (double)(gint64)(scaled + 0.5)) <= 1e-14 * scaled) {
            break;
        }
    }
    return 1 / scale;
}

// How far `value` may be from the statistic: as little as the column's own places allow if that is
// enough, and else half its own last place. The terms of a sum may have been rounded for show.
static double tolerance_for(const Tally *tally, SummaryKind statistic, double value, double miss,
                            double column_place) {
    const double place = last_place(value), finest = MIN(place, column_place);
    if (statistic >= STATISTIC_MINIMUM) {
        return 0;
    }
    if (statistic == STATISTIC_SUM) {
        return tally->count > 3 && column_place < 1 && miss > finest / 2
                   ? finest * sqrt((double)tally->count) / 2
                   : finest / 2;
    }
    return (miss <= finest / 2 ? finest : place) / 2;
}

static double surprise_at(const Tally *tally, SummaryKind statistic, double value, double miss) {
    const double column_place =
        fmin(fmin(last_place(tally->low), last_place(tally->high)), last_place(tally->last));
    const double tolerance = tolerance_for(tally, statistic, value, miss, column_place),
                 slack = NEGLIGIBLE * fabs(value);
    // A mean of 1.5 is too often next to a 1 or a 2.
    if (miss > tolerance + slack || miss == 0.5) {
        return -1;
    }
    const double count = (double)tally->count, distance = fabs(value - mean_of(tally));
    const double width = fmax(LIKELY_WIDTH * sqrt(scatter_of(tally) / (count - 1)), distance);
    if (width == 0 || value == 0 || value == tally->last ||
        fabs(value - 2 * tally->last + tally->before_last) <= slack) {
        return width > 0 ? SLIGHT : 0;
    }
    const double chance = fmax(2 * tolerance, MIN(column_place, last_place(value))) / width;
    // Whatever else it may be, a value that rows have had can come again.
    const size_t equals = value == tally->low    ? tally->lows
                          : value == tally->high ? tally->highs
                                                 : 0;
    const bool is_far = statistic == STATISTIC_SUM && distance > 2 * (tally->high - tally->low);
    const double surprise =
        -log10(equals > 1 ? (double)equals / count : chance) + is_far * log10(count);
    const bool is_a_value = equals > 0 || statistic == STATISTIC_MEDIAN; // and so one of few
    return CLAMP(surprise, 0, is_a_value ? log10(count) + BY_RANK : MOST_SURPRISE);
}

bool tally_compare(const Tally *tally, double median, double value, double surprise[STATISTICS]) {
    const double count = (double)tally->count, scatter = scatter_of(tally),
                 variance = scatter / (count - 1);
    const double statistics[STATISTICS] = {
        [STATISTIC_SUM] = tally_total(tally),
        [STATISTIC_MEAN] = mean_of(tally),
        [STATISTIC_SUM_OR_MEAN] = NAN,
        [STATISTIC_MEDIAN] = median,
        [STATISTIC_DEVIATION] = sqrt(variance),
        [STATISTIC_POPULATION_DEVIATION] = sqrt(scatter / count),
        [STATISTIC_VARIANCE] = variance,
        [STATISTIC_STANDARD_ERROR] = sqrt(variance / count),
        [STATISTIC_MINIMUM] = tally->low,
        [STATISTIC_MAXIMUM] = tally->high,
        [STATISTIC_COUNT] = count,
    };
    // No rounding is coarser than this, which spares most statistics a closer look.
    const double reach = last_place(value) / 2 + NEGLIGIBLE * fabs(value);
    bool matches = false;
    for (SummaryKind s = 0; s < STATISTICS; s++) {
        const double miss = fabs(value - statistics[s]);
        const bool is_near = tally->count > (s <= STATISTIC_MEAN ? 1 : 2) &&
                             miss <= (s == STATISTIC_SUM ? reach * sqrt(count) : reach);
        surprise[s] = is_near ? surprise_at(tally, s, value, miss) : -1;
        matches |= surprise[s] >= 0;
    }
    surprise[STATISTIC_SUM_OR_MEAN] = MAX(surprise[STATISTIC_SUM], surprise[STATISTIC_MEAN]);
    return matches;
}
