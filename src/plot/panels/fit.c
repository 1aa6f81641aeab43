// The data and the model's fit to it, in whichever form suits the model.
#include "base/number.h"
#include "plot/panels/shape.h"
#include "plot/surface/contour.h"

enum { CURVE_POINTS = 256, LEVEL_SIDE = 40, MOST_MARKED_ROWS = 300 };

static Axis axis_over(const ShownRows *rows, const double *values) {
    return (Axis){.range = range_padded(shown_rows_range(rows, values), 0.07)};
}

static const Design *design_of(const Panel *panel) {
    return panel->scene->problem->task.design;
}

// A column's name with its unit, if it has one. The target may be no column.
static char *axis_title(const Panel *panel, const char *name) {
    const Column *column = table_find(design_of(panel)->table, name);
    return column && column->unit ? g_strdup_printf("%s (%s)", name, column->unit) : g_strdup(name);
}

static Ink ink_of_class(bool second) {
    return second ? INK_HELD_OUT : INK_DATA;
}

// Classes differ by marker too, while the rows are few enough for markers.
static void draw_row(const Panel *panel, size_t row, Point at, Ink ink) {
    const ShownRows *rows = &panel->memory->rows;
    const bool classes = design_has_classes(design_of(panel)), second = rows->target[row] > 0.5;
    const Rect plot = panel->chart.plot;
    if (classes && (int)rows->count <= MIN(MOST_MARKED_ROWS, plot.width * plot.height / 2)) {
        canvas_marker(panel->canvas, at, second ? MARKER_PLUS : MARKER_RING, ink_of_class(second));
    } else {
        canvas_dot(panel->canvas, at,
                   classes               ? ink_of_class(second)
                   : rows->held_out[row] ? INK_HELD_OUT
                                         : ink,
                   rows->count);
    }
}

static void scatter(const Panel *panel, const double *x, const double *y, Ink ink) {
    for (size_t i = 0; i < panel->memory->rows.count; i++) {
        draw_row(panel, i, chart_point(&panel->chart, x[i], y[i]), ink);
    }
}

static void draw_curve(const Panel *panel, const Track *track) {
    const Chart *chart = &panel->chart;
    const ShownRows *rows = &panel->memory->rows;
    g_autofree double *coefficients = shown_rows_coefficients(rows, track);
    const Range range = shown_rows_range(rows, rows->predictors[0]);
    double at[CURVE_POINTS], predictions[CURVE_POINTS];
    for (int i = 0; i < CURVE_POINTS; i++) {
        at[i] = range_at(range, i / (CURVE_POINTS - 1.0));
    }
    design_predict_at(design_of(panel), coefficients, (const double *[]){at}, CURVE_POINTS,
                      predictions);
    const bool classes = design_has_classes(design_of(panel));
    // The second run's blue is the points' own.
    const bool clashes = track_ink(track) == ink_of_run(1) && !panel->scene->race;
    Pen pen = pen_new(panel->canvas, clashes ? INK_TEXT : track_ink(track), STROKE_LINE);
    for (int i = 0; i < CURVE_POINTS; i++) {
        pen_to(&pen, chart_point(chart, at[i],
                                 classes ? probability_of(predictions[i]) : predictions[i]));
    }
    pen_finish(&pen);
}

// A cell has one colour. Points in every other column get theirs back from the curve, or all of
// them if that leaves half of it.
static void uncover_points(const Panel *panel, const ShownRows *rows) {
    const bool are_sparse = (int)rows->count <= panel->chart.plot.width / 2;
    for (size_t i = 0; i < rows->count && rows->count <= MOST_MARKED_ROWS; i++) {
        const Point at = chart_point(&panel->chart, rows->predictors[0][i], rows->target[i]);
        if (are_sparse || (int)at.x % 2 == 0) {
            draw_row(panel, i, at, INK_DATA);
        }
    }
}

static void show_curve(Panel *panel, const ShownRows *rows) {
    const Scene *scene = panel->scene;
    panel_chart(panel, axis_over(rows, rows->predictors[0]), axis_over(rows, rows->target));
    scatter(panel, rows->predictors[0], rows->target, INK_DATA);
    for (size_t i = 0; i < scene->track_count; i++) {
        draw_curve(panel, &scene->tracks[i]);
    }
    if (!canvas_is_picture(panel->canvas)) {
        uncover_points(panel, rows);
    }
    g_autofree char *y = axis_title(panel, design_of(panel)->target_name);
    g_autofree char *x = axis_title(panel, design_of(panel)->predictors[0]->name);
    panel_note(panel, INK_FAINT, "%s against %s", y, x);
}

