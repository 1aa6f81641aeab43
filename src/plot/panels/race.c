// The standings of a race, which are its legend too.
#include "base/number.h"
#include "plot/panels/timeline.h"
#include "run/arithmetic.h"

typedef NumberText Figure(const Scene *scene, const Track *track);

static const Sample *sample_shown(const Scene *scene, const Track *track) {
    return &track->samples[timeline_sample(scene, track)];
}

static NumberText loss_of(const Scene *scene, const Track *track) {
    if (track->status.state == RUN_DIVERGED && isnan(scene->view.cursor)) {
        return (NumberText){"diverged"};
    }
    return number_brief(sample_shown(scene, track)->loss, 4);
}

static NumberText or_dash(double value, int digits) {
    return isfinite(value) ? number_brief(value, digits) : (NumberText){"-"};
}

static NumberText steps_of(G_GNUC_UNUSED const Scene *scene, const Track *track) {
    return or_dash(track->status.target_step, 3);
}

static NumberText passes_of(G_GNUC_UNUSED const Scene *scene, const Track *track) {
    return or_dash(track->status.target_epoch, 3);
}

static NumberText rate_of(const Scene *scene, const Track *track) {
    return or_dash(
        isnan(scene->view.cursor) ? track->status.rate : sample_shown(scene, track)->rate, 3);
}

static NumberText operations_of(G_GNUC_UNUSED const Scene *scene, const Track *track) {
    const Arithmetic arithmetic = arithmetic_of_run(
        track->problem, &track->settings, track->status.target_step, track->status.target_epoch);
    return or_dash(arithmetic_operations(arithmetic), 3);
}

static NumberText bytes_of(G_GNUC_UNUSED const Scene *scene, const Track *track) {
    return number_count(
        optimizer_numbers_kept(settings_optimizer(&track->settings), track->problem->dimension) *
        track->problem->dimension * settings_precision(&track->settings)->bytes);
}

// A narrow panel drops them from the end.
static const struct {
    const char *heading;
    int width;
    Figure *figure;
} columns[] = {
    {"loss", 10, loss_of}, {"steps", 7, steps_of},    {"passes", 7, passes_of},
    {"lr", 8, rate_of},    {"ops", 8, operations_of}, {"bytes", 7, bytes_of},
};

static double time_to_target(const Scene *scene, const Track *track) {
    const double time =
        scene->view.by_passes ? track->status.target_epoch : track->status.target_step;
    return isnan(time) ? INFINITY : time;
}

// Those that have reached the target lead. The rest keep their places while they run, since rows
// that swap with every frame cannot be read.
static bool is_ahead(const Scene *scene, const Track *a, const Track *b) {
    const bool a_out = a->status.state == RUN_DIVERGED, b_out = b->status.state == RUN_DIVERGED;
    if (a_out != b_out) {
        return b_out;
    }
    if (time_to_target(scene, a) != time_to_target(scene, b)) {
        return time_to_target(scene, a) < time_to_target(scene, b);
    }
    const bool by_loss = !scene->running && !a_out && isinf(time_to_target(scene, a));
    return by_loss && a->status.loss != b->status.loss ? a->status.loss < b->status.loss : a < b;
}

// The unit of time that is in view comes first.
static size_t column_at(const Scene *scene, size_t place) {
    return scene->view.by_passes && (place == 1 || place == 2) ? 3 - place : place;
}

static void write_row(const Panel *panel, int row, const Track *track, double name_width) {
    Writer writer = writer_in(panel->canvas, panel_inside(panel), row);
    double right = writer.at.x + name_width;
    const double end = writer.end;
    writer.end = right;
    if (track) {
        writer_marker(&writer, marker_of_ink(track_ink(track)), track_ink(track));
        writer_put(&writer, track_ink(track), "%s", track->label);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(columns) && right + columns[i].width <= end; i++) {
        const size_t shown = column_at(panel->scene, i);
        right += columns[i].width;
        const bool out = track && track->status.state == RUN_DIVERGED;
        canvas_text(panel->canvas, (Point){right, writer.at.y}, ALIGN_RIGHT, columns[i].width - 1,
                    out && i == 0    ? INK_BAD
                    : track && i < 3 ? INK_TEXT
                                     : INK_FAINT,
                    track ? columns[shown].figure(panel->scene, track).text
                          : columns[shown].heading);
    }
}

static void draw(Panel *panel) {
    const Scene *scene = panel->scene;
    const Rect inside = panel_inside(panel);
    double name_width = 0;
    for (size_t i = 0; i < scene->track_count; i++) {
        name_width =
            MAX(name_width, 2 + canvas_text_width(panel->canvas, scene->tracks[i].label, INK_TEXT));
    }
    const int essential = columns[0].width + columns[1].width;
    name_width = MIN(ceil(name_width), MAX(inside.width - essential, inside.width / 2));
    const int headings = inside.height > (int)scene->track_count;
    if (headings) {
        write_row(panel, 0, NULL, name_width);
    }
    for (const Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        int row = headings;
        for (size_t i = 0; i < scene->track_count; i++) {
            row += is_ahead(scene, &scene->tracks[i], track);
        }
        if (row < inside.height) {
            write_row(panel, row, track, name_width);
        }
    }
    const char *usual = inside.width > 40 ? "0.1% above best" : "0.1%";
    const char *exact = inside.width > 40 ? "a millionth" : "1e-6";
    panel_note(panel, INK_FAINT, "%s%s to %s", headings ? "" : "loss, ", timeline_unit(scene),
               scene->tracks[0].status.target == RUN_TARGET ? usual : exact);
}

const PanelType race_panel = {
    .name = "race",
    .title = "standings",
    .help = "each racer's loss, and its steps, passes and arithmetic to the target",
    .needs_run = true,
    .draw = draw,
};
