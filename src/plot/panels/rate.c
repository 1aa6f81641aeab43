// The rate in force against time.
#include "base/number.h"
#include "plot/panels/timeline.h"

// Rates that differ by more than this get a log axis.
static const double WIDEST_LINEAR = 200;

static void draw(Panel *panel) {
    const Scene *scene = panel->scene;
    Range rates = RANGE_EMPTY;
    for (const Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        for (size_t i = 0; i < track->whole_count; i++) {
            range_include(&rates, track->samples[i].rate);
        }
    }
    if (rates.low > rates.high) {
        panel_message(panel, "This optimizer has no rate.");
        return;
    }
    const double limit = scene->race ? NAN : scene->tracks[0].status.stable_rate;
    const bool log = scene->race && rates.low > 0 && rates.high > WIDEST_LINEAR * rates.low;
    const bool near_limit = limit < 4 * rates.high;
    range_include(&rates, near_limit ? limit : NAN);
    const Chart *chart =
        timeline_begin(panel, log ? axis_log(rates)
                                  : (Axis){.range = range_rounded((Range){0, rates.high * 1.1})});
    chart_level(chart, limit, INK_BAD);
    for (const Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        Pen pen = pen_new(panel->canvas, track_ink_at(track, 0), STROKE_LINE);
        for (const Sample *sample = track->samples; sample < track->samples + track->count;
             sample++) {
            pen_set_ink(&pen, track_ink_at(track, sample->step));
            pen_to(&pen, chart_point(chart, timeline_time(scene, sample), sample->rate));
        }
        pen_finish(&pen);
        if (scene->race) {
            canvas_marker(panel->canvas, pen.at, marker_of_ink(pen.ink), pen.ink);
        }
    }
    const Track *first = &scene->tracks[0];
    const double rate = isnan(scene->view.cursor)
                            ? first->status.rate
                            : first->samples[timeline_sample(scene, first)].rate;
    if (scene->race) {
        panel_note(panel, INK_FAINT, "%s →", timeline_unit(scene));
    } else {
        panel_note(panel, INK_FAINT, "lr %s · %s →", number_brief(rate, 3).text,
                   timeline_unit(scene));
    }
    if (near_limit) {
        Writer footer = panel_footer(panel);
        writer_put(&footer, INK_BAD, " stable below %s ", number_brief(limit, 3).text);
    }
}

const PanelType rate_panel = {
    .name = "rate",
    .title = "rate",
    .help = "the learning rate in force against time, and the stable limit",
    .needs_run = true,
    .draw = draw,
    .pointer = timeline_pointer,
    .arrow = timeline_arrow,
};
