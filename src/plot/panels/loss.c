// The loss against time.
#include "base/number.h"
#include "plot/panels/timeline.h"

// A diverging loss leaves the chart at this many times the first, so the run before stays legible.
static const double HIGHEST_LOG = 1e4, HIGHEST_LINEAR = 4;
// Below this share of the first value there is only rounding to see.
static const double DEEPEST = 1e-14;

// What is drawn is the loss, or its height above the best.
typedef struct {
    LossAxis kind;
    double base;
} LossScale;

static Range range_of(const Scene *scene, double base, bool with_holdout) {
    Range range = RANGE_EMPTY;
    for (const Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        for (const Sample *sample = track->samples; sample < track->samples + track->whole_count;
             sample++) {
            range_include(&range, sample->lowest - base);
            range_include(&range, sample->highest - base);
            range_include(&range, with_holdout ? sample->holdout_loss - base : NAN);
        }
    }
    return range;
}

// Racers that all end near the best differ only in their excess.
static LossScale choose_scale(const Scene *scene) {
    const double best = scene->tracks[0].status.best;
    LossAxis kind = scene->view.loss_axis;
    if (kind == LOSS_AXIS_AUTO) {
        const bool held_out = scene->problem->holdout_rows > 0;
        kind = scene->race && !held_out ? LOSS_AXIS_EXCESS : LOSS_AXIS_LOG;
    }
    if (kind == LOSS_AXIS_EXCESS && !isfinite(best)) {
        kind = LOSS_AXIS_LOG;
    }
    if (kind == LOSS_AXIS_LOG && (best < 0 || range_of(scene, 0, false).low < 0)) {
        kind = isfinite(best) ? LOSS_AXIS_EXCESS : LOSS_AXIS_LINEAR;
    }
    return (LossScale){kind, kind == LOSS_AXIS_EXCESS ? best : 0};
}

static Axis choose_axis(const Scene *scene, LossScale scale) {
    const Track *track = &scene->tracks[0];
    // A degenerate fit has no best, but may level out all the same.
    const double best =
        fmin(track->status.best, problem_known_reference(scene->problem)->limit) - scale.base;
    const double first = track->samples[0].loss - scale.base;
    Range range = range_of(scene, scale.base, scale.kind != LOSS_AXIS_EXCESS);
    const double size =
        MAX(fabs(first), fabs(problem_known_reference(scene->problem)->baseline) * 1e-3);
    if (scale.kind == LOSS_AXIS_LINEAR) {
        range_include(&range, best);
        range.high = MIN(range.high, first + (HIGHEST_LINEAR - 1) * size);
        return (Axis){.range = range_rounded(range)};
    }
    range.high = size > 0 ? CLAMP(range.high, size * 1e-3, HIGHEST_LOG * size) : 1;
    if (best > 1e-6 * size) {
        range_include(&range, best);
    } else {
        // With no floor in sight, the axis deepens by three decades at a time.
        range.low = MAX(range.low, DEEPEST * range.high);
        range.low = pow(1000, floor(log10(MIN(range.low, range.high / 100)) / 3));
    }
    return axis_log(range);
}

// A value below a log axis rests on its bottom edge.
static Point place(const Chart *chart, double time, double value) {
    Point point = chart_point(chart, time, value);
    const double bottom = chart->plot.y + chart->plot.height - 0.01;
    point.y = point.y > bottom ? bottom : point.y;
    return point;
}

static void draw_track(const Chart *chart, const Scene *scene, const Track *track, double base) {
    const bool ghost = track->mark_count == 0;
    Pen pen = pen_new(chart->canvas, track_ink_at(track, 0), ghost ? STROKE_THIN : STROKE_LINE);
    double before = track->samples[0].loss;
    for (const Sample *sample = track->samples; sample < track->samples + track->count; sample++) {
        const double time = timeline_time(scene, sample);
        pen_set_ink(&pen, track_ink_at(track, sample->step));
        if (sample->highest > MAX(before, sample->loss)) {
            pen_to(&pen, place(chart, time, sample->highest - base));
        }
        if (sample->lowest < MIN(before, sample->loss)) {
            pen_to(&pen, place(chart, time, sample->lowest - base));
        }
        pen_to(&pen, place(chart, time, sample->loss - base));
        before = sample->loss;
    }
    pen_finish(&pen);
}

