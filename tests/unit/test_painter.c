// What the panels promise: true positions, a steady frame, no lost spike, and the mouse and keys.
#include "plot/surface/relief.h"
#include "plot/view/view_verbs.h"
#include "plot_fixture.h"

enum { COLUMNS = 120, ROWS = 28 };

// Booth's function has its minimum at (1, 3).
#define BOOTH "surface booth; optimizer gd lr=0.01; start x=-4 y=-2; view surface; status"

static void draw(Stage *stage) {
    g_free(stage_draw(stage, COLUMNS, ROWS, FULL_COLOUR));
}

static Point clicked_start(const Stage *stage, int column, int row) {
    g_autofree char *command = painter_pointer_command(stage->painter, POINTER_CLICK, column, row);
    g_auto(GStrv) words = g_strsplit_set(command, " =", -1);
    g_assert_cmpuint(g_strv_length(words), ==, 5);
    g_assert_cmpstr(words[0], ==, "start");
    return (Point){g_ascii_strtod(words[2], NULL), g_ascii_strtod(words[4], NULL)};
}

static void test_click_finds_the_minimum(void) {
    g_autoptr(Stage) stage = stage_new(BOOTH);
    const char *views[] = {"view surface", "view 3d; view turn 130 60"};
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        stage_do(stage, views[i]);
        draw(stage);
        int column = 0, row = 0;
        g_assert_true(stage_find(stage, U'×', &column, &row));
        const Point start = clicked_start(stage, column, row);
        g_assert_cmpfloat(hypot(start.x - 1, start.y - 3), <, i == 0 ? 0.7 : 2);
    }
}

static void test_axes_have_equal_scales(void) {
    g_autoptr(Stage) stage = stage_new(BOOTH);
    draw(stage);
    const Point a = clicked_start(stage, 30, 15), b = clicked_start(stage, 50, 5);
    g_assert_cmpfloat_with_epsilon(b.x - a.x, b.y - a.y, 0.03);
}

static void test_wheel_keeps_the_point_under_it(void) {
    g_autoptr(Stage) stage = stage_new(BOOTH);
    draw(stage);
    const Point under = clicked_start(stage, 30, 8), beside = clicked_start(stage, 90, 8);
    for (int i = 0; i < 3; i++) {
        g_autofree char *zoom = painter_pointer_command(stage->painter, POINTER_WHEEL_UP, 30, 8);
        stage_do(stage, zoom);
        draw(stage);
    }
    const Point after = clicked_start(stage, 30, 8);
    g_assert_cmpfloat(hypot(after.x - under.x, after.y - under.y), <, 0.05);
    g_assert_cmpfloat_with_epsilon((beside.x - under.x) / (clicked_start(stage, 90, 8).x - after.x),
                                   pow(ZOOM_STEP, 3), 0.02);
}

// How often the point at one cell of the surface changes while a run goes on.
static int moves_of_frame(const char *commands) {
    g_autoptr(Stage) stage = stage_new(commands);
    g_autofree char *before = NULL;
    int moves = 0;
    for (int step = 0; step < 80; step++) {
        stage_do(stage, "step");
        draw(stage);
        char *now = painter_pointer_command(stage->painter, POINTER_CLICK, 20, 5);
        moves += before && !g_str_equal(before, now);
        g_free(before);
        before = now;
    }
    return moves;
}

static void test_frame_holds_still(void) {
    g_assert_cmpint(moves_of_frame("load table.csv; model y ~ x; optimizer gd lr=0.1"), ==, 0);
    g_assert_cmpint(moves_of_frame("load table.csv; model y ~ x; optimizer momentum"), <=, 2);
    g_assert_cmpint(moves_of_frame("load table.csv; model y ~ poly(x,3) + u; optimizer adam"), <=,
                    4);
}

static void test_divergence_keeps_the_picture(void) {
    g_autoptr(Stage) stage = stage_new(BOOTH "; step 20; lr 0.2; step 1000");
    g_autofree char *text = stage_draw(stage, COLUMNS, ROWS, FULL_COLOUR);
    g_assert_nonnull(strstr(text, "Diverged"));
    g_assert_cmpfloat(fabs(clicked_start(stage, 10, 2).x), <, 100);
}

// The first row in which the right part of the frame has a line.
static int top_of_curve(const CellGrid *grid, int from_column) {
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        const Cell *cell = &grid->cells[i];
        if (i % grid->columns > from_column && cell->glyph > 0x2800 && cell->glyph <= 0x28ff &&
            cell->foreground == CELL_DEFAULT_COLOUR) {
            return i / grid->columns;
        }
    }
    return grid->rows;
}

