// The parameters against time, in the optimizer's coordinates, where they are of like size.
#include "plot/panels/timeline.h"

enum { MOST_SHOWN = RUN_INK_COUNT, MOST_LABELLED_ROWS = 256 };

// The first inks are left for last, since they are the usual runs'.
static Ink ink_of_parameter(size_t place) {
    return ink_of_run(place + 1);
}

// NULL where there is none, or where the run may be bound for another as good.
static const double *goal_of(const Problem *problem) {
    const Surface *surface = problem->task.surface;
    return surface && surface->kind->minimum_count != 1 ? NULL : problem_optimum(problem);
}

// Those that have furthest to go, or else have gone furthest. Returns how many.
static size_t choose_parameters(const Problem *problem, const Track *track, size_t *chosen) {
    const double *goal =
        goal_of(problem) ? goal_of(problem) : track_theta(track, track->whole_count - 1);
    size_t count = 0;
    for (size_t i = 0; i < problem->dimension; i++) {
        size_t rank = 0;
        const double distance = fabs(goal[i] - track->thetas[i]);
        for (size_t j = 0; j < problem->dimension && rank < MOST_SHOWN; j++) {
            const double other = fabs(goal[j] - track->thetas[j]);
            rank += other > distance || (other == distance && j < i);
        }
        if (rank < MOST_SHOWN && count < MOST_SHOWN) {
            chosen[count++] = i;
        }
    }
    return count;
}

static Range range_of(const Problem *problem, const Track *track, const size_t *chosen,
                      size_t count) {
    Range range = RANGE_EMPTY;
    for (size_t i = 0; i < track->whole_count; i++) {
        for (size_t k = 0; k < count && !sample_is_astray(track, i); k++) {
            range_include(&range, track_theta(track, i)[chosen[k]]);
        }
    }
    for (size_t k = 0; k < count && goal_of(problem); k++) {
        range_include(&range, problem_optimum(problem)[chosen[k]]);
    }
    return range_rounded(range_padded(range, 0.05));
}

// Each name stands at the right, on the free row nearest to where its line ends.
static void write_name(const Chart *chart, bool *taken, double y, Ink ink, const char *name) {
    const Rect plot = chart->plot;
    const int rows = MIN(plot.height, MOST_LABELLED_ROWS);
    const int wanted = isfinite(y) ? (int)CLAMP(y - plot.y, 0, rows - 1) : 0;
    for (int attempt = 0; attempt < 2 * rows; attempt++) {
        const int row = wanted + (attempt % 2 ? -1 : 1) * ((attempt + 1) / 2);
        if (row >= 0 && row < rows && !taken[row]) {
            taken[row] = true;
            canvas_text(chart->canvas, (Point){plot.x + plot.width, plot.y + row + 0.5},
                        ALIGN_RIGHT, plot.width / 2.0, ink, name);
            return;
        }
    }
}

static void draw(Panel *panel) {
    const Scene *scene = panel->scene;
    const Problem *problem = scene->problem;
    const Track *track = scene_leader(scene);
    size_t chosen[MOST_SHOWN];
    const size_t count = choose_parameters(problem, track, chosen);
    const Chart *chart =
        timeline_begin(panel, (Axis){.range = range_of(problem, track, chosen, count)});
    for (size_t k = 0; k < count && goal_of(problem); k++) {
        chart_level(chart, problem_optimum(problem)[chosen[k]], ink_of_parameter(k));
    }
    for (size_t k = 0; k < count; k++) {
        Pen pen = pen_new(panel->canvas, ink_of_parameter(k), STROKE_LINE);
        for (size_t i = 0; i < track->count; i++) {
            const bool lost = sample_is_astray(track, i) && sample_is_astray(track, i - 1);
            pen_to(&pen, chart_point(chart, timeline_time(scene, &track->samples[i]),
                                     lost ? NAN : track_theta(track, i)[chosen[k]]));
        }
        pen_finish(&pen);
    }
    bool taken[MOST_LABELLED_ROWS] = {false};
    for (size_t k = 0; k < count; k++) {
        write_name(chart, taken, chart_point(chart, 0, track_head(track)[chosen[k]]).y,
                   ink_of_parameter(k), problem_label(problem, problem->coefficient_of[chosen[k]]));
    }
    g_autofree char *some = g_strdup_printf("%zu of %zu · ", count, problem->dimension);
    panel_note(panel, INK_FAINT, "%s%s%s%s%s →", scene->race ? track->label : "",
               scene->race ? " · " : "", count < problem->dimension ? some : "",
               plane_is_scaled(problem) ? "scaled · " : "", timeline_unit(scene));
}

const PanelType params_panel = {
    .name = "params",
    .title = "parameters",
    .help = "the parameters against time, and where each is bound",
    .needs_run = true,
    .draw = draw,
    .pointer = timeline_pointer,
    .arrow = timeline_arrow,
};
