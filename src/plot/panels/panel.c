#include "plot/panels/panel.h"

#include "base/number.h"

enum { LEAST_WIDTH = 16, LEAST_HEIGHT = 4, ROOMY_WIDTH = 50 };

const PanelType *const panel_types[PANEL_COUNT] = {
    [PANEL_SURFACE] = &surface_panel,
    [PANEL_LOSS] = &loss_panel,
    [PANEL_FIT] = &fit_panel,
    [PANEL_3D] = &solid_panel,
    [PANEL_PARAMS] = &params_panel,
    [PANEL_RATE] = &rate_panel,
    [PANEL_RESIDUALS] = &residuals_panel,
    [PANEL_STEP] = &step_panel,
    [PANEL_RACE] = &race_panel,
    [PANEL_TUNE] = &tune_panel,
    [PANEL_SURVEY] = &survey_panel,
    [PANEL_FITS] = &fits_panel,
    [PANEL_SETS] = &sets_panel,
};

// The map's note names its axes, and needs the room more.
static const char *title_of(const Panel *panel) {
    const PanelType *type = panel_types[panel->kind];
    return panel->kind == PANEL_SURFACE && panel->frame.width < ROOMY_WIDTH ? type->name
                                                                            : type->title;
}

bool panel_draw(Panel *panel) {
    const PanelType *type = panel_types[panel->kind];
    if (panel->frame.width < LEAST_WIDTH || panel->frame.height < LEAST_HEIGHT) {
        return false;
    }
    canvas_frame(panel->canvas, panel->frame);
    Writer title = writer_in(panel->canvas, rect_inset(panel->frame, 1, 0), 0);
    title.at.x++;
    writer_put(&title, INK_STRONG, " %s ", title_of(panel));
    if (type->needs_run && !panel->scene->problem) {
        panel_message(panel, "Nothing to show yet: `load FILE` or `surface NAME`.");
        return false;
    }
    type->draw(panel);
    panel->canvas->clip = panel->canvas->whole;
    return true;
}

Rect panel_inside(const Panel *panel) {
    return rect_inset(panel->frame, 2, 1);
}

void panel_note(const Panel *panel, Ink ink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Rect frame = panel->frame;
    const double title = canvas_text_width(panel->canvas, title_of(panel), INK_STRONG);
    const double room = frame.width - title - 7;
    for (char *last = g_strrstr(note, " · ");
         last && canvas_text_width(panel->canvas, note, ink) + 2 > room;
         last = g_strrstr(note, " · ")) {
        *last = '\0';
    }
    g_autofree char *spaced = g_strdup_printf(" %s ", note);
    if (room >= 5 && *note) {
        canvas_text(panel->canvas, (Point){frame.x + frame.width - 2, frame.y + 0.5}, ALIGN_RIGHT,
                    room, ink, spaced);
    }
}

Writer panel_footer(const Panel *panel) {
    Writer footer = writer_in(panel->canvas, panel_inside(panel), panel->frame.height - 2);
    const Rect plot = panel->chart.plot;
    if (plot.y + plot.height == (int)footer.at.y) {
        footer.end = footer.at.x; // the ticks are there
    }
    return footer;
}

void panel_message(const Panel *panel, const char *text) {
    const Rect inside = panel_inside(panel);
    const int lines = (int)(canvas_text_width(panel->canvas, text, INK_FAINT) / inside.width) + 1;
    canvas_paragraph(panel->canvas, inside, MAX((inside.height - lines) / 2, 0), ALIGN_CENTRE,
                     INK_FAINT, text);
}

const Chart *panel_chart(Panel *panel, Axis x, Axis y) {
    panel->chart = (Chart){panel->canvas, chart_plot_area(panel->frame), x, y};
    chart_begin(&panel->chart);
    return &panel->chart;
}

void panel_colour_key(const Panel *panel, int first_band, const char *name, const char *low,
                      const char *high) {
    const int count = BAND_COUNT - first_band;
    Writer footer = panel_footer(panel);
    g_autofree char *before = g_strdup_printf(" %s %s ", name, low);
    g_autofree char *after = g_strdup_printf(" %s ", high);
    const double room = footer.end - footer.at.x;
    const double after_width = ceil(canvas_text_width(panel->canvas, after, INK_FAINT));
    const double words = canvas_text_width(panel->canvas, before, INK_FAINT) + after_width;
    if (words + count > room) {
        return;
    }
    const int wide = words + 5 * count < room ? 2 : 1;
    const int left = (int)(footer.end - after_width) - wide * count;
    canvas_text(panel->canvas, (Point){left, footer.at.y}, ALIGN_RIGHT, room, INK_FAINT, before);
    for (int band = 0; band < count; band++) {
        canvas_swatch(panel->canvas, (Rect){left + wide * band, (int)footer.at.y, wide, 1},
                      (first_band + band + 0.5) / BAND_COUNT);
    }
    footer.at.x = left + wide * count;
    writer_put(&footer, INK_FAINT, "%s", after);
}

// No pixel lies just on the minimum, so the key begins at the best when that is in view.
void panel_loss_key(const Panel *panel, const Landscape *landscape) {
    double lowest = landscape->relief.floor;
    Point minima[MOST_MINIMA];
    for (size_t i = plane_minima(&landscape->plane, minima); i > 0; i--) {
        if (range_holds(landscape->box.x, minima[i - 1].x) &&
            range_holds(landscape->box.y, minima[i - 1].y)) {
            lowest = MIN(problem_best(panel->scene->problem), lowest);
        }
    }
    if (isfinite(lowest)) {
        panel_colour_key(panel, 0, "loss", number_brief(lowest, 3).text,
                         number_brief(landscape->relief.top, 3).text);
    }
}

const char *arrow_name(ArrowKey key) {
    static const char *const names[] = {[ARROW_LEFT] = "left",
                                        [ARROW_RIGHT] = "right",
                                        [ARROW_UP] = "up",
                                        [ARROW_DOWN] = "down",
                                        [ARROW_ENTER] = NULL};
    return names[key];
}

char *table_arrow(ArrowKey key) {
    const bool sideways = key == ARROW_LEFT || key == ARROW_RIGHT;
    return key == ARROW_ENTER
               ? g_strdup("view open row")
               : g_strdup_printf("view %s %s", sideways ? "sort" : "row", arrow_name(key));
}

char *table_pointer(const Panel *panel, PointerAction action, Point at, size_t cursor) {
    if (action != POINTER_CLICK) {
        return g_strdup(action == POINTER_WHEEL_UP ? "view row up" : "view row down");
    }
    const int row = panel->memory->first_row + (int)at.y - panel->chart.plot.y;
    return !rect_holds(panel->chart.plot, at) ? NULL
           : (size_t)row == cursor            ? g_strdup("view open row")
                                              : g_strdup_printf("view row %d", row + 1);
}

char *wheel_zoom_command(PointerAction action) {
    if (action == POINTER_CLICK) {
        return NULL;
    }
    return g_strdup(action == POINTER_WHEEL_UP ? "view zoom in" : "view zoom out");
}