static void test_spike_between_samples_is_drawn(void) {
    g_autoptr(Stage) stage =
        stage_new("load table.csv; model y ~ x; view loss; optimizer gd; step 100000");
    g_autoptr(Scene) scene = session_scene(stage->session);
    g_free(stage_draw_scene(stage, scene, 80, 40, FULL_COLOUR));
    g_assert_cmpint(top_of_curve(stage->grid, 15), >, 25);
    const Track *track = &scene->tracks[0];
    track->samples[track_sample_at(track, 50000)].highest = track->samples[0].loss;
    g_free(stage_draw_scene(stage, scene, 80, 40, FULL_COLOUR));
    g_assert_cmpint(top_of_curve(stage->grid, 15), <, 10);
}

static void test_thinning_keeps_every_spike(void) {
    g_autoptr(GString) model = g_string_new("load table.csv; model y ~ x");
    for (int i = 1; i <= 100; i++) {
        g_string_append_printf(model, " + sin(%d*x)", i);
    }
    g_autoptr(Stage) stage = stage_new(g_string_append(model, "; set l2=0.1; status")->str);
    g_autoptr(Scene) first = session_scene(stage->session);
    Settings settings = first->tracks[0].settings;
    g_assert_true(settings_set(&settings, SETTING_BATCH, "2", NAN, NULL));
    g_autoptr(Run) run = run_new(first->problem, &settings, NULL);
    run_advance(run, 20000, UNTIL_DIVERGED, NULL);
    g_autoptr(Scene) scene = scene_new(&(SceneSource){.runs = &run, .run_count = 1});
    const History *history = run_history(run);
    const Track *track = &scene->tracks[0];
    g_assert_cmpuint(track->count, <, history->count);
    const Sample *kept = track->samples;
    for (const Sample *sample = history->samples; sample < history->samples + history->count;
         sample++) {
        kept += kept->step < sample->step;
        g_assert_cmpfloat(kept->highest, >=, sample->highest);
        g_assert_cmpfloat(kept->lowest, <=, sample->lowest);
    }
}

static double quadratic(double x, double y) {
    return 1e4 * (x - 2 * y + 0.3) * (x - 2 * y + 0.3) + (x - 0.4) * (x - 0.4) + 7;
}

static void test_relief_is_exact_for_a_quadratic(void) {
    double losses[5][5];
    for (int i = 0; i < 25; i++) {
        const div_t place = div(i, 5);
        losses[place.quot][place.rem] = quadratic(place.rem / 4.0, place.quot / 4.0);
    }
    Relief relief = relief_new((LossGrid){5, losses[0]}, 30, 20);
    for (int i = 0; i < 30 * 20; i++) {
        const div_t place = div(i, 30);
        g_assert_cmpfloat_with_epsilon(
            relief.losses[i], quadratic((place.rem + 0.5) / 30, (place.quot + 0.5) / 20), 1e-9);
    }
    relief_clear(&relief);
}

static void test_what_is_out_of_bounds_is_barred(void) {
    g_autoptr(Stage) stage = stage_new("surface bowl; view surface; step");
    g_autofree char *open = stage_draw(stage, 80, 24, PLAIN_ASCII);
    g_assert_null(strstr(open, "////"));
    stage_do(stage, "bound x=..1; step");
    g_autofree char *bounded = stage_draw(stage, 80, 24, PLAIN_ASCII);
    g_auto(GStrv) lines = g_strsplit(bounded, "\n", -1);
    const char *barred = strstr(lines[4], "////");
    g_assert_nonnull(barred);
    g_assert_cmpint(barred - lines[4], >, 40);
}

static Scene *scene_of_results(const View *view) {
    HeatMap *map = heat_map_new(3, 2);
    Listing *listing = listing_new(100, 2);
    map->title = g_strdup("adam");
    map->across_name = g_strdup("lr");
    map->up_name = g_strdup("decay");
    map->winner = 1;
    for (size_t i = 0; i < 6; i++) {
        map->steps[i] = i < 4 ? 100.0 + (double)i : NAN;
        map->excess[i] = i == 5 ? INFINITY : 0.5;
        map->trials[i] = 10 * i;
    }
    for (size_t i = 0; i < 5; i++) {
        *(i < 3 ? &map->across_labels[i] : &map->up_labels[i - 3]) = g_strdup("0.1");
    }
    listing->title = g_strdup("files");
    listing->headings[0] = g_strdup("file");
    listing->headings[1] = g_strdup("steps");
    for (size_t i = 0; i < 100; i++) {
        listing->cells[2 * i] = g_strdup_printf("unit%02zu", i);
        listing->sort_keys[2 * i] = NAN;
        listing->sort_keys[2 * i + 1] = (double)(i * 7 % 100);
        listing->cells[2 * i + 1] = g_strdup_printf("%zu", i * 7 % 100);
        listing->commands[i] = g_strdup_printf("row %zu", i);
    }
    Scene *scene = scene_new(&(SceneSource){.view = view, .heat_map = map, .listing = listing});
    heat_map_unref(map);
    listing_unref(listing);
    return scene;
}

