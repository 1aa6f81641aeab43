// A pair of axes with their ticks. Private to src/plot.
#pragma once

#include "plot/canvas/canvas.h"

// A range of values. It is empty while low > high.
typedef struct {
    double low, high;
} Range;

#define RANGE_EMPTY ((Range){INFINITY, -INFINITY})

static inline double range_size(Range range) {
    return range.high - range.low;
}

static inline double range_at(Range range, double share) {
    return range.low + share * range_size(range);
}

static inline double range_share(Range range, double value) {
    return (value - range.low) / range_size(range);
}

static inline bool range_holds(Range range, double value) {
    return value >= range.low && value <= range.high;
}

static inline void range_include(Range *range, double value) {
    if (isfinite(value)) {
        range->low = MIN(range->low, value);
        range->high = MAX(range->high, value);
    }
}

// Never empty, with a share of its size added at each end.
Range range_padded(Range range, double share);

// Widened to round numbers, so that an axis holds still while its values move a little.
Range range_rounded(Range range);

// Holds the values, and reaches the same round distance to each side of `middle`.
Range range_around(double middle, Range values);

typedef struct {
    Range range; // of the logarithms to base ten, on a log axis
    bool log;
    bool whole; // ticks stand only at whole numbers
} Axis;

// A steady log axis over positive values.
Axis axis_log(Range values);

// From 0 to a round number at or above `last`.
Axis axis_count(double last);

typedef struct {
    Canvas *canvas;
    Rect plot;
    Axis x, y;
} Chart;

// Where the values of a chart go inside a panel's frame, with room left for the ticks.
Rect chart_plot_area(Rect frame);

// Writes the ticks beside `chart->plot`, and clips further drawing to it.
void chart_begin(const Chart *chart);

Point chart_point(const Chart *chart, double x, double y);
Point chart_values(const Chart *chart, Point at);

// A dashed line right across the chart, or up it.
void chart_level(const Chart *chart, double y, Ink ink);
void chart_upright(const Chart *chart, double x, Ink ink);
