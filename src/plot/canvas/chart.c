#include "plot/canvas/chart.h"

#include "base/number.h"

enum { GUTTER = 5, MOST_TICKS = 32, ROOMY_HEIGHT = 11 };

// The least of 1, 2 and 5 times a power of ten that is at least `size`.
static double round_step(double size) {
    const double power = pow(10, floor(log10(size))), lead = size / power;
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

Range range_padded(Range range, double share) {
    if (!(range.low <= range.high) || !isfinite(range_size(range))) {
        return (Range){0, 1};
    }
    const double scale = MAX(fabs(range.low), fabs(range.high));
    const double margin = range_size(range) > 1e-13 * scale ? range_size(range) * share
                          : scale > 0                       ? scale / 2
                                                            : 1;
    return (Range){range.low - margin, range.high + margin};
}

static Range rounded_to(Range range, double largest_step) {
    range = range_padded(range, 0);
    const double step = MIN(round_step(range_size(range) / 8), largest_step);
    return range_padded((Range){floor(range.low / step) * step, ceil(range.high / step) * step},
                        0.02);
}

Range range_rounded(Range range) {
    return rounded_to(range, INFINITY);
}

Range range_around(double middle, Range values) {
    const double furthest = MAX(values.high - middle, middle - values.low);
    const double reach = furthest > 0 ? round_step(MAX(furthest, 1e-9 * fabs(middle))) : 0;
    return range_padded((Range){middle - reach, middle + reach}, 0.04);
}

Axis axis_log(Range values) {
    const Range powers = {log10(values.low), log10(values.high)};
    return (Axis){.range = rounded_to(powers, 1), .log = true};
}

Axis axis_count(double last) {
    static const double leads[] = {1, 1.5, 2, 3, 4, 6, 8, 10};
    const double power = pow(10, floor(log10(MAX(last, 1e-3))));
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(leads) && leads[i] * power < last) {
        i++;
    }
    return (Axis){.range = {0, leads[i] * power * 1.01}, .whole = last >= 5};
}

typedef struct {
    size_t count;
    double values[MOST_TICKS];
    int digits;
} Ticks;

static Ticks even_ticks(Range range, double most, double least_step) {
    const double step = MAX(round_step(range_size(range) / most), least_step);
    const double largest = MAX(fabs(range.low), fabs(range.high));
    Ticks ticks = {.digits = 1};
    if (isfinite(largest / step)) {
        ticks.digits = (int)CLAMP(floor(log10(largest)) - floor(log10(step)) + 1, 3, 15);
        const double first = ceil(range.low / step);
        while (ticks.count < MOST_TICKS && (first + (double)ticks.count) * step <= range.high) {
            ticks.values[ticks.count] = (first + (double)ticks.count) * step + 0.0;
            ticks.count++;
        }
    }
    return ticks;
}

static Ticks log_ticks(Range powers, double most) {
    if (range_size(powers) < 1) {
        return even_ticks((Range){pow(10, powers.low), pow(10, powers.high)}, most * 0.8, 0);
    }
    const bool fine = range_size(powers) * 2 <= most && range_size(powers) < 2.5;
    Ticks ticks = even_ticks(fine ? (Range){powers.low * 2, powers.high * 2} : powers, most, 1);
    for (size_t i = 0; i < ticks.count; i++) {
        const double power = ticks.values[i] / (fine ? 2 : 1);
        ticks.values[i] = pow(10, floor(power)) * (power > floor(power) ? 3 : 1);
    }
    ticks.digits = 3;
    return ticks;
}

static Ticks ticks_of(Axis axis, double most) {
    return axis.log ? log_ticks(axis.range, most)
                    : even_ticks(axis.range, most, axis.whole ? 1 : 0);
}

static NumberText tick_text(const Ticks *ticks, size_t index) {
    const double value = ticks->values[index];
    const double largest = MAX(fabs(ticks->values[0]), fabs(ticks->values[ticks->count - 1]));
    const int digits = ticks->digits;
    NumberText text = number_brief(value, digits);
    if (fabs(value) >= 1e4 && largest < 1e9 && digits <= 4) {
        const bool millions = fabs(value) >= 1e6;
        text = number_brief(value / (millions ? 1e6 : 1e3), digits);
        g_strlcat(text.text, millions ? "M" : "k", sizeof text.text);
    }
    return text;
}

