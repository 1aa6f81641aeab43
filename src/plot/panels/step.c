// The update rule, with the next step's numbers in it.
#include "base/number.h"
#include "plot/panels/panel.h"
#include "plot/surface/step_arrows.h"

enum { LOWEST_DIAGRAM = 6, TALLEST_DIAGRAM = 16, LOWEST_WITH_KEY = 11 };

static int write_lines(const Panel *panel, Rect area, int row, Ink ink, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        row = canvas_paragraph(panel->canvas, area, row, ALIGN_LEFT, ink, *line);
    }
    return row;
}

static void write_heading(const Panel *panel, int row, size_t coordinate) {
    const Rect inside = panel_inside(panel);
    const Problem *problem = panel->scene->problem;
    const StepPreview *preview = panel->scene->preview;
    Writer heading = writer_in(panel->canvas, inside, row);
    writer_put(&heading, INK_STRONG, "%s  ",
               problem_label(problem, problem->coefficient_of[coordinate]));
    writer_pair(&heading, "gradient", INK_GRADIENT,
                number_brief(preview->gradient[coordinate], 3).text);
    writer_pair(&heading, "step", INK_NEXT_STEP, number_brief(preview->step[coordinate], 3).text);
    if (preview->carried[coordinate] != 0) {
        writer_pair(&heading, "by momentum", INK_CARRIED,
                    number_brief(preview->carried[coordinate], 3).text);
    }
}

static int write_coordinate(const Panel *panel, int row, size_t coordinate) {
    const Rect inside = panel_inside(panel);
    const Rect indented = {inside.x + 2, inside.y, inside.width - 2, inside.height};
    write_heading(panel, row, coordinate);
    return write_lines(panel, indented, row + 1, INK_TEXT,
                       panel->scene->preview->equations[coordinate]);
}

static void draw(Panel *panel) {
    const Scene *scene = panel->scene;
    const Track *track = scene_leader(scene);
    if (!scene->preview) {
        panel_message(panel, track->status.state == RUN_DIVERGED
                                 ? "The run has diverged: `back` returns to before it."
                                 : "`pause` to see the next step taken apart.");
        return;
    }
    const Rect inside = panel_inside(panel);
    g_autofree char *rule = optimizer_equations(settings_optimizer(&track->settings));
    int row = write_lines(panel, inside, 0, track_ink(track), rule);
    if (inside.height >= LOWEST_WITH_KEY) {
        const char *own = settings_optimizer(&track->settings)->symbols;
        row = write_lines(panel, inside, row, INK_FAINT,
                          own ? own : "θ parameter, g gradient, a rate");
    }

    // The parameters that are on the surface's axes come first.
    const Plane *plane = &panel->memory->flat.plane;
    const bool has_plane = plane->problem == scene->problem;
    const int *axes = plane->axes;
    const size_t dimension = scene->preview->dimension;
    const bool chosen = has_plane && dimension > 2 && axes[0] != VIEW_UNSET;
    const size_t count = chosen ? 2 : dimension;
    size_t shown = 0;
    for (int height = 2; shown < count && row + height <= inside.height; shown++) {
        const int first = row + (row + height < inside.height);
        row = write_coordinate(panel, first, chosen ? (size_t)axes[shown] : shown);
        height = row - first;
    }
    // Those with no room for their working still show their figures.
    for (; shown < count && row < inside.height; shown++) {
        write_heading(panel, row++, chosen ? (size_t)axes[shown] : shown);
    }
    const int spare = MIN(inside.height - row - 1, TALLEST_DIAGRAM);
    if (has_plane && spare >= LOWEST_DIAGRAM) {
        step_arrows_draw_sum(
            panel->canvas, (Rect){inside.x, inside.y + row + 1, inside.width, spare}, plane, scene);
    }
    panel_note(panel, INK_FAINT, "%s · %s → %s", track->label,
               number_count(track->status.step).text, number_count(track->status.step + 1).text);
    if (shown < dimension) {
        Writer footer = panel_footer(panel);
        writer_put(&footer, INK_FAINT, " and %zu more ", dimension - shown);
    }
}

const PanelType step_panel = {
    .name = "step",
    .title = "next step",
    .help = "the update rule with the next step's numbers, and its arrows on the surface",
    .needs_run = true,
    .draw = draw,
};
