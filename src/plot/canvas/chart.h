// A pair of axes with their ticks.
#pragma once

#include "plot/canvas/canvas.h"

// A range of values. It is empty while low > high.
typedef struct {
    double low, high;
} Span;

#define SPAN_EMPTY ((Span){INFINITY, -INFINITY})

static inline double span_size(Span span) {
    return span.high - span.low;
}

static inline double span_at(Span span, double share) {
    return span.low + share * span_size(span);
}

static inline double span_share(Span span, double value) {
    return (value - span.low) / span_size(span);
}

static inline bool span_holds(Span span, double value) {
    return value >= span.low && value <= span.high;
}

static inline void span_include(Span *span, double value) {
    if (isfinite(value)) {
        span->low = MIN(span->low, value);
        span->high = MAX(span->high, value);
    }
}

// Never empty, with a share of its size added at each end.
Span span_padded(Span span, double share);

// Widened to round numbers, so that an axis holds still while its values move a little.
Span span_rounded(Span span);

// Holds the values, and reaches the same round distance to each side of `middle`.
Span span_around(double middle, Span values);

typedef struct {
    Span span; // of the logarithms to base ten, on a log axis
    bool log;
    bool whole; // ticks stand only at whole numbers
} Axis;

// A steady log axis over positive values.
Axis axis_log(Span values);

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
