// The scores of a search over two settings.
#include "base/number.h"
#include "plot/panels/panel.h"

enum { WIDEST_CELL = 9, TALLEST_CELL = 6, WIDEST_LABEL = 12 };

// Cells that reached the target take the levels above this, and those that missed it lie well
// below.
static const double REACHED = 0.42, NEAR_MISS = 0.25, FAR_MISS = 0.15;

// The part of the map that fits, which follows the cursor, and the size of its cells.
typedef struct {
    Rect area;
    int cell_width, cell_height;
    int first[2], count[2];
} Viewport;

static int first_shown(int cursor, int shown, int all) {
    return CLAMP(cursor / shown * shown, 0, all - shown);
}

static Viewport viewport_of(const Panel *panel, const HeatMap *map) {
    glong gutter = 1;
    for (size_t i = 0; i < map->up_count; i++) {
        gutter = MAX(gutter, map->up_labels[i] ? g_utf8_strlen(map->up_labels[i], -1) + 1 : 0);
    }
    Rect area = panel_inside(panel);
    area.x += (int)MIN(gutter, WIDEST_LABEL);
    area.width = MAX(area.width - (int)MIN(gutter, WIDEST_LABEL), 1);
    area.height = MAX(area.height - 2, 1);
    const div_t cursor =
        div((int)heat_map_cursor(map, &panel->scene->view), (int)map->across_count);
    Viewport viewport = {
        .count = {MIN((int)map->across_count, area.width), MIN((int)map->up_count, area.height)}};
    viewport.first[0] = first_shown(cursor.rem, viewport.count[0], (int)map->across_count);
    viewport.first[1] = first_shown(cursor.quot, viewport.count[1], (int)map->up_count);
    viewport.cell_width = MIN(area.width / viewport.count[0], WIDEST_CELL);
    viewport.cell_height = MIN(area.height / viewport.count[1], TALLEST_CELL);
    const int width = viewport.cell_width * viewport.count[0],
              height = viewport.cell_height * viewport.count[1];
    viewport.area = (Rect){area.x + (area.width - width) / 2, area.y + (area.height - height) / 2,
                           width, height};
    return viewport;
}

static Rect cell_area(const Viewport *viewport, int across, int up) {
    return (Rect){viewport->area.x + across * viewport->cell_width,
                  viewport->area.y + (viewport->count[1] - 1 - up) * viewport->cell_height,
                  viewport->cell_width, viewport->cell_height};
}

static Point middle_of(Rect area) {
    return (Point){area.x + area.width / 2.0, area.y + area.height / 2.0 - 0.01};
}

static double level_of(const HeatMap *map, size_t cell, Range steps) {
    if (isnan(map->steps[cell])) {
        return map->excess[cell] < 100 * RUN_TARGET ? NEAR_MISS : FAR_MISS;
    }
    const double range = log1p(steps.high) - log1p(steps.low);
    const double share = range > 0 ? (log1p(map->steps[cell]) - log1p(steps.low)) / range : 0;
    return 1 - share * (1 - REACHED);
}

static void draw_cell(const Panel *panel, const HeatMap *map, size_t cell, Rect area, Range steps) {
    Canvas *canvas = panel->canvas;
    const Point middle = middle_of(area);
    const bool reached = !isnan(map->steps[cell]);
    if (isinf(map->excess[cell])) {
        canvas_text(canvas, middle, ALIGN_CENTRE, 2, INK_FAINT, "×");
    } else if (reached || !isnan(map->excess[cell])) {
        canvas_swatch(canvas, area, level_of(map, cell, steps));
    }
    const NumberText number = number_brief(map->steps[cell], 3);
    const bool fits =
        canvas_text_width(canvas, number.text, INK_TEXT) < area.width && area.width > 3;
    if (reached && fits && cell != map->winner) {
        canvas_text(canvas, middle, ALIGN_CENTRE, area.width, INK_STRONG, number.text);
    }
}

static void draw_labels(const Panel *panel, const HeatMap *map, const Viewport *viewport) {
    double free_from = 0;
    const Rect inside = panel_inside(panel);
    for (int i = 0; i < viewport->count[0]; i++) {
        const char *label = map->across_labels[viewport->first[0] + i];
        const double width = canvas_text_width(panel->canvas, label, INK_FAINT);
        const double left = middle_of(cell_area(viewport, i, 0)).x - width / 2;
        if (left >= MAX(free_from, inside.x) && left + width <= inside.x + inside.width + 1) {
            canvas_text(panel->canvas,
                        (Point){left, viewport->area.y + viewport->area.height + 0.5}, ALIGN_LEFT,
                        width, INK_FAINT, label);
            free_from = left + width + 2;
        }
    }
    for (int i = 0; i < viewport->count[1]; i++) {
        canvas_text(
            panel->canvas, (Point){viewport->area.x - 1, middle_of(cell_area(viewport, 0, i)).y},
            ALIGN_RIGHT, WIDEST_LABEL - 1, INK_FAINT, map->up_labels[viewport->first[1] + i]);
    }
}

