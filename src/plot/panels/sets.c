// One column of the fits over all the data sets, in the order of the data, so that a drift shows.
#include "base/number.h"
#include "plot/panels/panel.h"

enum { MOST_LABELS = 6 };

// How far the axis follows odd values, in widths of the usual range. The rest stand at its edge.
static const double FARTHEST = 4;

static Range range_of(const ColumnSpread *spread) {
    const double reach = FARTHEST * (spread->usual_high - spread->usual_low);
    return range_padded((Range){fmax(spread->lowest, spread->usual_low - reach),
                                fmin(spread->highest, spread->usual_high + reach)},
                        0.1);
}

// A set with no value stands on the floor.
static Point place_of(const Chart *chart, const FitTable *table, size_t set) {
    const double value = fit_table_value(table, set, fit_table_chosen(table));
    const Point at = chart_point(chart, (double)set + 1, value);
    const double top = chart->plot.y + 0.5, bottom = top + chart->plot.height - 1;
    return (Point){at.x, isnan(value) ? bottom : CLAMP(at.y, top, bottom)};
}

typedef struct {
    Rect taken[MOST_LABELS];
    int count;
} PlacedNames;

// Beside its marker, on the side with more room, unless another name is in the way.
static void write_name(const Chart *chart, const FitTable *table, PlacedNames *labels, size_t set,
                       Ink ink) {
    const Point at = place_of(chart, table, set);
    g_autofree char *name = fits_set_name(table->fits, set);
    const double room = chart->plot.width / 2.0 - 2;
    const int width = (int)ceil(MIN(canvas_text_width(chart->canvas, name, ink), room));
    const bool on_left = at.x > chart->plot.x + chart->plot.width / 2.0;
    const Rect own = {(int)at.x - (on_left ? width + 1 : 0), (int)at.y, width + 2, 1};
    for (const Rect *other = labels->taken; other < labels->taken + labels->count; other++) {
        if (other->y == own.y && other->x <= own.x + own.width &&
            own.x <= other->x + other->width) {
            return;
        }
    }
    labels->taken[labels->count++] = own;
    canvas_text(chart->canvas, (Point){own.x + (on_left ? 0 : 2), at.y}, ALIGN_LEFT, room, ink,
                name);
}

// Returns those that stand out.
static GArray *draw_sets(const Chart *chart, const FitTable *table) {
    const size_t count = table->order->len, column = fit_table_chosen(table);
    GArray *odd = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t set = 0; set < count; set++) {
        const double value = fit_table_value(table, set, column);
        if (stands_out(&table->spreads[column], value)) {
            g_array_append_val(odd, set);
        } else if (!isnan(value)) {
            canvas_dot(chart->canvas, place_of(chart, table, set), INK_DATA, count);
        }
    }
    for (size_t set = 0; set < count; set++) {
        if (!fit_has_values(&fits_set(table->fits, set)->fit)) {
            canvas_marker(chart->canvas, place_of(chart, table, set), MARKER_CROSS, INK_BAD);
        }
    }
    return odd;
}

static void mark_odd_sets(const Chart *chart, const FitTable *table, const GArray *odd,
                          size_t selected) {
    PlacedNames labels = {0};
    write_name(chart, table, &labels, selected, INK_STRONG);
    for (guint i = 0; odd->len < MOST_LABELS && i < odd->len; i++) {
        write_name(chart, table, &labels, g_array_index(odd, size_t, i), INK_WARNING);
    }
    for (guint i = 0; i < odd->len; i++) {
        const size_t set = g_array_index(odd, size_t, i);
        const double value = fit_table_value(table, set, fit_table_chosen(table));
        const Marker marker = value > chart->y.range.high  ? MARKER_TRIANGLE
                              : value < chart->y.range.low ? MARKER_WEDGE
                                                           : MARKER_DIAMOND;
        canvas_marker(chart->canvas, place_of(chart, table, set), marker, INK_WARNING);
    }
    const bool has_fit = fit_has_values(&fits_set(table->fits, selected)->fit);
    canvas_marker(chart->canvas, place_of(chart, table, selected),
                  has_fit ? MARKER_DISC : MARKER_CROSS, INK_STRONG);
}

static void draw(Panel *panel) {
    FitTable *table = &panel->memory->fits;
    if (panel->scene->fits) {
        fit_table_follow(table, panel->scene->fits, &panel->scene->view);
    }
    const size_t column = panel->scene->fits ? fit_table_chosen(table) : 0;
    if (column == 0 || isnan(table->spreads[column].median)) {
        panel_message(panel, "No data set has a fit to plot.");
        return;
    }
    const ColumnSpread *spread = &table->spreads[column];
    const Range sets = range_padded((Range){1, table->order->len}, 0.03);
    const Chart *chart =
        panel_chart(panel, (Axis){.range = sets, .whole = true}, (Axis){.range = range_of(spread)});
    chart_level(chart, spread->usual_low, INK_GHOST);
    chart_level(chart, spread->usual_high, INK_GHOST);
    g_autoptr(GArray) odd = draw_sets(chart, table);
    mark_odd_sets(chart, table, odd,
                  fit_table_set_at(table, fit_table_cursor(table, &panel->scene->view)));
    panel->canvas->clip = panel->canvas->whole;
    panel_note(panel, INK_DATA, "%s", fit_table_heading(table->columns->pdata[column]));
    Writer footer = panel_footer(panel);
    writer_put(&footer, INK_FAINT, " median %s ", number_brief(spread->median, 4).text);
    if (odd->len > 0) {
        writer_put(&footer, INK_WARNING, "· %s odd ", number_count(odd->len).text);
    }
}

// A click moves the cursor to the nearest set.
static char *pointer(const Panel *panel, PointerAction action, Point at) {
    const FitTable *table = &panel->memory->fits;
    if (action != POINTER_CLICK || !rect_holds(panel->chart.plot, at)) {
        return NULL;
    }
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t row = 0; row < table->order->len; row++) {
        const Point place = place_of(&panel->chart, table, fit_table_set_at(table, row));
        const double distance = hypot(place.x - at.x, CELL_ASPECT * (place.y - at.y));
        nearest = distance < least ? row : nearest;
        least = fmin(distance, least);
    }
    return g_strdup_printf("view row %zu", nearest + 1);
}

const PanelType sets_panel = {
    .name = "sets",
    .title = "all sets",
    .help = "the sorted column of `fits` over all the data sets; odd ones stand out",
    .draw = draw,
    .pointer = pointer,
};