// Presses the keys and then Enter, and returns the command that is opened.
static char *opened_by(PanelKind panel, const ArrowKey *presses, size_t count,
                       const char *expected_text) {
    g_autoptr(Stage) stage = stage_new("view usual");
    View view = view_default();
    view_feature(&view, panel);
    char *opened = NULL;
    for (size_t i = 0; i < count; i++, presses++) {
        g_autoptr(Scene) scene = scene_of_results(&view);
        g_autofree char *text = stage_draw_scene(stage, scene, 80, 18, FULL_COLOUR);
        g_assert_true(*presses != ARROW_ENTER || strstr(text, expected_text));
        g_autofree char *command = painter_arrow_command(stage->painter, *presses);
        g_auto(GStrv) words = g_strsplit(command, " ", -1);
        g_assert_true(view_apply(&view, scene, words + 1, &opened, NULL));
    }
    return opened;
}

static void test_arrows_pick_a_cell(void) {
    const ArrowKey presses[] = {ARROW_RIGHT, ARROW_RIGHT, ARROW_UP, ARROW_ENTER};
    g_autofree char *opened =
        opened_by(PANEL_TUNE, presses, G_N_ELEMENTS(presses), "decay 0.1  diverges");
    g_assert_cmpstr(opened, ==, "apply 51; view usual; run");
}

static void test_arrows_sort_and_open_a_row(void) {
    // Left sorts by the last column, falling; 98 is second, and 14 * 7 = 98.
    const ArrowKey presses[] = {ARROW_LEFT, ARROW_DOWN, ARROW_ENTER};
    g_autofree char *opened = opened_by(PANEL_SURVEY, presses, G_N_ELEMENTS(presses), "unit14  98");
    g_assert_cmpstr(opened, ==, "row 14");
}

static void test_cursor_reads_the_loss(void) {
    // Each step halves x, so the loss at step 3 is (8 / 2^3)^2 + 5.
    g_autoptr(Stage) stage = stage_new("surface = x^2 + y^2 + 5; start x=8 y=0; "
                                       "optimizer gd lr=0.25; step 4");
    draw(stage);
    g_assert_null(painter_arrow_command(stage->painter, ARROW_UP));
    g_autofree char *left = painter_arrow_command(stage->painter, ARROW_LEFT);
    stage_do(stage, left);
    g_autofree char *text = stage_draw(stage, COLUMNS, ROWS, FULL_COLOUR);
    g_assert_nonnull(strstr(text, " step 3: 6 "));
}

// The first racer has the lower loss, and the second is nearer its own optimum.
static void test_panels_follow_the_leader(void) {
    static const char *const views[] = {"view residuals", "view params", "view step"};
    g_autoptr(Stage) stage = stage_new("load table.csv; race gd lr=1e-9, adam reduce=sum lr=1e-9; "
                                       "racer 2 lr 0.05; step 20; racer 2 name ahead");
    g_autoptr(Scene) scene = session_scene(stage->session);
    g_assert_cmpfloat(scene->tracks[0].status.loss, <, scene->tracks[1].status.loss);
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        stage_do(stage, views[i]);
        g_autofree char *text = stage_draw(stage, COLUMNS, ROWS, FULL_COLOUR);
        g_assert_nonnull(strstr(text, " ahead · "));
    }
}

static void test_a_wide_name_is_cut_by_columns(void) {
    g_autoptr(Stage) stage =
        stage_new("load table.csv; model y = `温度温度温度温度温度温度温度温度` * x "
                  "with `温度温度温度温度温度温度温度温度`=1; view loss; step");
    g_autofree char *text = stage_draw(stage, 80, ROWS, FULL_COLOUR);
    g_assert_nonnull(strstr(g_strrstr(text, "excess"), "温"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/painter/click-finds-the-minimum", test_click_finds_the_minimum);
    g_test_add_func("/painter/axes-have-equal-scales", test_axes_have_equal_scales);
    g_test_add_func("/painter/wheel-keeps-the-point", test_wheel_keeps_the_point_under_it);
    g_test_add_func("/painter/frame-holds-still", test_frame_holds_still);
    g_test_add_func("/painter/divergence-keeps-the-picture", test_divergence_keeps_the_picture);
    g_test_add_func("/painter/spike-is-drawn", test_spike_between_samples_is_drawn);
    g_test_add_func("/painter/thinning-keeps-spikes", test_thinning_keeps_every_spike);
    g_test_add_func("/painter/relief-is-exact", test_relief_is_exact_for_a_quadratic);
    g_test_add_func("/painter/out-of-bounds", test_what_is_out_of_bounds_is_barred);
    g_test_add_func("/painter/arrows-pick-a-cell", test_arrows_pick_a_cell);
    g_test_add_func("/painter/arrows-sort-and-open", test_arrows_sort_and_open_a_row);
    g_test_add_func("/painter/cursor-reads-the-loss", test_cursor_reads_the_loss);
    g_test_add_func("/painter/panels-follow-the-leader", test_panels_follow_the_leader);
    g_test_add_func("/painter/wide-name-is-cut", test_a_wide_name_is_cut_by_columns);
    return stage_main();
}