// Arrows at the left edge point to the rows that are out of view.
static void mark_hidden_rows(const Panel *panel, const HeatMap *map, const Viewport *viewport) {
    const double x = panel->frame.x + 1;
    if (viewport->first[1] > 0) {
        const Point at = {x, middle_of(cell_area(viewport, 0, 0)).y};
        canvas_text(panel->canvas, at, ALIGN_LEFT, 1, INK_STRONG, "↓");
    }
    if (viewport->first[1] + viewport->count[1] < (int)map->up_count) {
        const Point at = {x, middle_of(cell_area(viewport, 0, viewport->count[1] - 1)).y};
        canvas_text(panel->canvas, at, ALIGN_LEFT, 1, INK_STRONG, "↑");
    }
}

static void write_reading(const Panel *panel, const HeatMap *map, size_t cell) {
    const Rect inside = panel_inside(panel);
    Writer writer = writer_in(panel->canvas, inside, inside.height - 1);
    writer_pair(&writer, map->across_name, INK_TEXT, map->across_labels[cell % map->across_count]);
    if (map->up_name && *map->up_name) {
        writer_pair(&writer, map->up_name, INK_TEXT, map->up_labels[cell / map->across_count]);
    }
    if (!isnan(map->steps[cell])) {
        writer_put(&writer, INK_GOOD, "%s steps", number_brief(map->steps[cell], 3).text);
    } else if (isinf(map->excess[cell])) {
        writer_put(&writer, INK_BAD, "diverges");
    } else if (isnan(map->excess[cell])) {
        writer_put(&writer, INK_FAINT, "not tried");
    } else {
        writer_put(&writer, INK_WARNING, "misses by %s", number_brief(map->excess[cell], 2).text);
    }
    writer.at.x += 2;
    if (!canvas_is_picture(panel->canvas)) {
        writer_pair(&writer, "Enter", INK_FAINT,
                    cell == map->winner ? "picks the winner" : "picks it");
    }
}

static const HeatMap *map_of(const Panel *panel) {
    const HeatMap *map = panel->scene->heat_map;
    return map && map->across_count * map->up_count > 0 ? map : NULL;
}

static void draw(Panel *panel) {
    const HeatMap *map = map_of(panel);
    if (!map) {
        panel_message(panel, "`tune` fills this in.");
        return;
    }
    Range steps = RANGE_EMPTY;
    for (size_t cell = 0; cell < map->across_count * map->up_count; cell++) {
        range_include(&steps, map->steps[cell]);
    }
    const Viewport viewport = viewport_of(panel, map);
    const size_t cursor = heat_map_cursor(map, &panel->scene->view);
    Rect chosen = {0}, winner = {0};

    for (int up = 0; up < viewport.count[1]; up++) {
        for (int across = 0; across < viewport.count[0]; across++) {
            const size_t cell = (size_t)(viewport.first[1] + up) * map->across_count +
                                (size_t)(viewport.first[0] + across);
            draw_cell(panel, map, cell, cell_area(&viewport, across, up), steps);
            chosen = cell == cursor ? cell_area(&viewport, across, up) : chosen;
            winner = cell == map->winner ? cell_area(&viewport, across, up) : winner;
        }
    }
    draw_labels(panel, map, &viewport);
    mark_hidden_rows(panel, map, &viewport);
    const double y = middle_of(chosen).y, inset = chosen.width > 5 || chosen.width == 3;
    canvas_text(panel->canvas, (Point){chosen.x + inset, y}, ALIGN_RIGHT, 1, INK_STRONG, "[");
    canvas_text(panel->canvas, (Point){chosen.x + chosen.width - inset, y}, ALIGN_LEFT, 1,
                INK_STRONG, "]");
    canvas_text(panel->canvas, middle_of(winner), ALIGN_CENTRE, 2 * winner.width, INK_STRONG, "★");
    write_reading(panel, map, cursor);
    const bool upright = map->up_name && *map->up_name;
    panel_note(panel, INK_FAINT, "%s →%s%s%s · %s", map->across_name, upright ? "  " : "",
               upright ? map->up_name : "", upright ? " ↑" : "", map->title);
    if (steps.low <= steps.high) {
        g_autofree char *fewest = g_strdup_printf("%s steps", number_brief(steps.low, 3).text);
        panel_colour_key(panel, band_of_level(FAR_MISS), "★ best · × diverges ·", "misses", fewest);
    }
}

static char *pointer(const Panel *panel, PointerAction action, Point at) {
    const HeatMap *map = map_of(panel);
    const Viewport viewport = map ? viewport_of(panel, map) : (Viewport){0};
    if (!map || action != POINTER_CLICK || !rect_holds(viewport.area, at)) {
        return NULL;
    }
    const int across = viewport.first[0] + ((int)at.x - viewport.area.x) / viewport.cell_width;
    const int up = viewport.first[1] + viewport.count[1] - 1 -
                   ((int)at.y - viewport.area.y) / viewport.cell_height;
    const bool again = (size_t)up * map->across_count + (size_t)across ==
                       heat_map_cursor(map, &panel->scene->view);
    return again ? g_strdup("view open cell")
                 : g_strdup_printf("view cell %d %d", across + 1, up + 1);
}

static char *arrow(const Panel *panel, ArrowKey key) {
    if (!map_of(panel)) {
        return NULL;
    }
    return key == ARROW_ENTER ? g_strdup("view open cell")
                              : g_strdup_printf("view cell %s", arrow_name(key));
}

const PanelType tune_panel = {
    .name = "tune",
    .title = "tune",
    .help = "the last `tune` as a heat map of steps to the target",
    .draw = draw,
    .pointer = pointer,
    .arrow = arrow,
};
