// Layouts against saved screens, and every panel with every kind of model at any size.
// RAVINE_SAVE_SCREENS=1 writes the screens anew; look at the difference before committing it.
#include "plot/panels/panel.h"
#include "plot_fixture.h"

#define LINE "load table.csv; model y ~ x; set scale none; optimizer gd lr=0.3; "

typedef struct {
    const char *name, *commands;
    int columns, rows;
    TerminalStyle style;
} Screen;

static const Screen screens[] = {
    {"empty", "view usual", 80, 18, {0}},
    {"usual", LINE "step 12; optimizer momentum lr=0.05; step 40", 120, 28, {0}},
    {"usual-ascii", LINE "step 12; optimizer momentum lr=0.05; step 40", 80, 18, {.ascii = true}},
    {"diverged", LINE "step 5; lr 0.6; step 500", 80, 18, {0}},
    {"race", "surface booth; race gd lr=0.05, momentum lr=0.01, adam lr=0.3; step 60", 80, 18, {0}},
    {"solid", "surface booth; optimizer gd lr=0.1; step 20; view 3d", 80, 18, {0}},
    {"step", LINE "optimizer momentum lr=0.05; step 2; view step", 120, 28, {0}},
    {"curves", LINE "decay 0.05; step 30; view loss rate params residuals", 120, 28, {0}},
    {"tiny", LINE "step 1", 20, 5, {0}},
};

static void test_saved_screen(const void *data) {
    const Screen *screen = data;
    g_autoptr(Stage) stage = stage_new(screen->commands);
    g_autofree char *drawn = stage_draw(stage, screen->columns, screen->rows, screen->style);
    g_autofree char *path = g_strdup_printf("%s/%s.txt", SCREENS, screen->name);
    if (g_getenv("RAVINE_SAVE_SCREENS")) {
        g_assert_true(g_file_set_contents(path, drawn, -1, NULL));
    }
    g_autofree char *saved = NULL;
    g_assert_true(g_file_get_contents(path, &saved, NULL, NULL));
    if (!g_str_equal(drawn, saved)) {
        g_test_message("expected:\n%s\ndrawn:\n%s", saved, drawn);
        g_test_fail();
    }
}

static const char *const models[][2] = {
    {"line", "model y ~ x; step 30"},
    {"unmoved", "model y ~ x + u + v; status"},
    {"one-parameter", "model y ~ x - 1; step 30"},
    {"no-input", "model y ~ 1; step 30"},
    {"many", "model y ~ poly(x,6) + poly(u,4) + kind; set holdout=0.3 batch=4; step 30"},
    {"labels", "model y ~ kind; loss mae; step 30"},
    {"formula", "model y = a*exp(b*x) with a=1 b=0.1; loss huber; step 30"},
    {"partly-undefined", "model y = a*log(x+b) with a=1 b=0.5; step 3"},
    {"classes-1", "model pass ~ x; loss logistic; step 30"},
    {"classes-2", "model pass ~ x + u; loss logistic; step 30"},
    {"classes-3", "model kind ~ x + u + v; loss logistic; step 30"},
    {"ellipse", "model 1 ~ u^2 + v^2; step 30"},
    {"constant-target", "model 1 ~ u^2 + v^2 + x; step 30"},
    {"wide-name", "model y ~ `温度 cafe\u0301`; step 30"},
    {"from-the-optimum", "model y ~ x + u + v; start best; step 3"},
    {"diverged", "model y ~ x + u; optimizer gd lr=1e200; step 30"},
    {"ghosts", "model y ~ x + u; step 30; back 10; set scale none; step 5; view cursor 3"},
    {"mixed-race",
     "model y ~ x + u; race gd scale=none, adam loss=mae, auto; step 30; view passes"},
    {"no-minimum", "surface saddle; step 30; view contours"},
    {"flat", "surface = 0*x*y; step 3; view zoom 1e9"},
    {"below-zero", "surface camel; race all; step 30; view contours; view zoom 0.01"},
};

static void check_cells(const CellGrid *grid) {
    g_autoptr(GHashTable) pairs = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        const Cell *cell = &grid->cells[i];
        const bool after_wide = i % grid->columns > 0 && g_unichar_iswide(cell[-1].glyph);
        g_assert_true(after_wide == (cell->glyph == 0));
        g_assert_true(after_wide || (cell->glyph >= ' ' && !g_unichar_iszerowidth(cell->glyph)));
        g_assert_true(!grid->style.ascii || cell->glyph < 0x7f);
        g_assert_cmpint(MAX(cell->foreground, cell->background), <, grid->style.colours);
        g_hash_table_add(pairs, GINT_TO_POINTER(cell->foreground * 512 + cell->background));
    }
    g_assert_true(grid->style.colours == 256 || g_hash_table_size(pairs) < 48);
}

static void test_every_panel(const void *commands) {
    static const struct {
        int columns, rows;
        TerminalStyle style;
    } terminals[] = {
        {0, 0, {0}},
        {24, 7, {.colours = 8, .no_braille = true}},
        {41, 11, {.colours = 16, .ascii = true}},
        {80, 18, {.colours = 8}},
        {300, 90, {.colours = 256}},
    };
    g_autoptr(Stage) stage = stage_new("load table.csv");
    stage_do(stage, commands);
    g_autoptr(GString) all = g_string_new("view");
    for (int kind = 0; kind <= PANEL_COUNT; kind++) {
        const PanelType *type = kind < PANEL_COUNT ? panel_types[kind] : NULL;
        g_autofree char *alone = g_strconcat("view ", type ? type->name : "", NULL);
        g_string_append(all, alone + sizeof "view" - 1);
        stage_do(stage, type ? alone : all->str);
        for (size_t i = 0; i < G_N_ELEMENTS(terminals); i++) {
            g_autofree char *text =
                stage_draw(stage, terminals[i].columns, terminals[i].rows, terminals[i].style);
            check_cells(stage->grid);
            const bool is_shortened = type == &surface_panel && terminals[i].columns < 50;
            g_assert_true(!type || i == 0 || strstr(text, is_shortened ? type->name : type->title));
            g_assert_null(strstr(text, "nan"));
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(screens); i++) {
        g_autofree char *path = g_strconcat("/screens/saved/", screens[i].name, NULL);
        g_test_add_data_func(path, &screens[i], test_saved_screen);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        g_autofree char *path = g_strconcat("/screens/every-panel/", models[i][0], NULL);
        g_test_add_data_func(path, models[i][1], test_every_panel);
    }
    return stage_main();
}
