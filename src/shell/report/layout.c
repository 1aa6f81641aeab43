#include "shell/report/layout.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { PAGE_WIDTH = 79, GAP = 2 };

// A longer cell pushes its own row along, and leaves the others as they are.
enum { WIDEST_COLUMN = 36 };

struct Grid {
    const char *columns;
    GPtrArray *cells;
};

Grid *grid_new(const char *columns) {
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){columns, g_ptr_array_new_with_free_func(g_free)};
    return grid;
}

void grid_free(Grid *grid) {
    g_ptr_array_unref(grid->cells);
    g_free(grid);
}

void grid_add(Grid *grid, const char *text) {
    g_ptr_array_add(grid->cells, g_strdelimit(text_printable(text ? text : ""), "\n", ' '));
}

void grid_add_all(Grid *grid, const char *const *texts) {
    for (; *texts; texts++) {
        grid_add(grid, *texts);
    }
}

void grid_add_code(Grid *grid, const char *text, bool markdown) {
    g_autofree char *code = g_strdup_printf(markdown ? "`%s`" : "%s", text);
    grid_add(grid, code);
}

void grid_add_number(Grid *grid, double number, int digits) {
    grid_add(grid, isnan(number) ? "-" : number_brief(number, digits).text);
}

void grid_add_count(Grid *grid, double count) {
    grid_add(grid, isnan(count) ? "-" : number_count((uint64_t)count).text);
}

static size_t width_of(const char *text) {
    return (size_t)text_columns(text);
}

static void pad(GString *text, size_t count) {
    g_string_append_printf(text, "%*s", (int)count, "");
}

static void end_line(GString *text) {
    while (text->len > 0 && text->str[text->len - 1] == ' ') {
        g_string_truncate(text, text->len - 1);
    }
    g_string_append_c(text, '\n');
}

void layout_wrap(GString *text, const char *paragraph, size_t indent) {
    g_autofree char *safe = text_printable(paragraph);
    g_auto(GStrv) words = g_strsplit(safe, " ", -1);
    size_t column = indent;
    for (char **word = words; *word; word++) {
        const size_t width = width_of(*word);
        if (column > indent && column + width > PAGE_WIDTH) {
            end_line(text);
            pad(text, indent);
            column = indent;
        }
        g_string_append_printf(text, "%s ", *word);
        column += width + 1;
    }
    end_line(text);
}

static void write_row(const char *columns, char *const *cells, const size_t *widths,
                      GString *text) {
    size_t indent = 0;
    for (size_t i = 0; columns[i]; i++) {
        pad(text, GAP);
        indent += GAP;
        if (columns[i] == 'w') {
            layout_wrap(text, cells[i], indent);
            return;
        }
        const size_t spare = widths[i] - MIN(widths[i], width_of(cells[i]));
        pad(text, columns[i] == 'r' ? spare : 0);
        g_string_append(text, cells[i]);
        pad(text, columns[i] == 'r' ? 0 : spare);
        indent += widths[i];
    }
    end_line(text);
}

void grid_write(const Grid *grid, GString *text) {
    const size_t count = strlen(grid->columns);
    char *const *cells = (char *const *)grid->cells->pdata;
    g_autofree size_t *widths = g_new0(size_t, count);
    for (size_t i = 0; i < grid->cells->len; i++) {
        const size_t width = width_of(cells[i]);
        widths[i % count] = MAX(widths[i % count], MIN(width, WIDEST_COLUMN));
    }
    for (size_t i = 0; i + count <= grid->cells->len; i += count) {
        write_row(grid->columns, cells + i, widths, text);
    }
}

bool grid_fits(const Grid *grid) {
    g_autoptr(GString) text = g_string_new(NULL);
    grid_write(grid, text);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    char **line = lines;
    while (*line && width_of(*line) <= PAGE_WIDTH) {
        line++;
    }
    return !*line;
}

void grid_write_markdown(const Grid *grid, GString *text) {
    const size_t count = strlen(grid->columns);
    for (size_t i = 0; i < grid->cells->len; i++) {
        g_autoptr(GString) cell = g_string_new(grid->cells->pdata[i]);
        g_string_replace(cell, "|", "\\|", 0);
        g_string_append_printf(text, "| %s %s", cell->str, (i + 1) % count ? "" : "|\n");
        for (size_t column = 0; i + 1 == count && column < count; column++) {
            g_string_append(text, column + 1 < count ? "|---" : "|---|\n");
        }
    }
}

void layout_figure(GString *text, const char *label, double number, int digits) {
    if (!isnan(number)) {
        const bool first = text->len == 0 || text->str[text->len - 1] == '\n';
        g_string_append_printf(text, "%s%s %s", first ? "" : ", ", label,
                               number_brief(number, digits).text);
    }
}