// Where the prediction over two predictors has one value.
static void draw_level(const Panel *panel, const Track *track, double level) {
    enum { COUNT = LEVEL_SIDE * LEVEL_SIDE };
    const Chart *chart = &panel->chart;
    g_autofree double *coefficients = shown_rows_coefficients(&panel->memory->rows, track);
    double x[COUNT], y[COUNT], predictions[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const div_t place = div(i, LEVEL_SIDE);
        x[i] = range_at(chart->x.range, place.rem / (LEVEL_SIDE - 1.0));
        y[i] = range_at(chart->y.range, place.quot / (LEVEL_SIDE - 1.0));
    }
    design_predict_at(design_of(panel), coefficients, (const double *[]){x, y}, COUNT, predictions);
    Pen pen = pen_new(panel->canvas, track_ink(track), STROKE_LINE);
    for (int i = 0; i < COUNT - LEVEL_SIDE; i++) {
        const int around[4] = {i, i + 1, i + 1 + LEVEL_SIDE, i + LEVEL_SIDE};
        Point corners[4];
        double values[4];
        if ((i + 1) % LEVEL_SIDE != 0) {
            for (int k = 0; k < 4; k++) {
                corners[k] = chart_point(chart, x[around[k]], y[around[k]]);
                values[k] = predictions[around[k]];
            }
            contour_square(&pen, corners, values, level);
        }
    }
    pen_finish(&pen);
}

// The boundary between two classes, or the shape that fits a constant target.
static void show_level(Panel *panel, const ShownRows *rows) {
    const Design *design = design_of(panel);
    panel_chart(panel, axis_over(rows, rows->predictors[0]), axis_over(rows, rows->predictors[1]));
    scatter(panel, rows->predictors[0], rows->predictors[1], INK_DATA);
    for (size_t i = 0; i < panel->scene->track_count; i++) {
        draw_level(panel, &panel->scene->tracks[i], design->constant_target ? rows->target[0] : 0);
    }
    g_autofree char *x = axis_title(panel, design->predictors[0]->name);
    g_autofree char *y = axis_title(panel, design->predictors[1]->name);
    panel_note(panel, INK_FAINT, "%s →  %s ↑", x, y);
}

// With nothing to plot the predictions against, they go by row.
static void show_by_row(Panel *panel, const ShownRows *rows, const double *predictions, Ink ink) {
    const bool classes = design_has_classes(design_of(panel));
    const double middle = classes ? 0.5 : rows->target[0];
    const Range values = shown_rows_range(rows, predictions);
    const Range around = classes ? (Range){-0.05, 1.05} : range_around(middle, values);
    const Chart *chart =
        panel_chart(panel, axis_over(rows, rows->numbers), (Axis){.range = around});
    chart_level(chart, middle, INK_GHOST);
    scatter(panel, rows->numbers, predictions, ink);
    if (classes) {
        panel_note(panel, INK_FAINT, "chance of %s · by row", design_of(panel)->class_names[1]);
    } else {
        panel_note(panel, INK_FAINT, "predicted by row · aim %s", number_brief(middle, 4).text);
    }
}

static void show_against_actual(Panel *panel, const ShownRows *rows, const double *predictions,
                                Ink ink) {
    const Axis actual = axis_over(rows, rows->target);
    const Range range = range_padded(actual.range, 0.08);
    const Chart *chart = panel_chart(panel, actual, (Axis){.range = range});
    canvas_line(panel->canvas, chart_point(chart, range.low, range.low),
                chart_point(chart, range.high, range.high), INK_GHOST, STROKE_THIN);
    scatter(panel, rows->target, predictions, ink);
    g_autofree char *title = axis_title(panel, design_of(panel)->target_name);
    panel_note(panel, INK_FAINT, "predicted against actual · %s", title);
}

static void write_footer(const Panel *panel, const ShownRows *rows) {
    const Design *design = design_of(panel);
    Writer footer = panel_footer(panel);
    for (int second = 0; second < 2 && design_has_classes(design); second++) {
        writer_put(&footer, INK_FAINT, " ");
        writer_marker(&footer, second ? MARKER_PLUS : MARKER_RING, ink_of_class(second));
        writer_put(&footer, ink_of_class(second), "%s ", design->class_names[second]);
    }
    if (!design_has_classes(design) && rows->problem->holdout_rows > 0) {
        writer_put(&footer, INK_HELD_OUT, " hold-out ");
    }
    if (rows->count < design->rows) {
        writer_put(&footer, INK_FAINT, " %s of the rows ", number_count(rows->count).text);
    }
}

static void draw(Panel *panel) {
    const Design *design = design_of(panel);
    if (!design) {
        panel_message(panel, "A surface has no data to fit.");
        return;
    }
    ShownRows *rows = &panel->memory->rows;
    shown_rows_follow(rows, panel->scene->problem);
    if (design->shape) {
        shape_panel_draw(panel, rows);
        return;
    }
    const bool level = design_has_classes(design) || design->constant_target;
    if (rows->predictor_count == 1) {
        show_curve(panel, rows);
    } else if (rows->predictor_count == 2 && level) {
        show_level(panel, rows);
    } else {
        const Track *leader = scene_leader(panel->scene);
        g_autofree double *predictions = shown_rows_predict(rows, leader);
        (level ? show_by_row : show_against_actual)(panel, rows, predictions, track_ink(leader));
    }
    write_footer(panel, rows);
}

const PanelType fit_panel = {
    .name = "fit",
    .title = "fit",
    .help = "the data, and the model's fit to it",
    .needs_run = true,
    .draw = draw,
};
