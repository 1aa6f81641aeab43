// What the fit misses in each row.
#include "plot/panels/panel.h"

static void draw(Panel *panel) {
    const Design *design = panel->scene->problem->task.design;
    if (!design) {
        panel_message(panel, "A surface has no rows, and so no residuals.");
        return;
    }
    ShownRows *rows = &panel->memory->rows;
    shown_rows_follow(rows, panel->scene->problem);
    const Track *leader = scene_leader(panel->scene);
    g_autofree double *predictions = shown_rows_predict(rows, leader);
    g_autofree double *residuals = g_new(double, rows->room);
    for (size_t i = 0; i < rows->count; i++) {
        residuals[i] = predictions[i] - rows->target[i];
    }
    const bool by_input = rows->predictor_count == 1;
    const bool by_row = !by_input && design->constant_target;
    const double *x = by_input ? rows->predictors[0] : by_row ? rows->numbers : predictions;
    // Predictions move, so their axis is that of the target that they move towards.
    const Range across = shown_rows_range(rows, x == predictions ? rows->target : x);
    const Chart *chart =
        panel_chart(panel, (Axis){.range = range_padded(across, x == predictions ? 0.15 : 0.05)},
                    (Axis){.range = range_around(0, shown_rows_range(rows, residuals))});
    chart_level(chart, 0, INK_GHOST);
    for (size_t i = 0; i < rows->count; i++) {
        canvas_dot(panel->canvas, chart_point(chart, x[i], residuals[i]),
                   rows->held_out[i] ? INK_HELD_OUT : INK_DATA, rows->count);
    }
    panel_note(panel, INK_FAINT, "%s%spredicted − actual · by %s",
               panel->scene->race ? leader->label : "", panel->scene->race ? " · " : "",
               by_input ? design->predictors[0]->name
               : by_row ? "row"
                        : "prediction");
}

const PanelType residuals_panel = {
    .name = "residuals",
    .title = "residuals",
    .help = "what the fit misses in each row",
    .needs_run = true,
    .draw = draw,
};