static void draw_holdout(const Chart *chart, const Scene *scene, const Track *track) {
    Pen pen = pen_new(chart->canvas, scene->race ? track_ink(track) : INK_HELD_OUT,
                      scene->race ? STROKE_DASHED : STROKE_LINE);
    for (const Sample *sample = track->samples; sample < track->samples + track->count; sample++) {
        pen_to(&pen, place(chart, timeline_time(scene, sample), sample->holdout_loss));
    }
    pen_finish(&pen);
}

static void mark_track(const Chart *chart, const Scene *scene, const Track *track, double base) {
    const Sample *sample = &track->samples[timeline_sample(scene, track)];
    const Ink ink = track_ink_at(track, sample->step + 1);
    Point at = place(chart, timeline_time(scene, sample), sample->loss - base);
    const bool blew_up = track->status.state == RUN_DIVERGED && isnan(scene->view.cursor);
    at.y = MAX(at.y, chart->plot.y + 0.3);
    if (blew_up) {
        canvas_marker(chart->canvas, at, MARKER_CROSS, scene->race ? ink : INK_BAD);
    } else if (scene->race || !isnan(scene->view.cursor)) {
        canvas_marker(chart->canvas, at, marker_of_ink(ink), ink);
    }
}

static void write_note(const Panel *panel, LossScale scale) {
    const Scene *scene = panel->scene;
    if (isnan(scene->view.cursor)) {
        static const char *const names[] = {[LOSS_AXIS_LOG] = "log",
                                            [LOSS_AXIS_LINEAR] = "linear",
                                            [LOSS_AXIS_EXCESS] = "above best · log"};
        // A narrow panel drops the end, and only steps go without saying.
        if (scene->view.by_passes) {
            panel_note(panel, INK_FAINT, "%s → · %s", timeline_unit(scene), names[scale.kind]);
        } else {
            panel_note(panel, INK_FAINT, "%s · %s →", names[scale.kind], timeline_unit(scene));
        }
    } else if (scene->race) {
        panel_note(panel, INK_TEXT, "at step %s", number_count((uint64_t)scene->view.cursor).text);
    } else {
        const Sample *sample = &scene->tracks[0].samples[timeline_sample(scene, scene->tracks)];
        g_autofree char *held =
            g_strdup_printf(" · hold-out %s", number_brief(sample->holdout_loss, 5).text);
        panel_note(panel, INK_TEXT, "step %s: %s%s", number_count(sample->step).text,
                   number_brief(sample->loss, 5).text, isnan(sample->holdout_loss) ? "" : held);
    }
}

static void draw(Panel *panel) {
    const Scene *scene = panel->scene;
    const LossScale scale = choose_scale(scene);
    const Chart *chart = timeline_begin(panel, choose_axis(scene, scale));
    const bool held_out = scene->problem->holdout_rows > 0 && scale.kind != LOSS_AXIS_EXCESS;
    if (scale.kind != LOSS_AXIS_EXCESS) {
        chart_level(chart, scene->tracks[0].status.best, INK_GHOST);
    }
    for (const Track *ghost = scene->ghosts; ghost < scene->ghosts + scene->ghost_count; ghost++) {
        if (ghost->problem->task.loss == scene->problem->task.loss) {
            draw_track(chart, scene, ghost, scale.base);
        }
    }
    for (const Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        if (held_out) {
            draw_holdout(chart, scene, track);
        }
        draw_track(chart, scene, track, scale.base);
    }
    timeline_label_marks(panel);
    for (size_t i = 0; i < scene->track_count; i++) {
        mark_track(chart, scene, &scene->tracks[i], scale.base);
    }
    write_note(panel, scale);
    if (held_out && !scene->race) {
        Writer footer = panel_footer(panel);
        writer_put(&footer, track_ink(scene->tracks), " training ");
        writer_put(&footer, INK_HELD_OUT, " hold-out ");
    }
}

const PanelType loss_panel = {
    .name = "loss",
    .title = "loss",
    .help = "the loss against time, with a mark at each change",
    .needs_run = true,
    .draw = draw,
    .pointer = timeline_pointer,
    .arrow = timeline_arrow,
};
