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
} Window;

static int first_shown(int cursor, int shown, int all) {
    return CLAMP(cursor / shown * shown, 0, all - shown);
}

static Window window_of(const Panel *panel, const HeatMap *map) {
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
    Window window = {
        .count = {MIN((int)map->across_count, area.width), MIN((int)map->up_count, area.height)}};
    window.first[0] = first_shown(cursor.rem, window.count[0], (int)map->across_count);
    window.first[1] = first_shown(cursor.quot, window.count[1], (int)map->up_count);
    window.cell_width = MIN(area.width / window.count[0], WIDEST_CELL);
    window.cell_height = MIN(area.height / window.count[1], TALLEST_CELL);
    const int width = window.cell_width * window.count[0],
              height = window.cell_height * window.count[1];
    window.area = (Rect){area.x + (area.width - width) / 2, area.y + (area.height - height) / 2,
                         width, height};
    return window;
}

static Rect cell_area(const Window *window, int across, int up) {
    return (Rect){window->area.x + across * window->cell_width,
                  window->area.y + (window->count[1] - 1 - up) * window->cell_height,
                  window->cell_width, window->cell_height};
}

static Point middle_of(Rect area) {
    return (Point){area.x + area.width / 2.0, area.y + area.height / 2.0 - 0.01};
}

static double level_of(const HeatMap *map, size_t cell, Span steps) {
    if (isnan(map->steps[cell])) {
        return map->excess[cell] < 100 * RUN_TARGET ? NEAR_MISS : FAR_MISS;
    }
    const double range = log1p(steps.high) - log1p(steps.low);
    const double share = range > 0 ? (log1p(map->steps[cell]) - log1p(steps.low)) / range : 0;
    return 1 - share * (1 - REACHED);
}

static void draw_cell(const Panel *panel, const HeatMap *map, size_t cell, Rect area, Span steps) {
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

static void draw_labels(const Panel *panel, const HeatMap *map, const Window *window) {
    double free_from = 0;
    const Rect inside = panel_inside(panel);
    for (int i = 0; i < window->count[0]; i++) {
        const char *label = map->across_labels[window->first[0] + i];
        const double width = canvas_text_width(panel->canvas, label, INK_FAINT);
        const double left = middle_of(cell_area(window, i, 0)).x - width / 2;
        if (left >= MAX(free_from, inside.x) && left + width <= inside.x + inside.width + 1) {
            canvas_text(panel->canvas, (Point){left, window->area.y + window->area.height + 0.5},
                        ALIGN_LEFT, width, INK_FAINT, label);
            free_from = left + width + 2;
        }
    }
    for (int i = 0; i < window->count[1]; i++) {
        canvas_text(panel->canvas,
                    (Point){window->area.x - 1, middle_of(cell_area(window, 0, i)).y}, ALIGN_RIGHT,
                    WIDEST_LABEL - 1, INK_FAINT, map->up_labels[window->first[1] + i]);
    }
}

// Arrows at the left edge point to the rows that are out of view.
static void mark_hidden_rows(const Panel *panel, const HeatMap *map, const Window *window) {
    const double x = panel->frame.x + 1;
    if (window->first[1] > 0) {
        const Point at = {x, middle_of(cell_area(window, 0, 0)).y};
        canvas_text(panel->canvas, at, ALIGN_LEFT, 1, INK_STRONG, "↓");
    }
    if (window->first[1] + window->count[1] < (int)map->up_count) {
        const Point at = {x, middle_of(cell_area(window, 0, window->count[1] - 1)).y};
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
    Span steps = SPAN_EMPTY;
    for (size_t cell = 0; cell < map->across_count * map->up_count; cell++) {
        span_include(&steps, map->steps[cell]);
    }
    const Window window = window_of(panel, map);
    const size_t cursor = heat_map_cursor(map, &panel->scene->view);
    Rect chosen = {0}, winner = {0};

    for (int up = 0; up < window.count[1]; up++) {
        for (int across = 0; across < window.count[0]; across++) {
            const size_t cell = (size_t)(window.first[1] + up) * map->across_count +
                                (size_t)(window.first[0] + across);
            draw_cell(panel, map, cell, cell_area(&window, across, up), steps);
            chosen = cell == cursor ? cell_area(&window, across, up) : chosen;
            winner = cell == map->winner ? cell_area(&window, across, up) : winner;
        }
    }
    draw_labels(panel, map, &window);
    mark_hidden_rows(panel, map, &window);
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
    const Window window = map ? window_of(panel, map) : (Window){0};
    if (!map || action != POINTER_CLICK || !rect_holds(window.area, at)) {
        return NULL;
    }
    const int across = window.first[0] + ((int)at.x - window.area.x) / window.cell_width;
    const int up =
        window.first[1] + window.count[1] - 1 - ((int)at.y - window.area.y) / window.cell_height;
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