// In a low panel the ticks stand on the frame itself.
Rect chart_plot_area(Rect frame) {
    return (Rect){frame.x + 1 + GUTTER + 1, frame.y + 1, frame.width - GUTTER - 3,
                  frame.height - (frame.height >= ROOMY_HEIGHT ? 3 : 2)};
}

static void draw_upright_ticks(const Chart *chart) {
    const Rect plot = chart->plot;
    const Ticks ticks = ticks_of(chart->y, CLAMP(plot.height / 1.8, 3.5, 9));
    double last_row = NAN;
    for (size_t i = 0; i < ticks.count; i++) {
        const double y = chart_point(chart, 0, ticks.values[i]).y;
        if (y >= plot.y && y < plot.y + plot.height && floor(y) != last_row) {
            const NumberText text = tick_text(&ticks, i);
            const bool wide = canvas_text_width(chart->canvas, text.text, INK_FAINT) > GUTTER;
            canvas_text(chart->canvas, (Point){plot.x - (wide ? 0 : 0.6), y}, ALIGN_RIGHT,
                        GUTTER + 2, INK_FAINT, text.text);
            canvas_line(chart->canvas, (Point){plot.x, y}, (Point){plot.x + plot.width, y},
                        INK_GRID, STROKE_THIN);
            last_row = floor(y);
        }
    }
}

static void draw_level_ticks(const Chart *chart) {
    const Rect plot = chart->plot;
    const Ticks ticks = ticks_of(chart->x, CLAMP(plot.width / 6.0, 2, 10));
    double free_from = -INFINITY;
    for (size_t i = 0; i < ticks.count; i++) {
        const double x = chart_point(chart, ticks.values[i], 1).x;
        g_autofree char *text = g_strdup_printf(" %s ", tick_text(&ticks, i).text);
        const double width = canvas_text_width(chart->canvas, text, INK_FAINT);
        const double left = MIN(x - width / 2, plot.x + plot.width - width);
        if (left >= free_from) {
            canvas_text(chart->canvas, (Point){left, plot.y + plot.height + 0.5}, ALIGN_LEFT, width,
                        INK_FAINT, text);
            free_from = left + width;
        }
        canvas_line(chart->canvas, (Point){x, plot.y}, (Point){x, plot.y + plot.height}, INK_GRID,
                    STROKE_THIN);
    }
}

void chart_begin(const Chart *chart) {
    chart->canvas->clip = chart->plot;
    draw_upright_ticks(chart);
    draw_level_ticks(chart);
}

// A value that a log axis cannot show lies far below it.
static double axis_share(Axis axis, double value) {
    if (axis.log && value <= 0) {
        return -1e3;
    }
    return range_share(axis.range, axis.log ? log10(value) : value);
}

Point chart_point(const Chart *chart, double x, double y) {
    // The middle of a chart is often both a minimum and the edge of a cell. Nudged off the edge,
    // all that is nearly there falls in one cell.
    const double nudge = 0.02;
    const Rect plot = chart->plot;
    return (Point){plot.x + plot.width * axis_share(chart->x, x) + nudge,
                   plot.y + plot.height * (1 - axis_share(chart->y, y)) + nudge};
}

Point chart_values(const Chart *chart, Point at) {
    const Rect plot = chart->plot;
    const double y = range_at(chart->y.range, 1 - (at.y - plot.y) / plot.height);
    return (Point){range_at(chart->x.range, (at.x - plot.x) / plot.width),
                   chart->y.log ? pow(10, y) : y};
}

void chart_level(const Chart *chart, double y, Ink ink) {
    canvas_line(chart->canvas, chart_point(chart, chart->x.range.low, y),
                chart_point(chart, chart->x.range.high, y), ink, STROKE_DASHED);
}

void chart_upright(const Chart *chart, double x, Ink ink) {
    const double across = chart_point(chart, x, 1).x;
    canvas_line(chart->canvas, (Point){across, chart->plot.y},
                (Point){across, chart->plot.y + chart->plot.height}, ink, STROKE_DASHED);
}
