#include "plot_fixture.h"

#include <glib/gstdio.h>
#include <math.h>

static const char *const TABLE = "table.csv";

// A wobble stands in for noise, so that the table is the same everywhere.
static void write_table(void) {
    g_autoptr(GString) text = g_string_new("x,u,v,kind,pass,温度 cafe\u0301,y\n");
    for (int i = 0; i < 40; i++) {
        const double x = i / 10.0, u = cos(i), v = 2 * sin(i), wobble = sin(7.0 * i * i);
        g_string_append_printf(text, "%.1f,%.3f,%.3f,%s,%d,%d,%.3f\n", x, u, v, i % 3 ? "a" : "b",
                               x + u + wobble > 2, i % 7, 1 + 2 * x + 0.3 * u + 0.4 * wobble);
    }
    g_assert_true(g_file_set_contents(TABLE, text->str, -1, NULL));
}

int stage_main(void) {
    g_autofree char *folder = g_dir_make_tmp("ravine-plot-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
    write_table();
    const int status = g_test_run();
    g_unlink(TABLE);
    g_rmdir(folder);
    return status;
}

static void keep_errors(void *owner, Channel channel, const char *text) {
    if (channel == CHANNEL_ERROR) {
        g_string_append(((Stage *)owner)->errors, text);
    }
}

Stage *stage_new(const char *commands) {
    Stage *stage = g_new0(Stage, 1);
    stage->errors = g_string_new(NULL);
    stage->painter = painter_new();
    stage->session = session_new(
        &(Frontend){.print = keep_errors, .owner = stage, .job = &stage->job, .interactive = true});
    stage_do(stage, commands);
    return stage;
}

void stage_free(Stage *stage) {
    painter_free(stage->painter);
    session_free(stage->session);
    cell_grid_free(stage->grid);
    g_string_free(stage->errors, TRUE);
    g_free(stage);
}

void stage_do(Stage *stage, const char *commands) {
    g_assert_nonnull(commands);
    session_submit(stage->session, commands);
    while (isfinite(session_work(stage->session))) {
    }
    g_assert_cmpstr(stage->errors->str, ==, "");
}

char *stage_draw_scene(Stage *stage, Scene *scene, int columns, int rows, TerminalStyle style) {
    cell_grid_free(stage->grid);
    stage->grid = cell_grid_new(columns, rows, style);
    while (painter_draw(stage->painter, scene, stage->grid, 0)) {
        g_thread_yield();
    }
    GString *text = g_string_new(NULL);
    for (int i = 0; i < columns * rows; i++) {
        if (stage->grid->cells[i].glyph) {
            g_string_append_unichar(text, stage->grid->cells[i].glyph);
        }
        if ((i + 1) % columns == 0) {
            while (text->len > 0 && text->str[text->len - 1] == ' ') {
                g_string_truncate(text, text->len - 1);
            }
            g_string_append_c(text, '\n');
        }
    }
    return g_string_free(text, FALSE);
}

char *stage_draw(Stage *stage, int columns, int rows, TerminalStyle style) {
    stage_do(stage, "view spin off");
    g_autoptr(Scene) scene = session_scene(stage->session);
    return stage_draw_scene(stage, scene, columns, rows, style);
}

bool stage_find(const Stage *stage, gunichar glyph, int *column, int *row) {
    const CellGrid *grid = stage->grid;
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        if (grid->cells[i].glyph == glyph) {
            *column = i % grid->columns;
            *row = i / grid->columns;
            return true;
        }
    }
    return false;
}
