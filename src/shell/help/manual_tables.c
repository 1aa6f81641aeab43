#include "shell/help/manual_tables.h"

#include "run/settings.h"
#include "shell/report/layout.h"
#include "shell/syntax/keys.h"

// Only Markdown needs a row of headings.
static Grid *table_new(const char *columns, const char *const *headings, bool markdown) {
    Grid *grid = grid_new(columns);
    if (markdown) {
        grid_add_all(grid, headings);
    }
    return grid;
}

static void table_write(const Grid *grid, GString *text, bool markdown) {
    (markdown ? grid_write_markdown : grid_write)(grid, text);
}

// A title, and under it the pairs of label and text that have a text.
static void write_card(GString *text, const char *name, const char *summary,
                       const char *const (*pairs)[2], size_t count) {
    g_autofree char *title = g_strdup_printf("%s: %s", name, summary);
    layout_wrap(text, title, 0);
    g_autoptr(Grid) grid = grid_new("lw");
    for (size_t i = 0; i < count; i++) {
        g_auto(GStrv) lines = g_strsplit(pairs[i][1] ? pairs[i][1] : "", "\n", -1);
        for (size_t line = 0; lines[line] && *lines[line]; line++) {
            grid_add_all(grid, (const char *[]){line ? "" : pairs[i][0], lines[line], NULL});
        }
    }
    grid_write(grid, text);
}

static char *values_of(SettingKey key) {
    g_auto(GStrv) words = setting_words(key);
    g_autofree char *listed = g_strjoinv(", ", words);
    const char *range = setting_table[key].range;
    return g_strconcat(listed, *listed && range ? ", or " : "", range, NULL);
}

static const char *setting_name(size_t index) {
    return index < SETTING_COUNT ? setting_table[index].name : NULL;
}

static void write_setting(GString *text, size_t index) {
    const Setting *setting = &setting_table[index];
    g_autofree char *values = values_of((SettingKey)index);
    const char *const pairs[][2] = {{"takes", values}, {"default", setting->initial}};
    write_card(text, setting->name, setting->help, pairs, G_N_ELEMENTS(pairs));
}

static void write_settings(GString *text, bool markdown) {
    g_autoptr(Grid) grid =
        table_new(markdown ? "llll" : "llw",
                  (const char *[]){"Key", "Default", "Meaning", "Takes", NULL}, markdown);
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        grid_add_code(grid, setting_table[key].name, markdown);
        grid_add_code(grid, setting_table[key].initial, markdown);
        grid_add(grid, setting_table[key].help);
        if (markdown) {
            g_autofree char *values = values_of(key);
            grid_add(grid, values);
        }
    }
    table_write(grid, text, markdown);
}

static const char *optimizer_name(size_t index) {
    return optimizers[index].name;
}

static void write_optimizer(GString *text, size_t index) {
    const Optimizer *optimizer = &optimizers[index];
    g_autofree char *rule = optimizer_equations(optimizer);
    g_autofree char *cost =
        g_strdup_printf("a parameter: multiplies %u, divides %u, roots %u, numbers kept %zu",
                        optimizer->cost.multiplies, optimizer->cost.divides, optimizer->cost.roots,
                        optimizer_numbers_kept(optimizer, 0));
    const char *const pairs[][2] = {{"rule", rule},
                                    {"settings", optimizer->settings},
                                    {"published", optimizer->published},
                                    {"cost", cost}};
    write_card(text, optimizer->name, optimizer->summary, pairs, G_N_ELEMENTS(pairs));
}

