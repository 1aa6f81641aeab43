#include "plot/panels/bars.h"

#include "base/number.h"

enum { FIGURE_WIDTH = 9, SHORTEST_LABEL = 5 };

static void write_rate(Writer *writer, const Track *track) {
    const RunStatus *status = &track->status;
    if (isnan(status->rate)) {
        return;
    }
    const bool automatic = isnan(settings_number(&track->settings, SETTING_LR));
    const bool unstable = status->rate > status->stable_rate;
    writer_put(writer, INK_FAINT, "lr ");
    writer_put(writer, unstable ? INK_BAD : INK_TEXT, "%s", number_brief(status->rate, 3).text);
    if (isfinite(status->stable_rate)) {
        writer_put(writer, unstable ? INK_BAD : INK_FAINT, " (%sstable below %s)",
                   automatic ? "auto, " : "", number_brief(status->stable_rate, 3).text);
    } else if (automatic) {
        writer_put(writer, INK_FAINT, " (auto)");
    }
    writer->at.x += 2;
}

static void write_batch(Writer *writer, const Track *track) {
    const RunStatus *status = &track->status;
    g_autofree char *size =
        status->batch_low >= track->problem->rows ? g_strdup("full")
        : status->batch_low == status->batch_high
            ? g_strdup_printf("%zu", status->batch_low)
            : g_strdup_printf("%zu..%zu", status->batch_low, status->batch_high);
    writer_pair(writer, "batch", INK_TEXT, size);
}

// The settings that this optimizer reads, and any other that is not as usual.
static void write_settings(Writer writer, const Track *track) {
    const Optimizer *optimizer = settings_optimizer(&track->settings);
    const Settings usual = settings_default();
    const SettingMask unusual = settings_difference(&track->settings, &usual);
    writer_put(&writer, track_ink(track), "%s", optimizer->name);
    writer.at.x += 2;
    write_rate(&writer, track);
    for (SettingKey key = SETTING_DECAY; key < SETTING_COUNT; key++) {
        const bool own = key >= SETTING_MOMENTUM && key <= SETTING_AVERAGE_FROM;
        const bool changed = unusual & SETTING_BIT(key);
        const bool shown = own ? optimizer_reads(optimizer, setting_table[key].name) &&
                                     (changed || key != SETTING_EPS)
                           : key == SETTING_DECAY ? !isnan(track->status.rate)
                                                  : changed && key != SETTING_SCALE;
        if (key == SETTING_BATCH && track->problem->task.design) {
            write_batch(&writer, track);
        } else if (shown) {
            const double number = settings_number(&track->settings, key);
            g_autofree char *value = isnan(number) || setting_table[key].whole
                                         ? settings_text(&track->settings, key)
                                         : g_strdup(number_brief(number, 5).text);
            writer_pair(&writer, setting_table[key].name, INK_TEXT, value);
        }
    }
}

// A number that changes every frame has a place of fixed width, so that what follows holds still.
static bool write_figure(Writer *writer, const char *name, Ink ink, const char *value, int width) {
    const double left = writer->at.x;
    const bool written = writer_pair(writer, name, ink, value);
    if (written) {
        const double kept = width * canvas_text_width(writer->canvas, "0", ink);
        writer->at.x =
            MAX(writer->at.x, left + canvas_text_width(writer->canvas, name, INK_FAINT) + kept + 3);
    }
    return written;
}

static void write_figures(Writer writer, const Scene *scene, const Track *track) {
    const RunStatus *status = &track->status;
    write_figure(&writer, "loss", INK_STRONG, number_brief(status->loss, 5).text, 8);
    if (!isnan(status->holdout_loss)) {
        write_figure(&writer, "hold-out", INK_HELD_OUT, number_brief(status->holdout_loss, 5).text,
                     8);
    }
    if (isfinite(status->best)) {
        writer_pair(&writer, "best", INK_TEXT, number_brief(status->best, 5).text);
    }
    // Above a best of zero, the loss says more than a ratio does.
    if (isfinite(status->best) && status->best != 0) {
        const bool percent = status->excess >= 1e-5 && status->excess < 1;
        g_autofree char *excess =
            g_strconcat(number_brief(status->excess * (percent ? 100 : 1), 2).text,
                        percent               ? "%"
                        : status->excess >= 1 ? "×"
                                              : "",
                        NULL);
        write_figure(&writer, "excess", INK_TEXT, excess, 7);
    }
    const Problem *problem = scene->problem;
    g_autofree double *coefficients = g_new(double, problem->coefficient_count + 1);
    problem_to_coefficients(problem, track_head(track), coefficients);
    for (size_t i = 0; i < problem->coefficient_count; i++) {
        const double room = MAX(writer.end - writer.at.x - FIGURE_WIDTH, SHORTEST_LABEL);
        g_autofree char *label =
            canvas_shortened(writer.canvas, problem_label(problem, i), INK_FAINT, room);
        if (writer.at.x + canvas_text_width(writer.canvas, label, INK_FAINT) + FIGURE_WIDTH >
                writer.end ||
            !write_figure(&writer, label, INK_TEXT, number_brief(coefficients[i], 5).text, 7)) {
            break;
        }
    }
}

static void write_divergence(Writer writer, const Track *track) {
    const RunStatus *status = &track->status;
    writer_put(&writer, INK_BAD, "Diverged: ");
    if (status->rate > status->stable_rate) {
        writer_put(&writer, INK_TEXT, "each step overshot more than the last. ");
    } else {
        writer_put(&writer, INK_TEXT, "the steps grew until the loss ran away. ");
    }
    if (track->streams) {
        writer_put(&writer, INK_STRONG, "reset");
        writer_put(&writer, INK_FAINT, " begins again.");
        return;
    }
    writer_put(&writer, INK_STRONG, "!");
    writer_put(&writer, INK_FAINT, " goes back, ");
    writer_put(&writer, INK_STRONG, "[");
    writer_put(&writer, INK_FAINT, " slows.");
}

static void write_legend(Canvas *canvas, Rect area, const Scene *scene) {
    int row = 0;
    Writer writer = writer_in(canvas, area, row);
    for (const Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        const Ink ink = track_ink(track);
        const bool full =
            writer.at.x + 2 + canvas_text_width(canvas, track->label, ink) > writer.end;
        if (full && row + 1 < area.height) {
            writer = writer_in(canvas, area, ++row);
        }
        writer_marker(&writer,
                      track->status.state == RUN_DIVERGED ? MARKER_CROSS : marker_of_ink(ink), ink);
        writer_put(&writer, ink, "%s", track->label);
        writer.at.x += 2;
    }
}

void bars_draw_status(Canvas *canvas, Rect area, const Scene *scene, bool has_standings) {
    area = rect_inset(area, 1, 0);
    if (scene->race && !has_standings) {
        write_legend(canvas, area, scene);
        return;
    }
    const Track *track = scene_leader(scene);
    Writer last = writer_in(canvas, area, area.height - 1);
    if (area.height > 1) {
        write_settings(writer_in(canvas, area, 0), track);
    } else if (scene->race) {
        writer_put(&last, INK_FAINT, "leader ");
        const double after = last.at.x + 13;
        writer_marker(&last, marker_of_ink(track_ink(track)), track_ink(track));
        writer_put(&last, track_ink(track), "%s  ", track->label);
        last.at.x = MAX(last.at.x, after);
    }
    if (track->status.state == RUN_DIVERGED) {
        write_divergence(last, track);
    } else {
        write_figures(last, scene, track);
    }
}
