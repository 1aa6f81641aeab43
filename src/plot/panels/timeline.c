#include "plot/panels/timeline.h"

#include <inttypes.h>

enum { SHORTEST_AXIS = 20, MOST_LABEL_ROWS = 4 };

double timeline_time(const Scene *scene, const Sample *sample) {
    return scene->view.by_passes ? sample->epoch : (double)sample->step;
}

const char *timeline_unit(const Scene *scene) {
    return scene->view.by_passes ? "passes" : "steps";
}

size_t timeline_sample(const Scene *scene, const Track *track) {
    return isnan(scene->view.cursor) ? track->count - 1
                                     : track_sample_at(track, scene->view.cursor);
}

// A step may lie between two samples.
static double time_of_step(const Scene *scene, const Track *track, uint64_t step) {
    if (!scene->view.by_passes) {
        return (double)step;
    }
    return track->samples[track_sample_at(track, (double)step)].epoch;
}

static const Track *longest_track(const Scene *scene) {
    const Track *longest = &scene->tracks[0];
    for (const Track *track = longest; track < scene->tracks + scene->track_count; track++) {
        if (timeline_time(scene, &track->samples[track->whole_count - 1]) >
            timeline_time(scene, &longest->samples[longest->whole_count - 1])) {
            longest = track;
        }
    }
    return longest;
}

const Chart *timeline_begin(Panel *panel, Axis y) {
    const Scene *scene = panel->scene;
    const Track *longest = longest_track(scene), *first = &scene->tracks[0];
    const double last = timeline_time(scene, &longest->samples[longest->whole_count - 1]);
    const Chart *chart =
        panel_chart(panel, axis_count(MAX(last, scene->view.by_passes ? 1 : SHORTEST_AXIS)), y);
    for (const Mark *mark = first->marks + 1; mark < first->marks + first->mark_count; mark++) {
        chart_upright(chart, time_of_step(scene, first, mark->step), INK_FAINT);
    }
    if (!isnan(scene->view.cursor)) {
        const Sample *sample = &longest->samples[timeline_sample(scene, longest)];
        chart_upright(chart, timeline_time(scene, sample), INK_TEXT);
    }
    return chart;
}

// The newest label is placed first. One that finds no free row is left out.
void timeline_label_marks(const Panel *panel) {
    const Track *track = &panel->scene->tracks[0];
    const Rect plot = panel->chart.plot;
    const int rows = CLAMP(plot.height / 3, 1, MOST_LABEL_ROWS);
    double taken_from[MOST_LABEL_ROWS] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (const Mark *mark = track->marks + track->mark_count - 1; mark > track->marks; mark--) {
        if (mark->label[0] == '\0') {
            continue;
        }
        const double x =
            chart_point(&panel->chart, time_of_step(panel->scene, track, mark->step), 1).x;
        const Ink ink = panel->scene->race ? INK_TEXT : mark->ink;
        const double width = MIN(canvas_text_width(panel->canvas, mark->label, ink), plot.width);
        const double left =
            x + 1 + width <= plot.x + plot.width ? x + 1 : MAX(x - width - 1, plot.x);
        int row = 0;
        while (row < rows && left + width + 1 > taken_from[row]) {
            row++;
        }
        if (row < rows) {
            canvas_text(panel->canvas, (Point){left, plot.y + row + 0.5}, ALIGN_LEFT, width, ink,
                        mark->label);
            taken_from[row] = left;
        }
    }
}

char *timeline_pointer(const Panel *panel, PointerAction action, Point at) {
    if (action != POINTER_CLICK || !rect_holds(panel->chart.plot, at)) {
        return NULL;
    }
    const double time = chart_values(&panel->chart, at).x;
    const Track *track = longest_track(panel->scene);
    const Sample *nearest = track->samples;
    for (const Sample *sample = nearest; sample < track->samples + track->count; sample++) {
        if (fabs(timeline_time(panel->scene, sample) - time) <
            fabs(timeline_time(panel->scene, nearest) - time)) {
            nearest = sample;
        }
    }
    return g_strdup_printf("view cursor %" PRIu64, nearest->step);
}

char *timeline_arrow(G_GNUC_UNUSED const Panel *panel, ArrowKey key) {
    if (key != ARROW_LEFT && key != ARROW_RIGHT) {
        return NULL;
    }
    return g_strdup_printf("view cursor %s", arrow_name(key));
}