static void write_optimizers(GString *text, bool markdown) {
    g_autoptr(Grid) grid = grid_new(markdown ? "llllll" : "llrw");
    grid_add_all(grid, (const char *[]){"Name", "Ops", "Bytes", "Summary", markdown ? "Rule" : NULL,
                                        "Published defaults", NULL});
    for (const Optimizer *optimizer = optimizers; optimizer->name; optimizer++) {
        g_autofree char *operations = g_strdup_printf(
            "%u/%u/%u", optimizer->cost.multiplies, optimizer->cost.divides, optimizer->cost.roots);
        grid_add_code(grid, optimizer->name, markdown);
        grid_add(grid, operations);
        grid_add_count(grid, (double)(optimizer_numbers_kept(optimizer, 0) * sizeof(float)));
        grid_add(grid, optimizer->summary);
        if (markdown) {
            g_autofree char *equations = g_strchomp(optimizer_equations(optimizer));
            g_autoptr(GString) rule = g_string_new(equations);
            g_string_replace(rule, "\n", "; ", 0);
            grid_add_code(grid, rule->str, markdown);
            grid_add(grid, optimizer->published);
        }
    }
    table_write(grid, text, markdown);
    layout_wrap(g_string_append(text, markdown ? "\n" : ""),
                "For each parameter, Ops is the multiplies/divides/roots of a step, and Bytes the "
                "state kept in `f32`. `help NAME` shows the rule and the published defaults.",
                0);
}

static const char *loss_name(size_t index) {
    return loss_kinds[index].name;
}

static void write_loss(GString *text, size_t index) {
    const LossKind *kind = &loss_kinds[index];
    const char *const pairs[][2] = {{"a row costs", kind->formula}, {"option", kind->option}};
    write_card(text, kind->name, kind->summary, pairs, G_N_ELEMENTS(pairs));
}

static void add_formula_row(Grid *grid, const char *name, const char *formula, const char *summary,
                            bool markdown) {
    grid_add_code(grid, name, markdown);
    grid_add(grid, summary);
    if (markdown) {
        grid_add_code(grid, formula, markdown);
    }
}

static Grid *formula_table_new(bool markdown) {
    return table_new(markdown ? "lll" : "lw", (const char *[]){"Name", "Summary", "Formula", NULL},
                     markdown);
}

static void write_losses(GString *text, bool markdown) {
    g_autoptr(Grid) grid = formula_table_new(markdown);
    for (const LossKind *kind = loss_kinds; kind->name; kind++) {
        add_formula_row(grid, kind->name, kind->formula, kind->summary, markdown);
    }
    table_write(grid, text, markdown);
}

static const char *surface_name(size_t index) {
    return surface_kinds[index].name;
}

static void write_surface(GString *text, size_t index) {
    const SurfaceKind *kind = &surface_kinds[index];
    const char *const pairs[][2] = {{"formula", kind->formula}};
    write_card(text, kind->name, kind->summary, pairs, G_N_ELEMENTS(pairs));
}

static void write_surfaces(GString *text, bool markdown) {
    g_autoptr(Grid) grid = formula_table_new(markdown);
    for (const SurfaceKind *kind = surface_kinds; kind->name; kind++) {
        add_formula_row(grid, kind->name, kind->formula, kind->summary, markdown);
    }
    table_write(grid, text, markdown);
}

static void write_keys(GString *text, bool markdown) {
    g_string_append(text, markdown ? "On an empty line:\n\n" : "On an empty line:\n");
    g_autoptr(Grid) grid =
        table_new("llw", (const char *[]){"Key", "Command", "Effect", NULL}, markdown);
    for (const Key *key = keys; key->key; key++) {
        grid_add_code(grid, key->key == ' ' ? "space" : (char[]){key->key, '\0'}, markdown);
        grid_add_code(grid, key->command, markdown);
        grid_add(grid, key->help);
    }
    table_write(grid, text, markdown);
    g_string_append(text, markdown ? "\n" : "");
    g_string_append(text, "Ctrl-C stops the work in hand, and Ctrl-D leaves.\n");
}

const ManualTable manual_tables[] = {
    {"settings", write_settings, setting_name, write_setting},
    {"optimizers", write_optimizers, optimizer_name, write_optimizer},
    {"losses", write_losses, loss_name, write_loss},
    {"surfaces", write_surfaces, surface_name, write_surface},
    {"keys", write_keys, NULL, NULL},
    {0},
};
